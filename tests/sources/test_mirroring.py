"""A tree that is mirrored from hints alone ends up as it is on disk, however changes, scans and watches interleave."""

import contextlib
import os
import queue
import random
import shutil
import sys
import threading
import time

import pytest

from dowse.sources.gate import Gate, is_rule_file
from dowse.sources.reading import read_text
from dowse.sources.watching import Watcher

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only inotify can be flushed")

# Set DOWSE_TEST_SEEDS for a longer hunt.
SEEDS = range(int(os.environ.get("DOWSE_TEST_SEEDS", 5)))
# This one makes the root appear, be scanned and vanish, all before it can be watched.
FLEETING_ROOT = 520
FOLDERS = ["a", "b", "a/a", "a/b", "b/a", "a/b/a"]
# Of one length, so that a file's size does not give a change away.
RULES = ["x.py\n", "y.py\n", "a/  \n", "/b  \n", "!x.*\n"]


class Shuffler:
    """Makes random changes in, to and above a root."""

    def __init__(self, seed, root, outside):
        self.random, self.root, self.outside = random.Random(seed), root, outside
        self.held, self.count = [], 0

    def folder(self):
        return self.root / self.random.choice(FOLDERS)

    def write(self, name=None, text=None):
        (folder := self.root / self.random.choice(["", *FOLDERS])).mkdir(parents=True, exist_ok=True)
        (folder / (name or self.random.choice(["x.py", "y.py"]))).write_text(text or f"{self.count:05}")

    def change_rules(self):
        self.write(".gitignore", self.random.choice(RULES))

    def delete_file(self):
        (self.folder() / self.random.choice(["x.py", ".gitignore"])).unlink()

    def delete(self, folder=None):
        folder = folder or self.folder()
        if self.random.random() < 0.5:
            self.held.append(os.open(folder, os.O_RDONLY))
        shutil.rmtree(folder)

    def move(self):
        self.folder().rename(self.folder())

    def move_over(self):
        source, target = self.folder(), self.folder()
        shutil.rmtree(target)
        target.mkdir()
        source.rename(target)

    def swap_with_outside(self, folder=None):
        folder, others = folder or self.folder(), sorted(self.outside.iterdir())
        folder.rename(self.outside / str(self.count))
        if others and self.random.random() < 0.7:
            self.random.choice(others).rename(folder)

    def replace_root(self):
        self.random.choice([self.delete, self.swap_with_outside])(self.random.choice([self.root, self.root.parent]))

    def strike(self, most):
        changes = [self.write] * 4 + [self.change_rules, self.delete_file, self.delete, self.swap_with_outside]
        for _ in range(self.random.randint(0, most)):
            self.count += 1
            with contextlib.suppress(OSError):
                self.random.choice([*(changes + [self.move, self.move_over] * 2) * 4, self.replace_root])()


class Mirror:
    """Looks only where hints point, and tells the watcher of the folders only when they differ."""

    def __init__(self, root):
        self.root, self.hints = root, queue.SimpleQueue()
        self.watcher = Watcher(root, self.hints.put)
        self.texts, self.folders, self.watched = {}, set(), None
        self.hints.put({""})

    def step(self, meanwhile=lambda: None):
        self.watcher.flush()
        hints = set()
        while not self.hints.empty():
            hints |= self.hints.get()
        if "" in hints or any(map(is_rule_file, hints)):
            self.gate, hints = Gate(self.root), {""}
        for hint in sorted(hints):
            self.look_at(hint)
            meanwhile()
        if self.folders != self.watched:
            self.watcher.watch(self.folders)
            self.watched = set(self.folders)
        return hints

    def assert_catches_up(self):
        while self.step():
            pass
        assert self.texts == texts(self.root, Gate(self.root).scan().files)

    def look_at(self, hint):
        below = f"{hint}/".lstrip("/")
        self.texts = {path: text for path, text in self.texts.items() if not f"{path}/".startswith(below)}
        self.folders = {path for path in self.folders if not f"{path}/".startswith(below)}
        if (self.root / hint).is_dir():
            listing = self.gate.scan(hint)
            self.texts |= texts(self.root, listing.files)
            self.folders.update(listing.folders)
        elif (self.root / hint).is_file() and not self.gate.check(hint):
            self.texts |= texts(self.root, [hint])


def texts(root, paths):
    return {path: source.text for path in paths if (source := read_text(root, path))}


@pytest.fixture(params=sorted({*SEEDS, FLEETING_ROOT}))
def pair(request, tree, tmp_path):
    root = tree([f"{folder}/x.py" for folder in FOLDERS])
    shuffler, mirror = Shuffler(request.param, root, tree([], tmp_path / "outside")), Mirror(root)
    yield shuffler, mirror
    mirror.watcher.close()
    for descriptor in shuffler.held:
        os.close(descriptor)


def test_changes_between_any_two_steps_of_watching(pair, monkeypatch):
    shuffler, mirror = pair
    events, restless = mirror.watcher._events, True
    add_watch, flush = events._add_watch, events.flush

    def add_watch_amid_changes(location, mask):
        if restless and location.is_relative_to(mirror.root) and shuffler.random.random() < 0.3:
            shuffler.strike(3)
        return add_watch(location, mask)

    # With the reader's thread kept idle, events queue up as on a loaded machine, and a seed always plays out alike.
    own = threading.current_thread()
    monkeypatch.setattr(events, "flush", lambda: flush() if threading.current_thread() is own else time.sleep(0.01))
    monkeypatch.setattr(events, "_add_watch", add_watch_amid_changes)
    for _ in range(15):
        restless = True
        for _ in range(3):
            shuffler.strike(6)
            mirror.step(lambda: shuffler.strike(2))
        restless = False
        mirror.assert_catches_up()


def test_changes_from_another_thread(pair):
    shuffler, mirror = pair
    for _ in range(10):
        thread = threading.Thread(target=shuffler.strike, args=[40])
        thread.start()
        while thread.is_alive():
            mirror.step()
        mirror.assert_catches_up()
