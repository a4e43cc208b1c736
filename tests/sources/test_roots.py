from pathlib import Path

import pytest

from dowse.core.errors import DowseError
from dowse.sources.roots import find_root, resolve
from platforms import needs_links, set_home


@needs_links
def test_resolve_follows_links_and_dots(tree):
    root = tree(["src/a.py"])
    (root / "link").symlink_to(root / "src")
    assert resolve(f"{root}/link/../src/") == resolve(f"{root}/link") == root / "src"


@pytest.mark.parametrize(
    ("path", "cause"),
    [("{}/gone", "does not exist"), ("src", "not absolute"), ("{}/a\0", "character"), ("{}" + "/a" * 3000, "longer")],
    ids=["missing", "relative", "nul", "long"],
)
def test_resolve_names_the_cause(tmp_path, path, cause):
    with pytest.raises(DowseError, match=cause):
        resolve(path.format(tmp_path))


def test_nearest_mark_then_indexed_folder_then_itself(tree):
    top = tree(["repo/.git/HEAD", "repo/src/a.py", "repo/app/.dowse.toml", "repo/nested/.git/HEAD", "plain/deep/b.py"])
    tree({"repo/module/.git": "gitdir: ../.git/modules/module\n", "repo/tree/.git": "gitdir: /r/.git/worktrees/t\n"})
    roots = {"repo/src/a.py": "repo", "repo/module": "repo", "plain/deep/b.py": "plain/deep"}
    for path in (*roots, "repo/app", "repo/nested", "repo/tree"):
        assert find_root(top / path, [top / "repo/src"]) == top / roots.get(path, path)
    assert find_root(top / "plain/deep", [top, top / "plain"]) == top / "plain"


def test_home_the_file_system_and_credential_folders_are_never_roots(tree, monkeypatch):
    home = tree([".git/HEAD", "notes.md", "code/a.py", ".aws/sso/cache"])
    set_home(monkeypatch, home)
    assert find_root(home / "code/a.py", [home]) == home / "code"
    for path in (home, home / "notes.md", Path(home.anchor), home / ".aws/sso", home / ".git"):
        with pytest.raises(DowseError):
            find_root(path, [])
