"""A loaded workspace follows what git tracks, and its status counts what stays out."""

from repositories import commit, git
from support import until, write


def test_tracked_files_are_followed_and_the_rest_is_counted(keyword_host, tmp_path):
    root = commit(tmp_path / "w", {".gitignore": "lib/\n*.log\n", "a.json": "{}", "b.bin": "\0" * 9})
    write(root, {"lib/deep/cash.py": "def old(): pass\n", "lib/built.py": "", "x.log": "", ".idea/a.xml": ""})

    def indexed():
        return {it["path"] for it in keyword_host.do("files", root)["results"] if it["status"] == "indexed"}

    def counts():
        index = keyword_host.status(root)
        return sorted(index["skipped_by_reason"].values()), index["ignored_by_reason"]

    assert indexed() == {".gitignore"}
    assert counts() == ([1, 1], {"ignored folder": 1, "ignored file": 1, "hidden folder": 1})
    git(root, "add", "-f", "lib/deep/cash.py")
    assert indexed() == {".gitignore", "lib/deep/cash.py"}
    assert counts() == ([1, 1], {"ignored file": 2, "hidden folder": 1})
    write(root, {"lib/deep/cash.py": "def fresh(): pass\n"})
    until(lambda: keyword_host.sources(root, "fresh"))
    git(root, "rm", "-f", "--cached", "lib/deep/cash.py")
    assert indexed() == {".gitignore"}
    assert counts() == ([1, 1], {"ignored folder": 1, "ignored file": 1, "hidden folder": 1})
    keyword_host.restart()
    assert counts()[0] == [1, 1]
