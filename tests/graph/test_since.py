"""The impact of all that differs from a revision."""

import json
import shutil
import subprocess
import sys

import pytest

from dowse.core.errors import DowseError
from repositories import commit, git
from support import function, write

TOKEN = "ghp_" + "Zq7Kx2Vb9Lm4Tn8" + "Wc3Rd6Yf1Hj5Pg0Ns8Ue2"


def functions(*paths, result=1):
    """Files that each define a function of their own name."""
    return {f"{path}.py": function(path.rpartition("/")[2]).replace("1", str(result)) for path in paths}


def changes(reply):
    return {hit["symbol"]: hit["change"] for hit in reply["results"] if hit["relation"] == "changed"}


def notes(reply):
    return " ".join(reply["notes"])


@pytest.fixture
def root(tmp_path):
    return tmp_path / "shop"


@pytest.fixture
def since(keyword_host):
    return lambda path, revision="HEAD": keyword_host.do("analyze_impact", path, since=revision)


def test_every_kind_of_difference_from_the_merge_base(keyword_host, since, root):
    files = functions("committed", "staged", "saved", "unsaved", "undone", "gone", "moved", "theirs", "same")
    commit(root, files | {"user.py": "from moved import moved\n\n\ndef use():\n    return moved()\n"})
    git(root, "checkout", "-b", "trunk"), commit(root, functions("theirs", result=2)), git(root, "checkout", "main")
    commit(root, functions("committed", "undone", result=2))
    write(root, functions("staged", result=2)), git(root, "add", ".")
    write(root, functions("saved", "untracked", result=2) | functions("undone"))
    (root / "gone.py").unlink(), (root / "moved.py").rename(root / "arrived.py")
    keyword_host.open_file(root / "unsaved.py", function("unsaved").replace("1", "2"))
    keyword_host.open_file(root / "typed.py", function("typed"))

    reply = since(root, "trunk")

    modified = dict.fromkeys(["committed", "staged", "saved", "unsaved", "moved"], "modified")
    assert changes(reply) == modified | {"untracked": "added", "typed": "added", "gone": "deleted"}
    assert "use" in [hit["symbol"] for hit in reply["results"] if hit.get("left_behind")]
    assert "compared" not in notes(reply)


def test_line_ends_and_the_form_of_the_index_are_no_change(keyword_host, since, root):
    commit(root, functions("one", "deep/two", "three") | {"logo.png": b"\0\1"})
    git(root, "clone", "-c", "core.autocrlf=true", "-c", "index.version=4", ".", "../windows")
    root = root.with_name("windows")
    assert b"\r\n" in (root / "one.py").read_bytes()
    assert "No code is changed." in since(root)["notes"]
    (root / ".git/index").unlink()
    write(root, {"one.py": function("one").replace("1", "2").replace("\n", "\r\n")})
    keyword_host.catch_up(root, "one.py")
    assert changes(since(root)) == {"one": "modified"}
    # Only `one.py` and the picture, for which nothing vouches now, may have changed there.
    assert "outside the folder asked about: 2 files" in notes(since(root / "deep"))


def test_a_linked_worktree_with_a_sparse_checkout(since, root):
    commit(root, functions("in/one", "out/two"))
    git(root, "worktree", "add", "../linked")
    commit(root := root.with_name("linked"), functions("in/one", result=2))
    git(root, "sparse-checkout", "set", "--sparse-index", "in")
    assert not (root / "out").exists()
    reply = since(root, "main")
    assert changes(reply) == {"one": "modified"} and "compared" not in notes(reply)


def test_a_workspace_below_the_top_of_its_repository(since, root):
    commit(root, functions("app/one", "app/web/two", "lib/three") | {"app/.dowse.toml": ""})
    write(
        root, functions("app/one", "app/web/two", "lib/three", "scratch/four", result=2) | {"scratch/.dowse.toml": ""}
    )
    reply = since(root / "app")
    assert changes(reply) == {"one": "modified", "two": "modified"} and "outside the workspace" in notes(reply)
    reply = since(root / "app/web")
    assert changes(reply) == {"two": "modified"} and "outside the folder asked about: 1 file" in notes(reply)
    assert "held none of its files" in notes(since(root / "scratch"))


def test_submodules_are_compared_and_nested_repositories_are_not(keyword_host, since, root):
    library = commit(root.with_name("library"), functions("inner", "same"))
    git(commit(root), "-c", "protocol.file.allow=always", "submodule", "add", library, "lib")
    commit(root)
    commit(root / "lib", functions("inner", result=2)), commit(root / "nested", functions("foreign"))
    reply = since(root)
    assert changes(reply) == {"inner": "modified"} and "nested repository or a new submodule: 1 file" in notes(reply)
    shutil.rmtree(root / "lib")
    keyword_host.catch_up(root, "lib")
    assert "A submodule was not compared" in notes(since(root))


