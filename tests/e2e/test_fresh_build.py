"""After any sequence of changes, kills and full disks, each client sees what a fresh build of its view has."""

import contextlib
import os
import random
import shutil
import threading
import time

import psutil
import pytest

from platforms import LINUX
from support import LIBRARY, write

FOLDERS = ["", "lending/", "lending/old/", "web/", "spare/"]
NAMES = ["a.py", "b.py", "c.py", "notes.md"]
RULES = ["a.py\n", "old/\n", "/web\n", "*.py\n!b.py\n", ""]
# Set DOWSE_TEST_SEEDS for a longer hunt.
SEEDS = range(int(os.environ.get("DOWSE_TEST_SEEDS", 2)))
# Only Linux can limit the size of another process's files.
MISHAPS = ["restart", "kill", "kill", "kill workers", "full disk" if LINUX else None, None, None, None]
STEPS = 12


class Story:
    """Random changes to a workspace, made as a user with two editors would."""

    def __init__(self, seed, root, installation):
        self.random, self.root, self.installation = random.Random(seed), root, installation
        self.editors = [installation.client(name, [root]) for name in ("first editor", "second editor")]
        self.agent = installation.client("agent", [root])
        # By editor and path, the latest last: the text, and when the file had last been written.
        self.buffers = {}

    def any_path(self):
        return self.random.choice(FOLDERS) + self.random.choice(NAMES)

    def any_file(self):
        return self.random.choice(sorted(self.root.rglob("*.[pmt]*")) or [self.root / "a.py"])

    def any_text(self):
        numbers = self.random.sample(range(100, 999), self.random.randrange(3))
        return "".join(f"def marker_{number}():\n    return 1\n\n\n" for number in numbers)

    def edit(self):
        write(self.root, {self.any_path(): self.any_text()})

    def save_atomically(self):
        write(self.root, {"draft.tmp": self.any_text()})
        (self.root / "draft.tmp").replace(self.any_file())

    def spoil(self):
        write(self.root, {self.any_path(): b"\x00\x01\x02\x00\x81"})

    def delete(self):
        self.any_file().unlink(missing_ok=True)

    def move(self):
        if (source := self.any_file()).exists():
            (target := self.root / self.any_path()).parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)

    def move_folder(self):
        source, target = (self.root / folder for folder in self.random.sample(FOLDERS[1:], 2))
        if source.exists() and source not in target.parents and target not in source.parents:
            shutil.rmtree(target, ignore_errors=True)
            target.parent.mkdir(exist_ok=True)
            source.rename(target)

    def delete_folder(self):
        shutil.rmtree(self.root / self.random.choice(FOLDERS[1:]), ignore_errors=True)

    def change_rules(self):
        file = self.random.choice(FOLDERS) + self.random.choice([".gitignore", ".ignore"])
        write(self.root, {file: self.random.choice(RULES)})

    def written_at(self, path):
        return file.stat().st_mtime_ns if (file := self.root / path).exists() else None

    def type(self):
        # A text that is the same as its file's would be a reload, and no edit.
        editor, text = self.random.choice(self.editors), self.any_text() or "\n"
        path = self.random.choice([self.any_path(), *(path for _, path in list(self.buffers)[-1:])])
        self.buffers.pop((editor, path), None)
        self.buffers[editor, path] = text, self.written_at(path)
        editor.set_buffer(str(self.root / path), text, edited=True)

    def close_buffer(self):
        if self.buffers:
            editor, path = self.random.choice(list(self.buffers))
            del self.buffers[editor, path]
            editor.close_buffer(str(self.root / path))

    def ask(self):
        self.random.choice([*self.editors, self.agent]).search(self.root, "marker")

    def unsaved_for(self, viewer):
        latest = {path: text for (_, path), (text, at) in self.buffers.items() if at == self.written_at(path)}
        return latest | {path: text for (editor, path), (text, _) in self.buffers.items() if editor is viewer}

    @contextlib.contextmanager
    def mishap(self, kind):
        self.agent.status(self.root)
        daemon = self.installation.daemon()
        if kind == "restart":
            self.installation.stop()
        if kind == "full disk":
            daemon.rlimit(psutil.RLIMIT_FSIZE, (self.random.choice([0, 300]), psutil.RLIM_INFINITY))
        victims = {"kill": lambda: [daemon], "kill workers": daemon.children}.get(kind, list)
        killer = threading.Timer(self.random.uniform(0, 0.03), kill, [victims])
        killer.start()
        yield
        killer.join()
        if kind == "full disk":
            self.agent.index(self.root)
            daemon.kill()

    def step(self):
        changes = [self.edit] * 4 + [self.save_atomically, self.spoil, self.delete, self.move, self.move_folder]
        editing = [self.type] * 3 + [self.close_buffer, self.ask, self.ask]
        self.random.choice([*changes, self.delete_folder, self.change_rules, *editing])()


def kill(victims):
    for process in victims():
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


def contents(client, root):
    """The files, the chunks that a search can reach, and the names."""
    files = client.do("files", root)["results"]
    replies = [client.search(root, "marker", limit=50), client.do("find_symbol", root, name="marker", limit=50)]
    assert all(len(reply["results"]) < 50 for reply in replies)
    keys = ("path", "start_line", "end_line", "symbol", "snippet")
    return files, *({tuple(hit.get(key) for key in keys) for hit in reply["results"]} for reply in replies)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_index_equals_a_fresh_build(seed, own_dowse, tmp_path):
    root = write(tmp_path / "live", LIBRARY)
    story = Story(seed, root, own_dowse.without_model())
    clients, visitor = [*story.editors, story.agent], own_dowse.client()
    story.agent.index(root)

    def built_afresh(unsaved):
        copy = write(shutil.copytree(root, tmp_path / "copy"), unsaved)
        found, index = contents(visitor, copy), visitor.status(copy)
        visitor.do("clear_index", copy)
        shutil.rmtree(copy)
        return found, (index["files"], index["chunks"])

    def as_it_is():
        index = [client.status(root) for client in clients][-1]
        return [contents(client, root) for client in clients], (index["files"], index["chunks"])

    for round_, mishap in enumerate(story.random.sample(MISHAPS, len(MISHAPS))):
        with story.mishap(mishap):
            for _ in range(STEPS):
                story.step()
        expected = [built_afresh(story.unsaved_for(client))[0] for client in clients], built_afresh({})[1]

        # Only the watcher tells of the changes: nothing here asks for a scan.
        deadline = time.monotonic() + 20
        while (actual := as_it_is()) != expected and time.monotonic() < deadline:
            pass
        assert actual == expected, f"round {round_}, after {mishap}"
    for client in (*clients, visitor):
        client.close()
