"""Files as Windows has them: held by other programs, found by any spelling, and watched through a small buffer."""

import contextlib
import ctypes
import os
import shutil
import threading
from types import SimpleNamespace

import pytest

from dowse.client import transport
from dowse.core import audit, places
from dowse.core.settings import SettingsFile
from dowse.index.folder import IndexFolder
from dowse.mcp import bearer_tokens
from dowse.sources import reading
from dowse.sources.gate import Gate
from dowse.sources.opening import open_inside
from dowse.sources.tree_events import TreeEvents
from dowse.sources.watching import Watcher
from hosting import InProcess
from support import function, paths, until, write


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """One for all tests, since its workers are slow to start."""
    home = write(tmp_path_factory.mktemp("home"), {"config.toml": '[embedding]\nmodel = "none"\n'})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DOWSE_HOME", str(home))
        host = InProcess(home)
        yield host
        host.core.close()


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "Café du Port", {"Till/Cash.py": function("count"), "menu.py": function("serve")})


@contextlib.contextmanager
def held(file, seconds=None):
    """Has a file as a virus scanner may, sharing nothing: until the block ends, or at most for some seconds."""
    kernel32, over = ctypes.WinDLL("kernel32"), threading.Event()
    # Dowse itself may be reading it just now.
    handle = until(lambda: max(0, kernel32.CreateFileW(str(file), 0x80000000, 0, None, 3, 0, None)))
    holder = threading.Thread(target=lambda: (over.wait(seconds), kernel32.CloseHandle(handle)))
    holder.start()
    try:
        yield
    finally:
        over.set()
        holder.join()


def for_a_moment(file):
    return held(file, seconds=0.3)


def recase(old, new):
    """In two steps, since Wine does nothing if both names are of one file."""
    old.rename(old.with_name("between")).rename(new)


def listed(host, root):
    return paths(host.do("files", root))


def test_clearing_leaves_nothing_behind(host, root):
    host.index(root)
    # As a query does that is still running.
    in_use = host.published(root).snapshot
    assert not host.do("clear_index", root)["notes"]
    assert not IndexFolder.of(root).path.exists() and in_use.find("menu.py")
    assert "damaged" not in str(host.do("find_symbol", root, name="count")["notes"])


def test_clearing_says_what_another_program_holds_and_reports_no_damage(host, root):
    host.index(root)
    with held(IndexFolder.of(root).path / "workspace.json"):
        assert "could not be deleted" in str(host.do("clear_index", root)["notes"])
        assert host.status(root)["state"] == "not_found"
    assert "damaged" not in str(host.index(root)["notes"])
    assert IndexFolder.of(root).manifest().files == 2


def test_rebuilding_and_pruning_delete_the_old_files(host, root):
    host.index(root)
    folder, in_use = IndexFolder.of(root).path, host.published(root).snapshot
    old = set(folder.glob("*.segment"))
    host.index(root, force=True)
    assert old and not old & set(folder.iterdir())
    # Wine, unlike Windows, does not tell a watch that its own folder was deleted.
    root.rename(root.with_name("away"))
    assert host.do("prune")["results"] == [{"root": str(root)}]
    assert not folder.exists() and in_use.find("menu.py")


def test_an_index_is_saved_and_loaded_though_its_files_are_held_for_a_moment(host, root):
    host.index(root)
    folder = IndexFolder.of(root)
    host.core.ask(lambda state: state.unload(root)).result(60)
    manifest = folder.manifest()
    for file in list(folder.path.iterdir()):
        with for_a_moment(file):
            views, is_damaged = folder.load()
        assert views and not is_damaged
    with for_a_moment(folder.path / "workspace.json"):
        folder.save(manifest, [view.with_signatures({"menu.py": 7}) for view in views])
    assert 7 in [signature for view in folder.load()[0] for signature in view.signatures]


def test_the_address_settings_and_tokens_wait_for_another_program(tmp_path, monkeypatch):
    home = write(tmp_path, {"config.toml": "[daemon]\nidle_minutes = 7\n", "daemon.json": "{}"})
    monkeypatch.setenv("DOWSE_HOME", str(home))
    with for_a_moment(home / "daemon.json"):
        listener, token = transport.listen()
    with listener, for_a_moment(home / "daemon.json"):
        assert transport.is_published(token)
    with for_a_moment(places.config_file()):
        assert SettingsFile().current().daemon.idle_minutes == 7
    bearer_tokens.add("first", [str(home)])
    with for_a_moment(home / "tokens.json"):
        bearer_tokens.add("second", [str(home)])
    assert [token.name for token in bearer_tokens.load()] == ["first", "second"]


def test_a_reader_of_the_audit_log_does_not_push_out_its_old_files(tmp_path, monkeypatch):
    monkeypatch.setenv("DOWSE_HOME", str(tmp_path))
    monkeypatch.setattr(audit, "_FILE_BYTES", 1)
    for name in "abcd":
        audit.record_command(name)
    with open(places.log_folder() / "audit.jsonl", "ab"):
        for _ in range(6):
            audit.record_command("later")
    assert [entry.tool for entry in audit.read()] == [*"bcd", *["later"] * 6]


def test_a_source_file_that_is_held_is_missed_aloud_and_comes_back(host, root):
    host.index(root)
    with held(root / "menu.py"):
        reply = host.index(root, force=True)
        assert "held by another program: 1 file" in str(reply["notes"])
    reply = host.do("find_symbol", root, name="serve")
    assert paths(reply) == ["menu.py"] and "held" not in str(reply["notes"])


