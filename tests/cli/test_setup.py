"""`dowse setup`, and the doctor's view of it, for a user with a scratch home folder."""

import json
import os
import sys
import tomllib
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from cli.scratch_user import as_scratch_user
from dowse.cli.agents import jsonc
from platforms import needs_links, needs_pseudo_terminal
from support import DOWSE, write

APPS = {"darwin": "Library/Application Support", "win32": "AppData/Roaming"}.get(sys.platform, ".config")
PLAIN = '{\n  "mcpServers": {\n    "other": {"command": "x", "env": {"KEY": "hunter2"}}\n  }\n}\n'
COMMENTED = "// Mine\n" + PLAIN.replace("}}\n", "}} // keep\n")
DESKTOP = f"{APPS}/Claude/claude_desktop_config.json"
WINDSURF = ".codeium/windsurf/mcp_config.json"
FILES = {
    ".claude.json": PLAIN,
    DESKTOP: PLAIN,
    ".codex/config.toml": '# Mine\n[mcp_servers.other]\ncommand = "x" # keep\nenv = { KEY = "hunter2" }\n',
    ".cursor/mcp.json": COMMENTED,
    ".gemini/settings.json": COMMENTED,
    f"{APPS}/Code/User/mcp.json": COMMENTED.replace("mcpServers", "servers"),
    WINDSURF: PLAIN,
}
OPENCODE = {".config/opencode/opencode.jsonc": COMMENTED.replace("mcpServers", "mcp")}


class User:
    def __init__(self, dowse, home):
        self.home, self._dowse = home, dowse
        self.options = as_scratch_user(dowse, home)
        self.options["env"]["PATH"] = str(home / "no-programs")

    def run(self, *arguments, **options):
        return self._dowse.run(*arguments, **self.options | options)

    def answer(self, answers, *arguments):
        keyboard, terminal = os.openpty()
        with open(keyboard, "wb", buffering=0) as typed, open(terminal, "rb") as stdin:
            typed.write("".join(f"{answer}\n" for answer in answers).encode())
            return self.run(*arguments, input=None, stdin=stdin, timeout=30)

    def files(self):
        files = filter(Path.is_file, self.home.rglob("*"))
        return {file.relative_to(self.home).as_posix(): file.read_text("utf-8") for file in files}

    def entry(self, name):
        settings = (tomllib.loads if name.endswith(".toml") else jsonc.load)((self.home / name).read_text("utf-8"))
        [servers] = settings.values()
        return servers.get("dowse")


@pytest.fixture
def user(dowse, tmp_path):
    return User(dowse, tmp_path / "user")


def test_every_agent_is_found_registered_once_and_restored(user, library):
    write(user.home, FILES | OPENCODE)
    done = user.run("setup", "--yes", "--rule", "--root", library)
    assert done.returncode == 0, done.stderr
    assert json.dumps(DOWSE) in done.stdout and "hunter2" not in done.stdout
    for name in FILES:
        roots = ["--root", str(library)] if name in (DESKTOP, WINDSURF) else []
        assert (user.entry(name)["command"], user.entry(name)["args"]) == (DOWSE, ["mcp", *roots])
    assert user.entry(*OPENCODE)["command"] == [DOWSE, "mcp"]
    assert "mcp__dowse" in done.stderr and '"trust": true' in done.stderr
    registered = user.files()
    assert "search_code" in registered[".codex/AGENTS.md"]

    again = json.loads(user.run("setup", "--rule", "--json").stdout)
    assert {step["action"] for step in again["results"]} == {"none"} and user.files() == registered
    assert user.run("setup", "--remove", "--yes").returncode == 0
    assert user.files() == FILES | OPENCODE


async def test_the_registered_command_answers_under_a_bare_path(user, dowse, library):
    user.run("setup", "claude-desktop", "--yes", "--root", library)
    entry = user.entry(DESKTOP)
    assert entry["env"]["DOWSE_HOME"] == str(dowse.home)
    environment = {"PATH": "/usr/bin:/bin", "HOME": str(user.home), **entry["env"]}
    server = StdioServerParameters(command=entry["command"], args=entry["args"], env=environment, cwd="/")
    dowse.json("symbol", "Loan", library)  # Waits for names and words, which on a busy machine the tool would not.
    async with Client(server) as agent:
        result = await agent.call_tool("search_code", {"query": "overdue_fee"})
    assert result.structured_content["results"][0]["path"] == "lending/fines.py"


