import contextlib
import ctypes
import errno
import os
import queue
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from dowse.sources import polling, tree_events, watching
from dowse.sources.gate import Gate
from support import until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about inotify")


class Follower:
    """Keeps a list of files by acting on a real watcher's hints, as the engine does."""

    def __init__(self, root):
        self.gate, self.hints = Gate(root), queue.SimpleQueue()
        self.files, self.folders, self.seen = {}, set(), set()
        self.watcher = watching.Watcher(root, self.hints.put)
        self.take("")
        self.take(*self.hints.get(timeout=10))

    def take(self, *hints):
        self.seen.update(hints)
        fresh = self.gate.scan()
        prefixes = tuple(f"{hint}/".lstrip("/") for hint in hints)

        def covered(path):
            return f"{path}/".startswith(prefixes)

        self.files = {path: stamp for path, stamp in self.files.items() if not covered(path)}
        self.files |= {path: stamp for path, stamp in fresh.files.items() if covered(path)}
        self.folders = {path for path in self.folders if not covered(path)} | set(filter(covered, fresh.folders))
        self.watcher.watch(self.folders)

    def until(self, condition):
        while not condition():
            self.take(*self.hints.get(timeout=10))

    def catch_up(self):
        self.until(lambda: self.files == self.gate.scan().files)


@pytest.fixture
def follow(request, monkeypatch):
    monkeypatch.setattr(polling, "_SHORTEST_PAUSE_SECONDS", 0.02)

    def start(root):
        follower = Follower(root)
        request.addfinalizer(follower.watcher.close)
        return follower

    return start


@pytest.mark.parametrize("source", ["native", "whole tree", "polling"])
def test_hints_cover_every_change(tree, follow, monkeypatch, source):
    root = tree(["a.py", "src/deep/b.py", ".git/info/exclude"])
    if source == "whole tree":
        monkeypatch.setattr(watching, "sys", SimpleNamespace(platform="darwin"))
    if source == "polling":
        mount = SimpleNamespace(mountpoint=str(root), fstype="nfs4")
        monkeypatch.setattr(psutil, "disk_partitions", lambda all: [mount])
        monkeypatch.setattr(watching, "InotifyEvents", lambda root, report: None, raising=False)
    follower = follow(root)
    assert "nfs4" in follower.watcher.note if source == "polling" else follower.watcher.note is None
    for change in (
        lambda: tree({"src/deep/b.py": "edited"}),
        lambda: (tree({".a.tmp": "saved atomically"}) / ".a.tmp").replace(root / "a.py"),
        lambda: tree(["new/one/two/c.py"]),
        lambda: (root / "src").rename(root / "moved"),
        lambda: tree({"moved/deep/b.py": "edited after the move"}),
        lambda: (shutil.rmtree(root / "new"), tree({"new/one/d.py": "again"})),
        lambda: tree({"new/one/d.py": "and edited"}),
        lambda: (root / "a.py").unlink(),
    ):
        change()
        follower.catch_up()
    tree({".git/info/exclude": "*.log\n"})
    follower.until(lambda: ".git/info/exclude" in follower.seen)


def test_a_file_made_between_scan_and_watch_is_not_missed(tree, follow):
    follower = follow(tree(["a.py"]))
    tree(["late/b.py"])
    follower.until(lambda: "late" in follower.folders)
    assert "late" in follower.hints.get(timeout=10)


@linux_only
def test_an_ignored_folder_uses_no_watch(tree, follow):
    root = tree(["src/a.py", "node_modules/b/c.js"])
    follow(root)
    watches = "".join(path.read_text() for path in list(Path("/proc/self/fdinfo").iterdir()) if path.exists())
    assert f" ino:{(root / 'src').stat().st_ino:x} " in watches
    assert f" ino:{(root / 'node_modules').stat().st_ino:x} " not in watches


@linux_only
def test_a_folder_is_replaced_while_something_holds_it_open(tree, follow, request):
    root = tree(["src/a.py"])
    follower, held = follow(root), os.open(root / "src", os.O_RDONLY)
    request.addfinalizer(lambda: os.close(held))
    shutil.rmtree(root / "src")
    for text in ("new", "edited", "edited again"):
        tree({"src/a.py": text})
        follower.catch_up()


