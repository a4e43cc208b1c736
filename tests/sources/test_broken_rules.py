"""A rule file that cannot be understood never lets in what it kept out."""

import json
import os

import pytest

from dowse.sources import ignore_files
from dowse.sources.gate import Gate
from platforms import HAS_FIFOS, HAS_LINKS, needs_links

TYPOS = [
    'exclude = ["wombat/", "tmp/]',
    'exclude = "wombat/"',
    'exclude = ["wombat/", 1]',
    'exclude = ["wombat[z-a]"]',
    'excludes = ["wombat/"]',
    'Exclude = ["wombat/"]',
    'exlcude = ["wombat/"]',
    'ignore = ["wombat/"]',
    'exclude = []\nexclude_paths = ["wombat/"]',
    '[tool.dowse]\nexclude = ["wombat/"]',
    b"\x00\x81\xff",
]


def files(gate):
    return set(gate.scan().files)


def after(gate):
    """The next gate, by way of the manifest."""
    return Gate(gate.root, last_good=json.loads(json.dumps(gate.last_good())))


@pytest.fixture
def locked(monkeypatch):
    """The paths that cannot be opened. Permissions do not stop root."""
    paths, open_inside = set(), ignore_files.open_inside

    def refusing(root, path):
        if path in paths and (root / path).exists():
            raise PermissionError(13, "Permission denied")
        return open_inside(root, path)

    monkeypatch.setattr(ignore_files, "open_inside", refusing)
    return paths


@pytest.mark.parametrize("typo", TYPOS)
def test_broken_settings_keep_their_last_good_rules_or_block(tree, typo):
    good = Gate(tree({".dowse.toml": 'exclude = ["wombat/"]', "a.py": "", "wombat/pay.py": ""}))
    root = tree({".dowse.toml": typo})
    gate = after(after(good))
    assert (files(gate), gate.blocked) == ({"a.py"}, None)
    assert "last good" in gate.notes[0] and "wombat" not in str(gate.notes)

    gate = after(Gate(root))
    assert gate.blocked == gate.notes[0] == gate.check("a.py").reason == gate.scan().skipped["."]
    assert not files(gate) and not gate.scan("wombat").files and "wombat" not in str(gate.notes)


def test_what_can_be_read_of_broken_settings_applies_too(tree):
    good = Gate(tree({".dowse.toml": "exclude = ['a.py']\ninclude = ['.c.py']", "a.py": "", "b.py": "", ".c.py": ""}))
    tree({".dowse.toml": "exclude = ['b.py', '[z-a]']\ninclude = 1"})
    assert files(after(good)) == {".c.py"}


@pytest.mark.parametrize("name", [".dowse.toml", ".gitignore", ".dowseignore", ".git/info/exclude", "hr/.ignore"])
def test_an_unreadable_rule_file(tree, locked, name):
    root = tree({name: "exclude = ['pay.py']" if "toml" in name else "#\npay.py", "a.py": "", "hr/pay.py": ""})
    good = Gate(root)
    assert files(good) == {"a.py"}
    locked.add(name)
    gate = after(after(after(good)))
    assert (files(gate), gate.blocked, gate.check("hr/pay.py")) == ({"a.py"}, None, good.check("hr/pay.py"))
    assert "permission denied" in gate.notes[0]

    unknown, is_nested = Gate(root), name.startswith("hr/")
    assert (unknown.blocked is None) == is_nested
    assert files(unknown) == ({"a.py"} if is_nested else set())
    assert unknown.notes == [unknown.check("hr/new.py").reason]
    assert ("hr" in unknown.scan().folders) == is_nested, "its repair must be seen"

    (root / name).unlink()
    assert after(gate).last_good() == {}
    assert files(after(gate)) == {"a.py", "hr/pay.py"}


def test_ordinary_oddities_block_nothing(tree, tmp_path):
    rules = "# 、コメント\n".encode("shift_jis") + b"a.py\n" + "x\r\n".encode("utf-16-le")
    root = tree({".gitignore": rules, ".ignore/draft.md": "", "a.py": "", "b.py": ""})
    if HAS_LINKS:
        (root / ".dowseignore").symlink_to(".gitignore")
        (root / ".git").symlink_to(tree(["info/exclude"], tmp_path / "git"))
    if HAS_FIFOS:
        os.mkfifo(root / ".contextignore")
    assert files(Gate(root)) == {"b.py"}


@pytest.mark.parametrize("name", [".dowse.toml", ".dowseignore"])
@needs_links
def test_rules_behind_a_link_are_unknown(tree, name):
    root = tree(["shared.txt"])
    (root / name).symlink_to("shared.txt")
    assert "link" in Gate(root).blocked
    assert files(Gate(root, obeys_rule_files=False)) == {"shared.txt"}


def test_the_last_good_rules_stay_small(tree):
    gate = Gate(tree({f"{folder}.gitignore": "a-long-name\n" * 2_000 for folder in ("", "a/", "b/", "c/")}))
    gate.scan()
    assert set(gate.last_good()) == {".gitignore", "a/.gitignore"}


def test_an_ignore_file_rewritten_within_one_tick_is_read_again(tree, monkeypatch):
    root, lstat = tree({".gitignore": "a.py", "a.py": "", "b.py": ""}), os.lstat
    before = lstat(root / ".gitignore")
    monkeypatch.setattr("time.time_ns", lambda: before.st_mtime_ns)
    monkeypatch.setattr(os, "lstat", lambda path, **more: before if ".gitignore" in str(path) else lstat(path, **more))
    gate = Gate(root)
    tree({".gitignore": "b.py"})
    assert files(gate) == {"a.py"}
