import json
import subprocess

from editors.vscode.probing import probe
from support import DOWSE, until


def offered_tools(dowse, project):
    """What `dowse mcp` lists to any client."""
    greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": greeting},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    command = [DOWSE, "mcp", "--root", project]
    with subprocess.Popen(command, env=dowse.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
        return next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)["result"]["tools"]


def test_the_editor_lists_every_tool_for_its_own_agent(window, dowse, project, tmp_path):
    # The editor leaves out a tool whose name or schema it does not accept.
    listed = until(lambda: probe(window, tmp_path)["tools"], 180)
    listed = {tool["name"].removeprefix("mcp_dowse_"): tool for tool in listed}
    offered = {tool["name"]: tool for tool in offered_tools(dowse, project)}
    assert "search_code" in listed and listed.keys() == offered.keys()
    for name, tool in offered.items():
        assert listed[name]["description"] == tool["description"]
        assert listed[name]["inputSchema"]["properties"].keys() == tool["inputSchema"]["properties"].keys()
