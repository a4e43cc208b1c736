"""Edits of an agent's files, in the shapes that people leave them in."""

import os

import pytest

from dowse.cli.agents import rule
from dowse.cli.agents.catalog import agent_named
from dowse.cli.agents.diff import changed_lines
from dowse.cli.agents.file_edit import FileEdit
from dowse.cli.agents.registration import Registration
from dowse.core.errors import DowseError
from platforms import needs_links, needs_posix_permissions, set_home

ENTRY = {"command": 'C:\\Zoë "x"\\dowse', "args": ["mcp"], "env": {"DOWSE_HOME": "/state"}}
OTHER = '"docs": {"command": "é", "env": {"KEY": "hunter2"}}'
OTHER_TABLE = '[mcp_servers.docs]\ncommand = "é"  # why\nenv = { KEY = "hunter2" }\n'


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    set_home(monkeypatch, tmp_path)
    for name in ("APPDATA", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)


def opened(file):
    file_edit = FileEdit(file)
    return file_edit, Registration(agent_named("codex" if file.suffix == ".toml" else "cursor"), file_edit)


def edit(file, entry):
    file_edit, registration = opened(file)
    registration.merge(entry) if entry else registration.remove()
    assert "hunter2" not in "".join(changed_lines(file_edit.original, file_edit.text))
    file_edit.save()
    return file.read_bytes().decode()


@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", f'// top\n{{\n\t"mcpServers": {{ // mine\n\t\t/* a, }} */\n\t\t{OTHER}, // end\n\t}},\n}}\n// bye'),
        ("a.json", f'{{"n":1e+5,"url":"http://x/*,]","mcpServers":{{{OTHER}}}}}'),
        ("a.json", '{\n    "mcpServers": {},\n    "list": [1, 2,]\n}\n'),
        ("a.json", '{\n  "mcpServers": {\n    // "dowse": {}\n  }\n}\n'),
        ("a.json", f'{{"projects": {{"mcpServers": {{"dowse": 1}}}}, "mcpServers": {{\n {OTHER}}}}}'),
        ("a.toml", f'# top\nmodel = "o"\n\n{OTHER_TABLE}\n# last\n'),
        ("a.toml", f"[[a]]\nx = nan\n{OTHER_TABLE}[[a]]\nx = 2\n"),
    ],
)
def test_adding_then_removing_gives_back_every_byte(tmp_path, name, text, bom, newline):
    file, text = tmp_path / name, bom + text.replace("\n", newline)
    file.write_bytes(text.encode())
    added = edit(file, ENTRY)
    assert opened(file)[1].entry() == ENTRY
    assert edit(file, ENTRY) == added
    assert edit(file, None) == text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", ""),
        ("a.json", "// only a comment"),
        ("a.json", "{ /* nothing */ }"),
        ("a.json", '{\r\n  "a": 1,\n  "b": 2\r\n}'),
        ("a.toml", "a = 1"),
        ("a.toml", 'mcp_servers = { docs = { command = "hunter2" } }\n'),
        ("a.toml", 'mcp_servers.docs.command = "x"\n'),
        ("a.toml", '[mcp_servers]\ndowse = { command = "old" }\n'),
    ],
)
def test_other_shapes(tmp_path, name, text):
    file = tmp_path / name
    file.write_bytes(text.encode())
    edit(file, ENTRY)
    assert opened(file)[1].entry() == ENTRY
    assert "dowse" not in edit(file, None)


def test_mixed_line_ends_stay(tmp_path):
    text = f'{{\n  "mcpServers": {{\r\n    {OTHER}\n  }}\r\n}}'
    (tmp_path / "a.json").write_bytes(text.encode())
    edit(tmp_path / "a.json", ENTRY)
    assert edit(tmp_path / "a.json", None) == text


def test_an_entry_written_by_hand_keeps_its_keys_and_its_neighbours_their_comments(tmp_path):
    file = tmp_path / "a.json"
    file.write_bytes(
        f'{{"mcpServers": {{\n  {OTHER}, // docs\n  "dowse": {{"command": "old", /* mine */ "x": 1}}\n}}}}'.encode()
    )
    assert '/* mine */ "x": 1' in edit(file, ENTRY)
    assert edit(file, None) == f'{{"mcpServers": {{\n  {OTHER} // docs\n}}}}'

    file = tmp_path / "a.toml"
    rest = f"# About docs\n{OTHER_TABLE}"
    file.write_bytes(
        f'[mcp_servers."dowse"]\ncommand = "old" # mine\n[mcp_servers.dowse.env]\nA = "1"\n{rest}'.encode()
    )
    assert "# mine" in edit(file, ENTRY)
    assert opened(file)[1].entry() == ENTRY | {"env": {"A": "1", "DOWSE_HOME": "/state"}}
    assert edit(file, None) == rest


@pytest.mark.parametrize(
    "content",
    [b'{"a": 1 "b": 2}', b'{"a": {', b"{} /* open", b"{a: 1}", b"[]", b'{"mcpServers": []}', "{}".encode("utf-16")],
)
def test_a_broken_file_is_refused(tmp_path, content):
    (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(DowseError, match=r"a\.json"):
        edit(tmp_path / "a.json", ENTRY)


@needs_links
@needs_posix_permissions
def test_a_link_and_its_mode_stay(tmp_path):
    real, link = tmp_path / "real", tmp_path / "a.json"
    real.write_text("{}")
    real.chmod(0o640)
    link.symlink_to(real)
    edit(link, ENTRY)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert sorted(os.listdir(tmp_path)) == ["a.json", "real"]


def test_what_the_agent_wrote_meanwhile_is_not_lost(tmp_path):
    file_edit, registration = opened(tmp_path / "a.json")
    registration.merge(ENTRY)
    file_edit.file.write_text("{}")
    with pytest.raises(DowseError, match="changed meanwhile"):
        file_edit.save()


@pytest.mark.parametrize(("name", "text"), [("AGENTS.md", "# Mine\n\nBe brief.\n"), ("a.md", ""), ("a.mdc", "")])
def test_the_rule_is_added_once_and_removed_whole(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    file_edit = FileEdit(tmp_path / name)
    rule.add(file_edit)
    rule.add(file_edit)
    assert file_edit.text.count(rule.RULE) == 1 and len(rule.RULE.splitlines()) <= 4
    rule.remove(file_edit)
    assert file_edit.text == text


@pytest.mark.parametrize("earlier", rule._EARLIER_RULES, ids=["0.1", "later"])
@pytest.mark.parametrize("addition", ["", " Be brief."])
def test_an_earlier_rule_is_renewed_unless_it_was_reworded(tmp_path, earlier, addition):
    text = f"Mine.\n\n<!-- dowse:start -->\n{earlier}{addition}\n<!-- dowse:end -->\nMore.\n"
    (tmp_path / "AGENTS.md").write_bytes(text.encode())
    file_edit = FileEdit(tmp_path / "AGENTS.md")
    rule.add(file_edit)
    assert file_edit.text == (text if addition else text.replace(earlier, rule.RULE))
