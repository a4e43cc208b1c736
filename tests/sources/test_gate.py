import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dowse.sources.gate import Gate, is_rule_file
from platforms import HAS_FIFOS, HAS_LINKS, needs_links
from repositories import git


def admitted(root, *ignore_patterns):
    """What a scan admits, having made sure that `check` and a scan of each folder say the same."""
    gate = Gate(root, ignore_patterns)
    listing = gate.scan()
    for folder, folders, files in os.walk(root):
        for name in folders + files:
            path = Path(folder, name).relative_to(root).as_posix()
            verdict = gate.check(path)
            assert (verdict is None) == (path in listing.files or path in listing.folders), path
            assert (verdict.reason if verdict and not verdict.ignored else None) == listing.skipped.get(path)
            if name in folders:
                assert set(gate.scan(path).files) == {file for file in listing.files if file.startswith(path + "/")}
    return set(listing.files)


def joined(parts, most):
    return st.lists(st.sampled_from(parts), min_size=1, max_size=most).map("/".join)


GLOBS = [
    "a",
    "b",
    "ab",
    "*",
    "**",
    "*.c",
    "a*",
    "?",
    "[ab]",
    "[!a]",
    "x.c",
    "*b",
    "*.*",
    "*a*b*",
    "[[:alpha:]]",
    r"\a",
]
PATTERN = st.tuples(
    st.sampled_from(["", "", "!", "/", "!/", "#"]), joined(GLOBS, 3), st.sampled_from(["", "", "/", " "])
).map("".join)
RULES = st.lists(PATTERN, max_size=4).map("\n".join)
FOLDERS = ["", "a/", "b/", "a/a/", "a/b/", "a/b/a/"]
FILES = [folder + name for folder in FOLDERS for name in ("x.c", "ab", "y")]
SEEDED = settings(
    max_examples=60, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@SEEDED
@given(st.dictionaries(st.sampled_from([".git/info/exclude", *(f"{f}.gitignore" for f in FOLDERS[:5])]), RULES))
def test_the_same_files_as_git(tree, tmp_path, rules):
    root = Path(tempfile.mkdtemp(dir=tmp_path))
    git(root, "init", "--template=")
    tree(dict.fromkeys(FILES, "") | rules, root)
    seen = git(root, "ls-files", "-o", "--exclude-standard")
    assert admitted(root) == set(seen.split()) - set(rules)


@SEEDED
@given(RULES, st.lists(PATTERN, max_size=3), st.lists(PATTERN, max_size=3))
def test_include_only_widens_and_an_agent_only_narrows(tree, tmp_path, rules, include, ignore_patterns):
    files = dict.fromkeys([*FILES, ".h/a/y", "a/node_modules/y", "a/a/pyvenv.cfg"], "") | {".gitignore": rules}
    root = tree(files, Path(tempfile.mkdtemp(dir=tmp_path)))
    plain = set(Gate(root).scan().files)
    tree({".dowse.toml": f"include = {include}".replace("\\\\", "\\")}, root)
    assert plain <= admitted(root) >= admitted(root, *ignore_patterns)


def test_what_is_left_out_and_why(tree):
    listed = {"prod.env": "secret", "id_rsa": "secret", "a.json": "JSON", "uv.lock": "lock"}
    unlisted = {".env": "secret", ".a/b.py": "hidden", "web/node_modules/a.js": "dependency", "py/a.py": "virtual"}
    unlisted |= {"tree/a.py": "worktree", "src/out/a.py": "'out/' in src/.gitignore, line 2", ".git/config": "git"}
    kept = {".github/ci.yml", "config/a.json", "src/env.py", "src/secrets.py", "a.zzq"}
    root = tree([*listed, *unlisted, *kept, "py/pyvenv.cfg"])
    tree({"tree/.git": "gitdir: ../.git/worktrees/tree", "src/.gitignore": "# built\nout/"})
    tree({".dowse.toml": "json_paths = ['./config/']"})
    if HAS_LINKS:
        (root / "loop").symlink_to(root)
        listed["loop"] = unlisted["loop/a.zzq"] = "link"
    if HAS_FIFOS:
        os.mkfifo(root / "pipe.py")
        listed["pipe.py"] = "regular"
    gate = Gate(root)
    assert admitted(root) == kept
    assert set(gate.scan().skipped) == set(listed)
    assert sorted(gate.scan().folders) == ["", ".github", "config", "src", "web"]
    for path, reason in (listed | unlisted | {"../a.py": "outside"}).items():
        assert reason in gate.check(path).reason


def test_a_buffer_is_judged_before_its_file_exists(tree):
    gate = Gate(tree({".gitignore": "out/"}))
    assert gate.check("new/folder/a.py") is None
    assert all(gate.check(path) for path in ("new/out/a.py", "new/.env", "new/node_modules/a.js"))


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", [".gitignore", ".ignore", ".contextignore", ".dowseignore", ".dowse.toml"])
def test_rule_files_saved_on_windows(tree, name, codec):
    rules = 'exclude = ["é.py"]\r\n' if name == ".dowse.toml" else "é.py\r\n"
    assert admitted(tree({name: rules.encode(codec), "é.py": "", "b.py": ""})) == {"b.py"}
    assert is_rule_file(name)


@needs_links
def test_no_rules_come_from_above_the_root_or_through_a_link(tree):
    top = tree({".gitignore": "*", "root/a.py": ""})
    (top / "root/.gitignore").symlink_to(top / ".gitignore")
    gate = Gate(top / "root")
    assert set(gate.scan().files) == {"a.py"}
    assert gate.notes == ["The ignore file .gitignore was not read: link."]


def test_a_submodule_has_its_own_git_rules(tree):
    tree({".gitignore": "a.py", ".dowseignore": "b.py", ".git/modules/m/info/exclude": "c.py"})
    tree({"m/.git": "gitdir: ../.git/modules/m", "m/.gitignore": "!b.py"})
    assert admitted(tree(["a.py", "m/a.py", "m/b.py", "m/c.py"])) == {"m/a.py"}


def test_include_brings_back_only_what_it_names_and_never_secrets(tree):
    back = {".config/a.py", ".config/.b/c.py", "out/keep/a.py", "node_modules/ours/a.js"}
    rest = ["out/a.py", "node_modules/other/a.js", ".config/node_modules/a.js", ".config/drop.py"]
    root = tree([*back, *rest, ".config/.env", ".SSH/config", ".git/config", "prod.env"])
    include = [".config/", "out/keep/", "node_modules/ours", ".env", "*.env", ".SSH/", ".git/config", "link"]
    tree({".gitignore": "out/", ".dowse.toml": f"include = {include}\nexclude = ['drop.py']"})
    if HAS_LINKS:
        (root / "link").symlink_to(root / "out")
    assert admitted(root) == admitted(root, "!out/", "!.env") == back
    assert "ignorePatterns" in Gate(root, ["keep/"]).check("out/keep/a.py").reason


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (".dowse.toml", "include = 'wombat'", "list of strings"),
        (".dowse.toml", "includes = ['wombat']", "other keys were ignored"),
        (".dowse.toml", "wombat = 1\n[embedding]\nmodel = 'x'", "(embedding) were ignored"),
        (".gitignore", "#\nwombat[z-a]", "line 2"),
    ],
)
def test_broken_rules_get_a_note_without_repository_text(tree, name, text, cause):
    gate = Gate(tree({name: text, "a.py": ""}))
    assert set(gate.scan().files) == set(gate.scan().files) == {"a.py"}
    [note] = gate.notes
    assert cause in note and "wombat" not in note


def test_many_wildcards_do_not_hang_it(tree):
    assert admitted(tree({".gitignore": "*a" * 30 + "*b", "a" * 200: "", "a" * 200 + "b": ""})) == {"a" * 200}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_unicode_is_escaped(tree):
    assert Gate(tree(["caf\udce9.py"])).scan().skipped == {"caf\\udce9.py": "name is not valid Unicode"}


def test_an_unreadable_folder_has_a_reason(tree, monkeypatch):
    root, scandir = tree(["locked/a.py", "b.py"]), os.scandir

    def refusing(path):  # Permissions do not stop root.
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    listing = Gate(root).scan()
    assert (set(listing.files), listing.skipped) == ({"b.py"}, {"locked": "unreadable (permission denied)"})
    assert Gate(root).check("locked") == (listing.skipped["locked"], False)
