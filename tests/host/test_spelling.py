"""Names in another case or Unicode form: one file on a disk like Apple's, and two on one that tells them apart."""

import contextlib
import os
import sys
from pathlib import Path
from unicodedata import normalize

import pytest

from dowse.core import spelling
from dowse.index.folder import IndexFolder
from dowse.lsp import uris
from repositories import commit
from support import function, paths, until, write


def nfd(text):
    return normalize("NFD", str(text))


@pytest.fixture
def apples_disk(tmp_path, monkeypatch):
    """Has this process find the files of the test by any case and form. Each is still listed as it was made."""
    if sys.platform == "win32":
        pytest.skip("Windows tells the forms apart")
    list_folder = os.listdir

    def found(path):
        if not isinstance(path, str | Path) or not str(path).startswith(f"{tmp_path}/"):
            return path
        location = str(tmp_path)
        for name in str(path).removeprefix(f"{tmp_path}/").split("/"):
            with contextlib.suppress(OSError, StopIteration):
                name = next(each for each in list_folder(location) if nfd(each).lower() == nfd(name).lower())
            location += f"/{name}"
        return location

    for name in ("stat", "lstat", "listdir", "scandir"):
        real = getattr(os, name)
        monkeypatch.setattr(os, name, lambda path=".", *, real=real, **options: real(found(path), **options))


def test_every_spelling_leads_to_one_workspace_and_one_file(apples_disk, keyword_host, tmp_path):
    files = {"Thé/Menü.py": function("serve"), "Privé/key.py": "", "bill.py": ""}
    root = write(Path(nfd(tmp_path / "Café")), {nfd(path): text for path, text in files.items()})
    write(root, {".dowseignore": "Privé/\n"})
    for typed in (tmp_path / "café", tmp_path / "CAFÉ", root):
        assert keyword_host.index(typed)["index"]["root"] == str(root)
    assert len(keyword_host.do("list")["results"]) == 1
    assert paths(keyword_host.do("files", root)) == [nfd("Thé/Menü.py"), "bill.py"]
    assert paths(keyword_host.do("files", root, why="thé/menü.py")) == [nfd("Thé/Menü.py")]
    assert "ignored by" in keyword_host.do("files", root, why="Privé/key.py")["results"][0]["reason"]
    folder = uris.Folder.at((tmp_path / "café").as_uri())
    assert folder.uri_of(root / "bill.py") == (tmp_path / "café/bill.py").as_uri()

    for old, new, hint in (("bill.py", "Bill.py", "bill.py"), (nfd("Thé"), "thé", "thé")):
        (root / old).rename(root / new)
        keyword_host.notice(root, hint)
    until(lambda: paths(keyword_host.do("files", root)) == ["Bill.py", "thé/" + nfd("Menü.py")])


def test_gits_spelling_counts_for_the_disks(apples_disk, keyword_host, tmp_path):
    top = commit(tmp_path / "top", {"Café/.gitignore": "bâti/\n", "Café/bâti/thé.py": function("steep")})
    for path in ("Café/bâti/thé.py", "Café/bâti", "Café"):
        (top / path).rename((top / path).with_name(nfd(Path(path).name)))
    root = write(top / nfd("Café"), {".dowse.toml": "", nfd("bâti/made.py"): ""})
    assert paths(keyword_host.do("files", root)) == [".gitignore", nfd("bâti/thé.py")]
    write(root, {nfd("bâti/thé.py"): function("steep").replace("1", "2")})
    keyword_host.notice(root, "bâti/thé.py")
    results = keyword_host.do("analyze_impact", root, since="HEAD")["results"]
    assert [(hit["symbol"], hit["change"]) for hit in results] == [("steep", "modified")]


def test_an_index_stored_under_another_spelling_is_kept_once(apples_disk, keyword_host, tmp_path):
    root = write(tmp_path / "Shop", {"a.py": function("sell"), "b.py": ""})
    keyword_host.do("index_codebase", root, ignorePatterns=["b.py"])
    keyword_host.index(root)

    def store_as_typed():
        IndexFolder.of(root).move_to(tmp_path / "shop")

    keyword_host.restart(store_as_typed)
    assert keyword_host.status(root)["files"] == 1
    assert [each["root"] for each in keyword_host.do("list")["results"]] == [str(root)]
    assert [folder.manifest().ignore_patterns for folder in IndexFolder.each()] == [["b.py"]]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a disk that tells such names apart")
def test_names_that_the_disk_tells_apart_stay_apart(keyword_host, tmp_path):
    names = sorted(["É.py", "é.py", nfd("é.py")])
    root, other = (write(tmp_path / name, dict.fromkeys(names, "x = 1\n")) for name in ("shop", "SHOP"))
    write(other, {".dowseignore": "é.py\n"})
    assert [spelling.real_path(root / name).name for name in names] == names
    assert paths(keyword_host.do("files", root)) == names
    assert paths(keyword_host.do("files", other)) == [nfd("é.py"), "É.py"]
    (root / "é.py").unlink()
    assert paths(keyword_host.do("files", root)) == [nfd("é.py"), "É.py"]
    assert len(keyword_host.do("list")["results"]) == 2
