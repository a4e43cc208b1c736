"""After any sequence of changes, restarts and kills, the index has a fresh build's files, chunks and names."""

import os
import random
import shutil
import time

import pytest

from support import LIBRARY, write

FOLDERS = ["", "lending/", "lending/old/", "web/", "spare/"]
NAMES = ["a.py", "b.py", "c.py", "notes.md"]
RULES = ["a.py\n", "old/\n", "/web\n", "*.py\n!b.py\n", ""]
# Set DOWSE_TEST_SEEDS for a longer hunt.
SEEDS = range(int(os.environ.get("DOWSE_TEST_SEEDS", 2)))
ROUNDS, STEPS = 10, 8


class Story:
    """Random changes to a workspace, made as a user with an editor would."""

    def __init__(self, seed, root, installation):
        self.random, self.root, self.installation = random.Random(seed), root, installation
        self.editor = installation.client("editor")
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

    def type(self):
        path = self.any_path()
        self.buffers[path] = self.any_text()
        self.editor.set_buffer(str(self.root / path), self.buffers[path], edited=True)

    def close_buffer(self):
        if self.buffers:
            del self.buffers[path := self.random.choice(sorted(self.buffers))]
            self.editor.close_buffer(str(self.root / path))

    def step(self):
        changes = [self.edit] * 4 + [self.save_atomically, self.spoil, self.delete, self.move, self.move_folder]
        self.random.choice([*changes, self.delete_folder, self.change_rules, self.type, self.close_buffer])()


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
    editor, visitor = story.editor, own_dowse.client()
    editor.index(root)
    restart_at, kill_at = story.random.sample(range(ROUNDS), 2)
    for round_ in range(ROUNDS):
        for step in range(STEPS):
            story.step()
            if step == STEPS // 2 and round_ in (restart_at, kill_at):
                own_dowse.stop() if round_ == restart_at else own_dowse.kill_daemon()

        on_disk = shutil.copytree(root, tmp_path / f"disk{round_}")
        as_typed = write(shutil.copytree(root, tmp_path / f"typed{round_}"), story.buffers)
        expected, counts = contents(visitor, as_typed), visitor.index(on_disk)["index"]
        for copy in (on_disk, as_typed):
            visitor.do("clear_index", copy)

        # Only the watcher tells of the changes: nothing here asks for a scan.
        deadline = time.monotonic() + 20
        while True:
            actual, index = contents(editor, root), editor.status(root)
            pair = (actual, index["files"], index["chunks"]), (expected, counts["files"], counts["chunks"])
            if pair[0] == pair[1] or time.monotonic() > deadline:
                break
        assert pair[0] == pair[1], f"round {round_}"