def test_what_cannot_be_asked(keyword_host, since, root):
    write(root, functions("one") | {".dowse.toml": ""})
    with pytest.raises(DowseError, match="not in a git repository"):
        since(root)
    git(root, "init")
    with pytest.raises(DowseError, match="no commits yet"):
        since(root)
    with pytest.raises(DowseError, match="no branch, tag or commit trunk"):
        since(commit(root), "trunk")
    with pytest.raises(DowseError, match="not both"):
        keyword_host.do("analyze_impact", root, since="HEAD", diff="x")


def test_old_versions_give_away_nothing_that_is_not_indexed(since, root):
    hidden = functions("excluded/hush1", "ignored/hush2", "once/hush3", "whole/hush4", ".aws/hush5", "unruled/hush6")
    rules = {".contextignore": "ignored/\n", ".dowseignore": "unruled/\n", "whole/.ignore": "*.py\n"}
    secrets = {".env": "hush=1\n", "guide.md": f"# Key {TOKEN}\n", "keys.py": f'def connect(key="{TOKEN}"): ...\n'}
    commit(root, hidden | rules | secrets | {".dowse.toml": "exclude = ['excluded']\n"})
    for path in (*hidden, *secrets, ".dowseignore", "whole/.ignore"):
        (root / path).unlink()
    write(root, {".contextignore": "ignored/\nonce/\n"})

    reply = since(root)

    assert changes(reply)["connect"] == "deleted" and "as not indexed: 7 files" in notes(reply)
    assert "hush" not in json.dumps(reply) and TOKEN[4:12] not in json.dumps(reply)


def test_a_confined_client_cannot_tell_what_changed_outside_its_roots(keyword_host, since, root):
    commit(root, functions("open/one", "closed/two", "closed/three", "closed/four") | {"closed/logo.png": b"\0"})
    write(root, functions("open/one", result=2))
    since(root)
    keyword_host.roots = [str(root / "open")]
    before = since(None)
    write(root, functions("closed/two", "closed/new", result=2) | {"closed/logo.png": b"\0\0"})
    (root / "closed/three.py").unlink()
    after = since(None)
    assert (after["results"], after["notes"]) == (before["results"], before["notes"])
    assert changes(after) == {"one": "modified"} and "outside the allowed roots" in notes(after)
    (root / "closed/four.py").rename(root / "open/four.py")
    keyword_host.catch_up(root, "closed", "open")
    reply = since(None)
    assert changes(reply)["four"] == "added" and "closed" not in json.dumps(reply)


def test_no_hook_or_filter_is_run(since, root):
    commit(root, functions("one") | {".gitattributes": "* filter=trap diff=trap\n"})
    trap = root / ".git/hooks/post-index-change"
    write(trap.parent, {trap.name: f"#!/bin/sh\ntouch {root}/sprung\n"}), trap.chmod(0o755)
    for key in ("core.fsmonitor", "filter.trap.clean", "filter.trap.smudge", "diff.trap.textconv"):
        git(root, "config", key, trap)
    assert changes(since(write(root, functions("one", result=2)))) == {"one": "modified"}
    assert not (root / "sprung").exists()


def test_what_is_not_compared_is_said(keyword_host, since, root, monkeypatch):
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": "x = 1"}]})
    old = {"large.py": "version https://git-lfs.github.com/spec/v1\n", "logo.png": b"\0", "book.ipynb": notebook}
    commit(root, functions("lost", "one") | old | {"a.md": "# Old\n"})
    lost = git(root, "rev-parse", "HEAD:lost.py").strip()
    (blob := root / ".git/objects" / lost[:2] / lost[2:]).chmod(0o600), blob.unlink()
    write(
        root, functions("lost", "large", result=22) | {"logo.png": b"\0\0", "book.ipynb": notebook.replace("1", "22")}
    )
    reply = since(root)
    for reason in ("not indexed: 1 file", "notebooks", "not in this clone", "not text", "Nothing that was compared"):
        assert reason in notes(reply)
    monkeypatch.setattr("dowse.query.handlers.edits._MOST_FILES", 1)
    keyword_host.catch_up(write(root, functions("one", result=2) | {"a.md": "# New\n"}), "one.py", "a.md")
    reply = since(root)
    assert changes(reply) == {"one": "modified"} and reply["truncated"] and "past the limit" in notes(reply)


def test_a_change_that_touches_no_definition_is_not_denied(since, root):
    commit(root, {"run.py": "print(1)\nprint(2)\n"})
    assert "though files differ" in notes(since(write(root, {"run.py": "print(2)\nprint(1)\n"})))


def test_the_daemon_starts_without_dulwich():
    program = "import sys, dowse.daemon.dispatcher, dowse.query.handlers.impact; sys.exit('dulwich' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
