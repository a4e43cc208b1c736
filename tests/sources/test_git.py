"""Revisions, merge bases and objects, against what git says of the same repository."""

import os
import shutil

import pytest

from dowse.sources.git.folder import GitError
from dowse.sources.git.objects import MissingObjectError
from dowse.sources.git.renames import find_renames
from dowse.sources.git.repository import open_repository
from platforms import needs_fifos, needs_links
from repositories import commit, git
from support import write

TEXT = "".join(f"line {number}\n" for number in range(200))


def opened(root):
    return open_repository(root, lambda: None)


def base_of(root, revision):
    with opened(root) as repository:
        head = repository.head()
        return repository.merge_base(repository.commit_named(revision), head).decode()


def files_of(root, revision):
    with opened(root) as repository:
        objects = repository.objects
        tree = objects.files(objects.commit(repository.commit_named(revision)).tree)
        return {path: objects.blob(entry.id).decode() for path, entry in tree.items()}


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """`main` has merged the start of `feature/x`, and both have gone on."""
    root = commit(tmp_path_factory.mktemp("origin"), {"docs/a.txt": TEXT})
    git(root, "tag", "light"), git(root, "tag", "-a", "v1.0", "-m", "Release"), git(root, "tag", "tree", "HEAD^{tree}")
    git(root, "checkout", "-b", "feature/x"), commit(root, {"b.txt": "b"})
    git(root, "checkout", "main"), commit(root, {"docs/a.txt": TEXT + "more\n"})
    git(root, "merge", "feature/x"), commit(root, {"c.txt": "c"})
    git(root, "checkout", "feature/x"), commit(root, {"d.txt": "d"})
    git(root, "checkout", "--orphan", "pages"), commit(root)
    git(root, "checkout", "main")
    return root


@pytest.fixture
def clone(origin, tmp_path):
    def cloned(*options):
        git(tmp_path, "clone", *options, origin.as_uri(), "clone")
        return tmp_path / "clone"

    return cloned


@pytest.mark.parametrize("layout", ["loose", "packed", "worktree"])
def test_revisions_mean_what_they_mean_to_git(origin, clone, layout):
    root, names = origin, ["feature/x", "heads/feature/x~"]
    if layout != "loose":
        root, names = clone(), ["origin", "origin/feature/x", "refs/remotes/origin/main^"]
        git(root, "gc")
    if layout == "worktree":
        git(root, "worktree", "add", "--detach", "../linked", "HEAD~")
        root = commit(commit(root.with_name("linked"), {"e.txt": "e"}), {"docs/a.txt": TEXT})
        git(root, "reset", "--hard", "HEAD~")
    whole = git(root, "rev-parse", "HEAD~2").strip()
    names += ["HEAD", "@", "HEAD^", "HEAD~2", "HEAD~^2", "HEAD^0", "main", "light", "v1.0", "v1.0^{}"]
    for name in (*names, whole, whole[:7], whole[:8].upper()):
        assert base_of(root, name) == git(root, "merge-base", name, "HEAD").strip(), name
    assert files_of(root, "v1.0") == {"docs/a.txt": TEXT}


def test_long_hashes(tmp_path):
    git(tmp_path, "init", "--object-format=sha256")
    commit(commit(tmp_path, {"a/b.txt": TEXT}), {"a/b.txt": TEXT + "more\n"})
    assert files_of(tmp_path, "HEAD~") == {"a/b.txt": TEXT}
    git(tmp_path, "gc")
    assert files_of(tmp_path, base_of(tmp_path, "main~")[:9]) == {"a/b.txt": TEXT}


def test_a_bad_revision_says_why(clone):
    root = clone()
    reasons = {
        "nowhere": "no branch, tag or commit nowhere",
        "feature/x": "There is one under origin/",
        "origin/feature": "no branch",
        "config": "no branch",
        "0" * 40: "no branch",
        "HEAD~9": "no such parent",
        "HEAD^2": "no such parent",
        "tree": "not a commit",
        "origin/pages": "no history in common",
    }
    reasons |= dict.fromkeys(["main..HEAD", "../../HEAD", "HEAD@{1}", "HEAD:c.txt", " ", "x" * 300], "give one branch")
    for revision, reason in reasons.items():
        with pytest.raises(GitError, match=reason):
            base_of(root, revision)


def test_a_shallow_clone_answers_as_far_as_it_goes(clone):
    root = clone("--depth=2", "--no-single-branch")
    assert base_of(root, "HEAD~") == git(root, "rev-parse", "HEAD~").strip()
    for revision in ("HEAD~2", "origin/feature/x"):
        with pytest.raises(GitError, match="git fetch --unshallow"):
            base_of(root, revision)


@needs_links
def test_nothing_outside_the_git_folder_is_read(origin, tmp_path):
    git(tmp_path, "clone", "--shared", origin, "borrower")
    write(tmp_path, {"pointer/.git": f"gitdir: {origin / '.git'}\n", "link/a.txt": ""})
    (tmp_path / "link/.git").symlink_to(origin / ".git")
    shutil.copytree(origin, tmp_path / "objects", ignore=shutil.ignore_patterns("objects"))
    (tmp_path / "objects/.git/objects").symlink_to(origin / ".git/objects")
    reasons = {"borrower": "alternates", "pointer": "does not name this checkout", "link": "link", "objects": "link"}
    for name, reason in reasons.items():
        with pytest.raises(GitError, match=reason):
            base_of(tmp_path / name, "HEAD")


def test_damage_is_an_error(clone):
    root = clone()
    (pack,) = root.glob(".git/objects/pack/*.pack")
    size = pack.stat().st_size
    pack.chmod(0o600)  # Git makes it read-only.
    pack.write_bytes(b"x" * size)
    with pytest.raises(GitError, match="git fsck"):
        base_of(root, "HEAD")


@needs_fifos
def test_a_pipe_is_an_error(clone):
    root = clone()
    # Opening a pipe in the usual way would wait for ever.
    (root / ".git/HEAD").unlink(), os.mkfifo(root / ".git/HEAD")
    with pytest.raises(GitError):
        base_of(root, "HEAD")


def test_a_huge_object_is_not_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr("dowse.sources.git.objects._OBJECT_BYTES", 1_000)
    commit(tmp_path, {"a.txt": TEXT})
    for step in ("status", "gc"):
        git(tmp_path, step)
        with pytest.raises(MissingObjectError, match="too large"):
            files_of(tmp_path, "HEAD")


def test_a_rename_keeps_half_of_its_lines_and_its_kind():
    deleted = {"a/one.py": "1\n2\n3\n4\n", "a/twin.py": "1\n2\n3\n4\n", "a/two.py": "5\n6\n7\n", "a/six.py": "8\n"}
    added = {"b/one.py": "1\n2\n3\nx\n", "b/two.py": "5\nx\ny\n", "b/six.md": "8\n"}
    assert find_renames(deleted, added, lambda: None) == {"b/one.py": "a/one.py"}