def test_nothing_is_written_without_consent(user):
    assert user.run("setup").returncode == 1
    for flags, status in [(["--dry-run", "--yes"], 0), ([], 2)]:
        done = user.run("setup", "cursor", *flags)
        assert done.returncode == status and json.dumps(DOWSE) in done.stdout
    assert user.files() == {}


@needs_pseudo_terminal
def test_nothing_is_written_after_a_no(user):
    assert user.answer(["y", "n"], "setup", "codex").returncode == 0
    assert user.files() == {}


@needs_pseudo_terminal
def test_a_terminal_is_asked_for_the_root_and_the_rule(user, library):
    assert "--root DIR" in user.run("setup", "windsurf", "--yes").stderr
    done = user.answer(["~", library / "gone", library, "y", "y"], "setup", "windsurf")
    assert "too wide" in done.stderr and "does not exist" in done.stderr
    assert user.entry(WINDSURF)["args"] == ["mcp", "--root", str(library)]
    assert "search_code" in user.files()[".codeium/windsurf/memories/global_rules.md"]


def test_a_broken_file_is_left_alone_and_stops_no_other(user):
    write(user.home, {".cursor/mcp.json": '{\n"a": 1\n"b": 2}', "moved/config.toml": ""})
    user.options["env"]["CODEX_HOME"] = str(user.home / "moved")
    done = user.run("setup", "--yes")
    assert done.returncode == 2 and "mcp.json does not parse" in done.stderr and "line 3" in done.stderr
    assert user.files()[".cursor/mcp.json"] == '{\n"a": 1\n"b": 2}' and user.entry("moved/config.toml")


@needs_links
def test_a_project_gets_its_own_files_and_cannot_lead_outside(user):
    project = write(user.home / "shop", {".dowse.toml": "", "src/a.py": "", "AGENTS.md": "Mine\n"})
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    (project / ".gemini").symlink_to(user.home)
    done = user.run("setup", "claude-code", "codex", "gemini", "--project", "--rule", "--yes", cwd=project / "src")
    assert done.returncode == 2 and "links outside" in done.stderr and os.listdir(user.home) == ["shop"]
    assert user.entry("shop/.mcp.json") and user.entry("shop/.codex/config.toml")
    assert (project / "AGENTS.md").read_text().count("dowse:start") == 1


def test_the_doctor_checks_each_registration(user, tmp_path):
    def settings(command, *options):
        return json.dumps({"mcpServers": {"dowse": {"command": command, "args": ["mcp", *options]}}})

    files = {
        ".claude.json": settings(DOWSE),
        ".cursor/mcp.json": settings(str(tmp_path / "gone"), "--read-only"),
        ".gemini/settings.json": '{"dowse"',
        ".codex/config.toml": "[broken, and none of our business",
        ".config/opencode/opencode.json": json.dumps({"mcp": {"dowse": {"type": "local", "command": [DOWSE, "mcp"]}}}),
        DESKTOP: settings(DOWSE),
        WINDSURF: settings(DOWSE, "--root", str(tmp_path / "gone")),
    }
    write(user.home, files)
    checks = {result["check"]: result for result in json.loads(user.run("doctor", "--json").stdout)["results"]}
    assert checks["Claude Code"]["ok"] and checks["opencode"]["ok"] and "Codex" not in checks
    assert not any(checks[name]["ok"] for name in ("Cursor", "Gemini CLI", "Claude Desktop", "Windsurf"))
    assert checks["Cursor"]["cure"] == "Run `dowse setup cursor`."
    user.run("setup", "cursor", "--yes")
    assert user.entry(".cursor/mcp.json")["command"] == DOWSE
    assert user.entry(".cursor/mcp.json")["args"] == ["mcp", "--read-only"]