def test_a_source_file_is_waited_for(root, monkeypatch):
    with contextlib.ExitStack() as other:
        other.enter_context(held(root / "menu.py"))
        monkeypatch.setattr(
            "dowse.core.sharing.time", SimpleNamespace(monotonic=lambda: 0, sleep=lambda _: other.close())
        )
        assert reading.read_source(root, "menu.py").text == function("serve")


def test_a_file_that_dowse_is_reading_can_be_saved_renamed_and_deleted(root):
    with open(open_inside(root, "menu.py"), "rb"):
        (root / "menu.py").write_text("saved")
        (root / "menu.py").rename(root / "card.py")
        (root / "card.py").unlink()
    assert os.listdir(root) == ["Till"]


def test_a_rename_that_changes_only_case_lists_the_file_once(host, root):
    host.index(root)
    for old, new, expected in (
        ("menu.py", "Menu.py", ["Menu.py", "Till/Cash.py"]),
        ("Till", "till", ["Menu.py", "till/Cash.py"]),
    ):
        recase(root / old, root / new)
        host.notice(root, old, new)
        until(lambda expected=expected: listed(host, root) == expected, 20)
    # Windows reports a file as the program spelled it that deleted it.
    (root / "TILL/CASH.PY").unlink()
    host.notice(root, "TILL/CASH.PY")
    assert listed(host, root) == ["Menu.py"]


def test_every_spelling_of_a_root_is_one_workspace(host, root):
    short = ctypes.create_unicode_buffer(1_000)
    assert ctypes.WinDLL("kernel32").GetShortPathNameW(str(root), short, len(short))
    for spelling in (str(root).lower(), str(root).upper(), short.value, rf"\\?\{root}", root):
        reply = host.do("files", spelling, why="till/CASH.py")
        assert (reply["index"]["root"], paths(reply)) == (str(root), ["Till/Cash.py"])
    write(root, {"late.py": function("arrive")})
    until(lambda: host.sources(root, "arrive"))


def test_a_frame_finds_its_file_in_any_spelling(host, root):
    host.index(root)
    for file in (root / "TILL/cash.py", str(root / "Till/Cash.py").lower(), rf"\\?\{root}\till\Cash.py"):
        trace = f'Traceback (most recent call last):\n  File "{file}", line 2, in count\nValueError: x\n'
        assert paths(host.do("debug_context", root, input=trace)) == ["Till/Cash.py"]


def test_a_flush_waits_for_the_changes_that_windows_has_told_of(root, request, monkeypatch):
    monkeypatch.setattr("dowse.sources.directory_changes._FLUSH_SECONDS", 60)
    seen, is_busy, may_go_on = set(), threading.Event(), threading.Event()

    def report(changed):
        if changed:
            is_busy.set()
            may_go_on.wait(60)
            seen.update(changed)

    events = TreeEvents(root, report, seen.add)
    request.addfinalizer(events.close)
    request.addfinalizer(may_go_on.set)
    events.add("")
    (root / "menu.py").unlink()
    assert is_busy.wait(60)
    threading.Timer(0.2, may_go_on.set).start()
    events.flush()
    assert "menu.py" in seen


def test_a_root_that_is_renamed_in_case_keeps_its_index(host, root):
    host.index(root)
    before = IndexFolder.of(root).path
    host.core.ask(lambda state: state.unload(root)).result(60)
    renamed = root.with_name(root.name.lower())
    recase(root, renamed)
    status = host.status(renamed)
    assert (status["root"], status["files"], before.exists()) == (str(renamed), 2, False)


def test_lost_events_ask_for_a_whole_scan(root, monkeypatch, request):
    # No record of the long name fits, which Windows treats as it does a burst.
    monkeypatch.setattr("dowse.sources.directory_changes._BUFFER_BYTES", 64)
    seen = set()
    watcher = Watcher(root, seen.update)
    request.addfinalizer(watcher.close)
    watcher.add("")
    write(root, {f"{'long' * 10}.py": ""})
    until(lambda: "" in seen, 20)
    until(lambda: write(root, {"a.py": ""}) and "a.py" in seen, 20)
    assert watcher.note is None


def test_a_rewrite_that_keeps_size_and_times_changes_the_stamp(root, monkeypatch):
    monkeypatch.setattr(reading, "_UNSETTLED_NS", 0)
    file, status = root / "menu.py", (root / "menu.py").stat()
    before = Gate(root).scan().files["menu.py"]
    assert before == reading.read_source(root, "menu.py").stamp

    def rewritten():
        file.write_bytes(file.read_bytes().replace(b"serve", b"carve"))
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
        return Gate(root).scan().files["menu.py"]

    until(lambda: rewritten() != before, 5)


def test_a_library_that_was_asked_about_can_be_uninstalled(host, root):
    site = ".venv/Lib/site-packages"
    files = {
        ".venv/pyvenv.cfg": "home = C:\\Python\n",
        f"{site}/kettle/__init__.py": 'def boil():\n    """Heats the water."""\n',
        f"{site}/kettle-1.0.dist-info/METADATA": "Name: kettle\nVersion: 1.0\n",
        f"{site}/kettle-1.0.dist-info/RECORD": "kettle/__init__.py,,\n",
    }
    reply = host.do("query-docs", write(root, files), libraryId="kettle", query="heat water")
    assert reply["results"][0]["symbol"] == "boil"
    assert [handle.workspace.watch for key, handle in host.core.published.loaded.items() if isinstance(key, str)] == [
        None
    ]
    (root / site / "kettle").rename(root / site / "~ettle")
    shutil.rmtree(root / ".venv")
    assert not (root / ".venv").exists()
