"""Where `dowse setup` puts the rule, and what becomes of the files that release 0.1.0 wrote."""

import json
import os
import tomllib

import pytest

from dowse.cli.agents import rule
from dowse.cli.agents.file_edit import FileEdit
from dowse.cli.parsing import run
from dowse.client.environments import VARIABLES
from dowse.core.errors import DowseError
from support import write

TEAM = "# Team\n\nUse tabs.\n"
CLAUDE_RULE = ".claude/rules/dowse.md"
RELEASED_RULE = """\
<!-- dowse:start -->
To find code by what it does, call Dowse's `search_code` before grep. Use grep for an exact string or every occurrence.
Use `find_symbol` for a definition, `trace_calls` for its callers, and `analyze_impact` before you change it.
Before you use a library's API, ask `query-docs`: it answers from the version that this project has installed.
<!-- dowse:end -->
"""
# After `dowse setup claude-code codex --project --rule`, in a project that had an AGENTS.md.
RELEASED = {
    ".mcp.json": '{\n  "mcpServers": {\n    "dowse": {\n      "type": "stdio",\n      "command": "/opt/bin/dowse",\n'
    '      "args": ["mcp"]\n    }\n  }\n}\n',
    ".codex/config.toml": '[mcp_servers.dowse]\ncommand = "/opt/bin/dowse"\nargs = ["mcp"]\n',
    "CLAUDE.md": RELEASED_RULE,
    "AGENTS.md": f"{TEAM}\n{RELEASED_RULE}",
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE", "PATH"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(write(tmp_path / "shop", {".dowse.toml": ""}))
    return tmp_path / "shop"


def set_up(*words):
    assert run(["setup", *words, "--project", "--yes"]) == 0


def instructions(project):
    return {file.relative_to(project).as_posix(): file.read_text("utf-8") for file in project.rglob("*.md")}


@pytest.mark.parametrize(
    ("agent", "present", "chosen"),
    [
        ("claude-code", [], CLAUDE_RULE),
        ("claude-code", ["AGENTS.md"], CLAUDE_RULE),
        ("claude-code", ["AGENTS.md", "CLAUDE.md"], "CLAUDE.md"),
        ("opencode", [], "AGENTS.md"),
        ("opencode", ["CLAUDE.md"], "CLAUDE.md"),
        ("opencode", ["AGENTS.md", "CLAUDE.md"], "AGENTS.md"),
    ],
)
def test_the_rule_hides_no_instructions(project, agent, present, chosen):
    write(project, before := dict.fromkeys(present, TEAM))
    set_up(agent, "--rule")
    after = instructions(project)
    assert rule.RULE in after.pop(chosen) and after.items() <= before.items()
    set_up(agent, "--remove")
    assert instructions(project) == before


def test_a_file_that_must_hide_another_is_pointed_out(project, capsys):
    write(project, {"CLAUDE.md": TEAM, "opencode.json": "{}"})
    set_up("codex", "--rule")
    assert f"opencode no longer reads {project / 'CLAUDE.md'}" in capsys.readouterr().err


def test_a_shared_rule_goes_with_the_last_agent_that_reads_it(project):
    set_up("codex", "opencode", "--rule")
    set_up("opencode", "--remove")
    assert instructions(project)["AGENTS.md"].count(rule.RULE) == 1
    set_up("codex", "--remove")
    assert instructions(project) == {}


def test_what_the_release_wrote_is_removed(project):
    write(project, RELEASED)
    set_up("claude-code", "codex", "--remove")
    assert instructions(project) == {"AGENTS.md": TEAM}
    assert json.loads((project / ".mcp.json").read_text()) == {"mcpServers": {}}
    assert not (project / ".codex/config.toml").exists()


@pytest.mark.parametrize("flags", [[], ["--rule"]])
def test_what_the_release_wrote_is_brought_up_to_date(project, flags):
    write(project, RELEASED | {".codex/config.toml": RELEASED[".codex/config.toml"] + 'env_vars = ["MINE"]\n'})
    set_up("claude-code", "codex", *flags)
    block = f"<!-- dowse:start -->\n{rule.RULE}\n<!-- dowse:end -->\n"
    assert instructions(project) == {"AGENTS.md": f"{TEAM}\n{block}", CLAUDE_RULE: block}
    entry = tomllib.loads((project / ".codex/config.toml").read_text())["mcp_servers"]["dowse"]
    assert entry["env_vars"] == ["MINE", *VARIABLES] and os.path.exists(entry["command"])


def test_a_reworded_rule_moves_as_it_is(project):
    reworded = RELEASED_RULE.replace("before grep", "first")
    write(project, {"CLAUDE.md": "\ufeff" + reworded.replace("\n", "\r\n")})
    set_up("claude-code")
    assert instructions(project) == {CLAUDE_RULE: reworded}


def test_a_rule_that_cannot_move_stays(project, monkeypatch):
    def refuse(edit):
        if edit.file.name == "dowse.md":
            raise DowseError("The disk is full.")
        save(edit)

    save = FileEdit.save
    monkeypatch.setattr(FileEdit, "save", refuse)
    write(project, {"CLAUDE.md": RELEASED_RULE})
    with pytest.raises(DowseError, match="full"):
        set_up("claude-code")
    assert instructions(project) == {"CLAUDE.md": RELEASED_RULE}
