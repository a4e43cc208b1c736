"""The official TypeScript MCP clients against `dowse mcp --http`. These tests download."""

import json
import shutil
import subprocess

import pytest

from http_support import add_token, serving
from support import write

IMPORTS = {
    "@modelcontextprotocol/sdk@1.32.3": """
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
""",
    "@modelcontextprotocol/client@2.6.0": """
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
""",
}
AGENT = """
async function visit(token) {
  const client = new Client({ name: "typescript", version: "1" });
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(process.env.URL), { requestInit }));
  const { tools } = await client.listTools();
  const found = await client.callTool({ name: "find_symbol", arguments: { name: "overdue_fee" } });
  await client.close();
  return { tools: tools.map((tool) => tool.name), path: found.structuredContent.results[0].path };
}
const refused = await visit("wrong").then(() => false, () => true);
console.log(JSON.stringify({ refused, ...(await visit(process.env.TOKEN)) }));
"""


def run(folder, program, *arguments, env=None):
    command = [shutil.which(program) or pytest.fail(f"These tests need {program}."), *arguments]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("package", IMPORTS)
def test_the_typescript_client(own_dowse, library, tmp_path, package):
    folder = write(tmp_path / "agent", {"package.json": "{}", "agent.mjs": IMPORTS[package] + AGENT})
    run(folder, "npm", "install", "--ignore-scripts", "--no-audit", package)
    own_dowse.without_model().json("index", library)
    token = add_token(own_dowse, "typescript", library)
    with serving(own_dowse, "--root", library) as server:
        seen = json.loads(run(folder, "node", "agent.mjs", env=own_dowse.env | {"URL": server.url, "TOKEN": token}))
    assert (seen["refused"], seen["path"]) == (True, "lending/fines.py")
    assert "search_code" in seen["tools"]
    assert "clear_index" not in seen["tools"]
