"""Who sees which text of a file that is open in an editor."""

import os

import pytest

from dowse.client.protocol import Identity
from support import function, paths, until, write

FINES = "lending/fines.py"


@pytest.fixture
def editor(connect, library):
    editor = connect("editor", [library])
    editor.index(library)
    return editor


@pytest.fixture
def agent(connect, library):
    return connect("agent", [library])


def write_later(file, text):
    """With a time that differs however coarse the clock is."""
    later = file.stat().st_mtime_ns + 1_000_000_000
    file.write_text(text)
    os.utime(file, ns=(later, later))


def test_a_buffer_replaces_its_file_until_it_is_closed_or_its_editor_goes(editor, agent, library):
    for let_go in (lambda: editor.close_buffer(str(library / FINES)), editor.close):
        editor.edit(library / FINES, function("typed"))
        assert (agent.sources(library, "typed"), agent.sources(library, "overdue_fee")) == (["buffer"], [])
        let_go()
        until(lambda: not agent.sources(library, "typed"))
        assert agent.sources(library, "overdue_fee") == ["disk"]


def test_opening_counts_as_an_edit_only_if_the_text_differs(editor, library):
    editor.edit(library / FINES, (library / FINES).read_text().replace("\n", "\r\n"), edited=False)
    assert editor.sources(library, "overdue_fee") == ["disk"]
    editor.edit(library / FINES, function("recovered"), edited=False)
    assert editor.sources(library, "recovered") == ["buffer"]


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1", "cp1251"])
def test_a_file_that_an_editor_decodes_in_its_own_way_is_not_edited(editor, library, encoding):
    data = f"# Штраф за каждый день просрочки возврата книги.\n{function('fee')}".encode("cp1251")
    write(library, {FINES: data})
    editor.edit(library / FINES, data.decode(encoding, "replace"), edited=False)
    until(lambda: editor.sources(library, "fee") == ["disk"])


def test_a_reloaded_file_is_not_edited_and_goes_when_it_is_deleted(editor, library):
    editor.edit(library / FINES, (library / FINES).read_text(), edited=False)
    write_later(library / FINES, function("rewritten"))
    editor.edit(library / FINES, function("rewritten"))
    until(lambda: editor.sources(library, "rewritten") == ["disk"])
    (library / FINES).unlink()
    until(lambda: not editor.sources(library, "rewritten"))


def test_saving_hands_over_to_the_disk(editor, library):
    editor.edit(library / FINES, function("typed"))
    write(library, {FINES: function("typed")})
    editor.edit(library / FINES, function("typed"), edited=False)
    assert editor.sources(library, "typed") == ["disk"]


def test_a_later_write_wins_for_all_but_the_editor(editor, agent, library):
    editor.edit(library / FINES, function("typed"))
    write_later(library / FINES, function("rewritten"))
    until(lambda: agent.sources(library, "rewritten") == ["disk"])
    assert agent.sources(library, "typed") == []
    assert (editor.sources(library, "typed"), editor.sources(library, "rewritten")) == (["buffer"], [])

    editor.edit(library / FINES, function("typed_on"))
    assert agent.sources(library, "typed_on") == ["buffer"]


def test_a_late_event_for_an_earlier_save_hides_nothing(editor, agent, library):
    write_later(library / FINES, function("saved"))
    editor.edit(library / FINES, function("typed"))
    agent.index(library)
    assert (agent.sources(library, "typed"), agent.sources(library, "saved")) == (["buffer"], [])


def test_two_editors_see_their_own_edits_and_others_the_latest(editor, agent, connect, library):
    second = connect("second editor", [library])
    editor.edit(library / FINES, function("earlier"))
    second.edit(library / FINES, function("latest"))
    seen = [
        [name for name in ("earlier", "latest") if client.sources(library, name)] for client in (editor, second, agent)
    ]
    assert seen == [["earlier"], ["latest"], ["latest"]]
    second.close()
    until(lambda: agent.sources(library, "earlier"))


def test_buffers_pass_the_gate(editor, library):
    write(library, {".gitignore": "build.py\n"})
    editor.index(library)
    for name in ("build.py", ".env", "deploy.env", ".hidden.py", "new.py"):
        editor.edit(library / name, function("smuggled"))
    assert paths(editor.search(library, "smuggled")) == ["new.py"]

    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    editor.edit(library / "new.py", f'def log_in():\n    return "{token}"\n')
    reply = editor.do("find_symbol", library, name="log_in")
    assert reply["results"][0]["masked"] == 1
    assert token not in str(reply)


def test_buffers_follow_the_editors_roots(editor, agent, library, tmp_path):
    editor.edit(library / FINES, function("typed"))
    editor.introduce(Identity("editor", [str(write(tmp_path / "other", {"a.py": ""}))]))
    until(lambda: not agent.sources(library, "typed"))
    editor.introduce(Identity("editor", [str(library)]))
    assert editor.sources(library, "typed") == ["buffer"]


def test_a_replay_of_a_clean_buffer_does_not_hide_a_later_write(connect, library):
    editor = connect("editor", [library])
    editor.set_buffer(str(library / FINES), (library / FINES).read_text(), edited=False)
    write_later(library / FINES, function("rewritten"))
    assert editor.sources(library, "rewritten") == ["disk"]


def test_a_clear_holds_while_an_editor_follows_and_types(editor, agent, library):
    states = []
    editor.follow(str(library), lambda index: states.append(index.state), states.append)
    until(lambda: states[-1:] == ["indexed"])
    agent.do("clear_index", library)
    until(lambda: states[-1] == "not_found")

    editor.edit(library / FINES, function("typed"))
    editor.edit(write(library, {"new.py": ""}) / "new.py", "", edited=False)

    assert agent.status(library)["state"] == "not_found"
    assert agent.sources(library, "typed") == ["buffer"]
    until(lambda: states[-1] == "indexed")


def test_a_buffer_is_found_by_meaning_and_nothing_of_it_reaches_the_disk(own_dowse, library):
    editor = own_dowse.client("editor", [library])
    editor.index(library)

    def stored():
        # Stamps change by themselves, once the files are two seconds old.
        files = (file for file in own_dowse.home.glob("[vw]*/**/*") if file.is_file() and file.suffix != ".stamps")
        return {file: file.read_bytes() for file in files}

    before = stored()
    editor.edit(library / "new.py", "def zqxv_bake(oven, dough):\n    oven.preheat()\n    return oven.insert(dough)\n")
    assert paths(editor.search(library, "cooking bread"))[0] == "new.py"
    editor.index(library)
    own_dowse.stop()

    assert before and stored() == before
    assert b"zqxv" not in own_dowse.stored_bytes()