@linux_only
def test_the_root_goes_and_comes_back(tree, follow):
    root = tree(["src/a.py"])
    follower = follow(root)
    root.rename(root.with_name("away"))
    follower.catch_up()
    tree(["src/b.py"])
    follower.catch_up()


@linux_only
@pytest.mark.parametrize("source", ["native", "whole tree"])
@pytest.mark.parametrize("levels", [0, 1])
def test_a_folder_above_the_root_is_renamed(tree, follow, monkeypatch, source, levels):
    if source == "whole tree":
        monkeypatch.setattr(watching, "sys", SimpleNamespace(platform="darwin"))
        monkeypatch.setattr(tree_events, "_ROOT_CHECK_MS", 50)
    root = tree(["src/a.py"])
    follower = follow(root)
    root.parents[levels].rename(root.parents[levels].with_name("old"))
    follower.catch_up()
    for name in ("src/b.py", "src/c.py", "d.py"):
        tree([name])
        follower.catch_up()
    assert follower.watcher.note is None


@linux_only
def test_a_flush_delivers_every_earlier_write(tree, request):
    root, seen = tree([]), set()
    watcher = watching.Watcher(root, seen.update)
    request.addfinalizer(watcher.close)
    watcher.watch([""])

    def write_and_flush(number):
        (root / f"{number}.py").touch()
        watcher.flush()
        return f"{number}.py" in seen

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(write_and_flush, range(400)))
    watcher.close()
    assert not write_and_flush(400)


@linux_only
def test_rules_written_before_their_folder_is_watched_are_reported(tree, follow):
    follower = follow(tree([".git/HEAD"]))
    tree([".git/info/exclude"])
    follower.watcher.watch(follower.folders)
    follower.until(lambda: ".git/info/exclude" in follower.seen)


@linux_only
def test_dropped_events_ask_for_a_whole_scan(tree, follow):
    root = tree(["a.py", "b.py"])
    follower = follow(root)
    follower.seen.clear()
    with follower.watcher._events._lock:  # Stalls the reader, so that the kernel's queue fills.
        for count in range(min(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 10, 2_000_000)):
            os.utime(f"{root}/{'ab'[count % 2]}.py")
    follower.until(lambda: "" in follower.seen)
    tree(["c.py"])
    follower.catch_up()


@linux_only
def test_polling_takes_over_at_the_watch_limit(tree, follow, monkeypatch):
    follower = follow(tree(["a.py"]))

    def at_the_limit(*arguments):
        ctypes.set_errno(errno.ENOSPC)
        return -1

    monkeypatch.setattr(follower.watcher._events._libc, "inotify_add_watch", at_the_limit)
    for text in ("new", "edited"):
        tree({"src/b.py": text})
        follower.catch_up()
    assert "max_user_watches" in follower.watcher.note


def test_a_failing_callback_does_not_end_the_watch(tree):
    calls = queue.SimpleQueue()

    def failing(paths):
        calls.put(paths)
        raise ValueError

    watcher = watching.Watcher(tree([]), failing)
    watcher.watch([""])
    calls.get(timeout=10)
    tree(["a.py"])
    assert "a.py" in calls.get(timeout=10)
    watcher.close()
    watcher.close()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows says when it drops events")
def test_a_burst_asks_for_a_whole_scan_since_macos_may_have_dropped_events(tree, request, monkeypatch):
    monkeypatch.setattr(tree_events, "_ROOT_CHECK_MS", 50)
    monkeypatch.setattr("dowse.sources.notify_changes._BURST_EVENTS", 5)
    root, hints = tree(["node_modules/a.js"]), queue.SimpleQueue()
    events = tree_events.TreeEvents(root, lambda paths: paths and hints.put(paths), hints.put)
    request.addfinalizer(events.close)

    def burst_is_told():
        tree([f"node_modules/{number}.js" for number in range(50)])
        with contextlib.suppress(queue.Empty):
            return hints.get(timeout=2)

    assert until(burst_is_told) == {""}
