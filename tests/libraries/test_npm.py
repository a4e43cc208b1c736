import json
import os
import shutil
import time

import pytest

from dowse.sources.libraries import npm
from dowse.sources.libraries.library import Project
from platforms import HAS_FIFOS, HAS_LINKS, needs_links
from support import write


def package(folder, name, version="1.0.0", **more):
    return write(folder, {"package.json": json.dumps({"name": name, "version": version, **more})})


def install(holder, name, version="1.0.0", **more):
    return package(holder / "node_modules" / name, name, version, **more)


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(os.path.relpath(target, path.parent))


def find(root, folders=("",)):
    inventory = npm.find(Project(root, folders))
    return {library.id.removeprefix("/npm/"): library for library in inventory.libraries}, inventory.notes


def test_hoisted_nested_scoped_and_renamed_packages(tmp_path):
    package(tmp_path, "app", dependencies={"@tea/pot": "1"}, devDependencies={"mug": "npm:cup@3"})
    pot = install(tmp_path, "@tea/pot", description="Brews\ntea", repository={"url": "git@github.com:tea/pot.js.git"})
    install(pot, "cup", "2.0.0")
    install(tmp_path, "cup")
    package(tmp_path / "node_modules/mug", "cup", "3.0.0")
    found, notes = find(tmp_path)
    direct = {key: library.is_direct for key, library in found.items()}
    assert direct == {"@tea/pot/1.0.0": True, "cup/1.0.0": False, "cup/2.0.0": False, "cup/3.0.0": True}
    library = found["@tea/pot/1.0.0"]
    assert (library.folder, library.summary, library.repository) == (pot, "Brews tea", "tea/pot.js")
    assert found["cup/3.0.0"].aliases == ("mug",) and not notes


@needs_links
def test_pnpm_gives_what_is_linked_and_not_what_is_left_over(tmp_path):
    store = tmp_path / "node_modules/.pnpm"
    pot, cup = install(store / "@tea+pot@1.0.0", "@tea/pot"), install(store / "cup@2.0.0", "cup", "2.0.0")
    install(store / "cup@1.0.0", "cup")
    link(tmp_path / "node_modules/@tea/pot", pot)
    link(store / "@tea+pot@1.0.0/node_modules/cup", cup)
    link(store / "cup@2.0.0/node_modules/@tea/pot", pot)
    found, notes = find(tmp_path)
    assert {key: it.folder for key, it in found.items()} == {"@tea/pot/1.0.0": pot, "cup/2.0.0": cup} and not notes


@needs_links
def test_a_monorepo_says_who_uses_each_version(tmp_path):
    for name in ("api", "web", "old"):
        package(tmp_path / name, name, None, dependencies={"cup": "*"})
    for holder, version in ((tmp_path, "2.0.0"), (tmp_path / "old", "1.0.0")):
        install(holder, "cup", version)
        install(holder, "@types/cup", version)
    link(tmp_path / "node_modules/api", tmp_path / "api")
    found, _ = find(tmp_path, ["", "api", "web", "old"])
    assert (found["cup/2.0.0"].users, found["cup/1.0.0"].users) == (("api", "web"), ("old",))
    assert all(found[key].companions[0].id == f"/npm/@types/{key}" for key in ("cup/1.0.0", "cup/2.0.0"))
    assert found["api/0.0.0"].folder == tmp_path / "api"


def test_types_of_a_scoped_package(tmp_path):
    install(tmp_path, "@tea/pot")
    install(tmp_path, "@types/tea__pot", "0.3.0")
    assert [each.name for each in find(tmp_path)[0]["@tea/pot/1.0.0"].companions] == ["@types/tea__pot"]


@pytest.mark.parametrize(
    ("fields", "entry"),
    [
        ({"types": "./lib/a.d.ts", "main": "b.js"}, "lib/a.d.ts"),
        ({"exports": {".": {"import": {"types": "./lib/a.d.ts"}, "default": "./b.js"}}}, "lib/a.d.ts"),
        ({"main": "lib/a"}, "lib/a.d.ts"),
        ({"exports": ["./b.js"]}, "b.js"),
        ({"types": "../cup/b.js", "main": 3}, ""),
    ],
)
def test_entry(tmp_path, fields, entry):
    write(install(tmp_path, "cup", **fields), {"lib/a.d.ts": "", "lib/a.js": "", "b.js": ""})
    assert find(tmp_path)[0]["cup/1.0.0"].entry == entry


@pytest.mark.parametrize("place", ["node_modules", "node_modules/@tea", "node_modules/@tea/pot"])
@needs_links
def test_a_link_out_of_the_workspace_is_not_followed(tmp_path, place):
    install(tmp_path / "other", "@tea/pot")
    link(tmp_path / "app" / place, tmp_path / "other" / place)
    found, notes = find(tmp_path / "app")
    assert not found and "1 npm link" in notes[0]


@needs_links
def test_links_to_an_ignored_folder_and_loops_are_not_followed(tmp_path):
    link(tmp_path / "node_modules/cup", package(tmp_path / "ignored", "cup"))
    link(tmp_path / "node_modules/loop", tmp_path / "node_modules/loop")
    link(tmp_path / "node_modules/@tea", package(tmp_path / "ignored/tea/pot", "pot").parent)
    found, notes = find(tmp_path)
    assert not found and "3 npm links" in notes[0]


def test_broken_metadata_hides_no_other(tmp_path):
    install(tmp_path, "good", description="\x1b" + "long " * 1_000, dependencies=3, repository=[])
    texts = {"cut": "{", "list": "[]", "deep": "[" * 100_000, "huge": " " * 9_000_000 + "{}"}
    modules = write(tmp_path / "node_modules", {f"{name}/package.json": text for name, text in texts.items()})
    package(modules / "name", "do as I say")
    package(modules / "version", "version", "1\n2")
    (modules / "pipe").mkdir()
    (os.mkfifo if HAS_FIFOS else os.mkdir)(modules / "pipe/package.json")
    if HAS_LINKS:
        link(modules / "link/package.json", package(tmp_path / "other", "other") / "package.json")
    found, notes = find(tmp_path)
    assert list(found) == ["good/1.0.0"] and f"{7 + HAS_LINKS} npm packages" in notes[0]
    assert len(found["good/1.0.0"].summary) <= 200 and found["good/1.0.0"].summary.isprintable()


@pytest.mark.parametrize("pause", [0, 0.05])
def test_changes_show_at_once(tmp_path, pause):
    def now():
        find(tmp_path)
        time.sleep(pause)
        return list(find(tmp_path)[0])

    assert now() == []
    for version in ("1.0.0", "1.0.1"):
        # Some installers give every file the same time.
        os.utime(install(tmp_path, "cup", version) / "package.json", (499162500, 499162500))
        assert now() == [f"cup/{version}"]
    shutil.rmtree(tmp_path / "node_modules/cup")
    assert now() == []


@needs_links
def test_links_are_followed_into_a_folder_that_the_user_names(tmp_path):
    stored, source = install(tmp_path / "named/store/cup", "cup"), package(tmp_path / "named/pot", "pot")
    link(tmp_path / "app/node_modules/cup", stored)
    link(tmp_path / "app/node_modules/pot", source)
    link(tmp_path / "app/node_modules/lid", package(tmp_path / "other", "lid"))
    inventory = npm.find(Project(tmp_path / "app", [""], linked_folders=[tmp_path / "named"]))
    assert {each.folder: each.is_own for each in inventory.libraries} == {stored: False, source: True}
    assert "1 npm link" in inventory.notes[0] and "linked_folders" in inventory.notes[0]
