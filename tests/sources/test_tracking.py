"""The files that Dowse admits in a checkout, against those that git lists."""

import os
import random

import pytest

from dowse.client import environments
from dowse.daemon.environment import SharedEnvironment
from dowse.sources.gate import Gate
from dowse.sources.git import index
from dowse.sources.tracking import GIT_INDEX, GIT_RULES
from platforms import needs_links
from repositories import commit, git
from support import write

SEEDS = range(int(os.environ.get("DOWSE_TEST_SEEDS", 4)))
FOLDERS = ["", "lib/", "web/", "web/lib/", "web/lib/out/", "out/", f"web/{'long' * 40}/"]
RULES = ["lib/", "/lib", "*.log", "!keep.log", "out", "!out/", "web/*", "!web/lib/", "a.*", "**/lib/b.py", "/web/a.py"]
LAYOUTS = [["--index-version=2"], ["--index-version=4"], ["--split-index"], ["--index-version=4", "--split-index"]]


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    """The folder of the user's git settings."""
    monkeypatch.setenv(environments.SHARED_HOME, str(tmp_path / "user"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.delenv("GIT_CONFIG_GLOBAL", raising=False)
    return tmp_path / "user"


def admitted(root):
    return set(Gate(root).scan().files)


def add(root, files):
    git(write(root, files), "add", "-f", *files)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_same_files_as_git(tmp_path, user, seed):
    chance, root = random.Random(seed), commit(tmp_path / "main", {"first.py": ""})
    rules = [root / ".git/info/exclude", user / ".config/git/ignore"]
    if seed % 3 == 1:
        git(root, "worktree", "add", "--detach", root := tmp_path / "linked")
    paths = [folder + name for folder in FOLDERS for name in ("a.py", "b.py", "c.log", "keep.log")]
    write(root, dict.fromkeys(paths, "x\n"))
    for file in (*rules, root / ".gitignore", root / "web/.gitignore"):
        write(file.parent, {file.name: "\n".join(chance.sample(RULES, 2))})
    tracked = [*chance.sample(paths, 12), paths[-1]]
    git(root, "add", "-f", ".gitignore", "web/.gitignore", *tracked[3:])
    git(root, "update-index", *LAYOUTS[seed % 4])
    git(root, "-c", "splitIndex.maxPercentChange=100", "add", "-f", "-N", *tracked[:3])
    git(root, "-c", "splitIndex.maxPercentChange=100", "rm", "-f", "--cached", *tracked[3:6])
    for folder in (root, root / "web"):
        listed = git(folder, "-c", f"core.excludesFile={rules[1]}", "ls-files", "-co", "--exclude-standard")
        gate = Gate(folder)
        assert set(gate.scan().files) == set(listed.split()) and not gate.notes
        assert all(gate.check(path) is None for path in listed.split())


def test_own_rules_secrets_and_dependencies_stay_out(tmp_path):
    kept = {".gitignore": "lib/\n", ".dowseignore": "mine.py\n", ".ci/run.sh": "", "lib/a.py": ""}
    root = commit(tmp_path / "w", {".dowse.toml": 'exclude = ["lib/no.py"]'})
    add(root, kept | dict.fromkeys(["lib/mine.py", "lib/no.py", ".env", "node_modules/x/a.js"], ""))
    write(root, dict.fromkeys(["lib/built.py", "lib/cache/a.py", ".ci/new.sh", ".idea/a.xml"], ""))
    listing = (gate := Gate(root)).scan()
    assert set(listing.files) == {*kept, ".dowse.toml"} and set(listing.folders) == {"", "lib", ".ci"}
    assert set(listing.skipped) == {".env", "node_modules"}
    assert "though git tracks it" in gate.check("node_modules/x/a.js").reason
    assert gate.check("lib/built.py").reason == "ignored by 'lib/' in .gitignore, line 1"


def test_a_submodule_in_an_ignored_folder_and_a_sparse_index(tmp_path):
    inner = commit(tmp_path / "inner", {".hook.sh": ""})
    root = commit(tmp_path / "w", {".gitignore": "deps/\n", "far/a.py": "", "near/.a.py": ""})
    git(root, "sparse-checkout", "set", "--sparse-index", "near", "deps")
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-f", inner, "deps/inner")
    write(root, {"deps/inner/new.py": "", "deps/junk.py": ""})
    assert admitted(root) == {".gitignore", ".gitmodules", "near/.a.py", "deps/inner/.hook.sh", "deps/inner/new.py"}


def test_only_the_users_config_names_the_global_file(tmp_path, user, monkeypatch):
    root = write(commit(tmp_path / "w", {"main.py": ""}), dict.fromkeys(["a.py", "b.py", "c.py"], ""))
    write(
        user,
        {"a": "a.py", "b": "b.py", ".config/git/ignore": "c.py", "more": "[core]\nexcludesFile = ~/../w/../user/a\n"},
    )
    git(root, "config", "core.excludesFile", user / "b")
    assert set((gate := Gate(root)).scan().files) == {"main.py", "a.py", "b.py"} and not gate.git_hints()
    write(user, {".gitconfig": "[include]\npath = more\n"})
    assert gate.git_hints() == {GIT_RULES} and admitted(root) == {"main.py", "b.py", "c.py"}
    monkeypatch.setattr(os, "environ", dict(os.environ))
    SharedEnvironment(lambda: None).join(1, "cli", {environments.HOME: str(tmp_path)})
    assert admitted(root) == {"main.py", "a.py", "b.py", "c.py"}


@needs_links
def test_a_linked_config_with_a_section_in_capitals(tmp_path, user):
    root = write(commit(tmp_path / "w", {"main.py": ""}), {"a.py": ""})
    write(user, {"dotfiles/git": "[include]\npath = local\n", "local": "[Core]\nexcludesFile = ~/a\n", "a": "a.py"})
    (user / ".gitconfig").symlink_to(user / "dotfiles/git")
    assert admitted(root) == {"main.py"}


def test_a_refreshed_index_is_not_parsed_and_a_damaged_one_is_told_of(tmp_path, monkeypatch):
    root = commit(tmp_path / "w", {".a.py": "1"})
    (gate := Gate(root)).scan()
    os.utime(root / ".a.py", (1, 1)), git(root, "status")
    monkeypatch.setattr(index, "read_entries", None)
    assert (gate.git_hints(), gate.follow_git(), gate.git_hints()) == ({GIT_INDEX}, set(), set())
    sound = (root / ".git/index").read_bytes()
    (root / ".git/index").write_bytes(sound[:-30])
    assert not gate.follow_git() and "damaged" in gate.notes[0] and gate.check(".a.py") is None
    (root / ".git/index").write_bytes(sound)
    assert not gate.follow_git() and not gate.notes
