import os
import shutil
import time

import pytest

from dowse.sources.libraries import python
from dowse.sources.libraries.library import Project
from platforms import HAS_FIFOS, HAS_LINKS, needs_links
from support import write

SITE = ".venv/lib/python3.12/site-packages"


def install(site, name, version="1.0", files=None, headers=""):
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    files = [f"{name}/__init__.py"] if files is None else files
    write(site, {file: "" for file in files if not file.startswith(("..", "/"))})
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{headers}\nName: readme\n"
    write(site / info, {"METADATA": metadata, "RECORD": "".join(f"{file},,\n" for file in files)})
    return site / info


def venv(folder, site="lib/python3.12/site-packages"):
    return write(folder, {"pyvenv.cfg": ""}) / site


def find(root, folders=("",), environments=()):
    inventory = python.find(Project(root, folders, environments))
    return {library.id.removeprefix("/pypi/"): library for library in inventory.libraries}, inventory.notes


@pytest.fixture
def site(tmp_path):
    return venv(tmp_path / ".venv")


@pytest.mark.parametrize("layout", ["lib/python3.13t/site-packages", "Lib/site-packages", "lib64/pypy3/site-packages"])
def test_an_environment_of_any_name_and_layout(tmp_path, layout):
    site = venv(tmp_path / "sandbox", layout)
    headers = "Summary: Reads\n  YAML\nProject-URL: Source, https://github.com/yaml/pyyaml.git\n"
    install(site, "PyYAML", "6.0", ["yaml/__init__.py", "yaml/a/b.py", "_yaml.abi3.so", "tests/a.py"], headers)
    found, notes = find(tmp_path)
    library = found["PyYAML/6.0"]
    assert library.parts == ("_yaml.abi3.so", "yaml", "PyYAML-6.0.dist-info/METADATA")
    assert (library.folder, library.aliases, library.users, notes) == (site, ("yaml",), (".",), [])
    assert (library.summary, library.repository) == ("Reads YAML", "yaml/pyyaml")


def test_parts_stay_inside_the_distribution(tmp_path, site):
    install(site, "protobuf", files=["google/protobuf/__init__.py", "../../../bin/a.py", "/a.py", "../b/__init__.py"])
    install(site, "old-a", files=["backports/__init__.py", "backports/a/__init__.py"])
    install(site, "old-b", files=["backports/__init__.py", "backports/b.py"])
    found, _ = find(tmp_path)
    assert found["protobuf/1.0"].parts[:-1] == ("google/protobuf",)
    assert found["protobuf/1.0"].aliases == ("google.protobuf",)
    assert found["old-a/1.0"].parts[:-1] == ("backports/__init__.py", "backports/a")


def test_egg_info(tmp_path, site):
    header = "Name: {}\nVersion: 2\n".format
    write(site, {"a.egg-info/PKG-INFO": header("a"), "a.egg-info/installed-files.txt": "../one/__init__.py\n"})
    write(site, {"b.egg-info/PKG-INFO": header("b"), "b.egg-info/top_level.txt": "two\n..\n", "two.py": ""})
    write(site, {"c.egg-info": header("c"), "c/__init__.py": ""})
    assert [library.parts[:-1] for library in find(tmp_path)[0].values()] == [("one",), ("two.py",), ("c",)]


def test_stubs_are_companions(tmp_path, site):
    install(site, "PyYAML", files=["yaml/__init__.py"])
    install(site, "types-PyYAML", files=["yaml-stubs/__init__.pyi"])
    install(site, "psycopg2-binary", files=["psycopg2/__init__.py"])
    install(site, "psycopg2-stubs", files=["psycopg2-stubs/__init__.pyi"])
    companions = {it.name: [each.name for each in it.companions] for it in find(tmp_path)[0].values() if it.companions}
    assert companions == {"PyYAML": ["types-PyYAML"], "psycopg2-binary": ["psycopg2-stubs"]}


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("pyproject.toml", "[project]\ndependencies = ['Tea.Pot[lid]>=1']"),
        ("pyproject.toml", "[project.optional-dependencies]\nx = ['tea-pot']"),
        ("pyproject.toml", "[dependency-groups]\nx = [{include-group = 'cup'}, 'tea-pot']"),
        ("pyproject.toml", "[tool.poetry.group.x.dependencies]\ntea_pot = '^1'"),
        ("setup.cfg", "[options]\ninstall_requires =\n  tea-pot; os_name == 'posix'"),
        ("Pipfile", "[packages]\ntea-pot = '*'"),
        ("requirements-dev.txt", "# cup\n-e git+https://example.org/x#egg=tea-pot\n"),
        ("requirements.txt", "cup==1\n    # via tea-pot\ntea-pot==1\n    # via -r requirements.in\n"),
        ("requirements.txt", "tea-pot==1\r\n".encode("utf-16")),
        ("requirements/base.txt", "tea-pot\n"),
    ],
)
def test_direct_dependencies(tmp_path, site, file, text):
    install(site, "tea-pot")
    install(site, "cup")
    found, _ = find(write(tmp_path, {file: text}), ["", "requirements"])
    assert {it.name: it.users for it in found.values() if it.is_direct} == {"tea-pot": (".",)}


def test_each_folder_uses_its_nearest_environment(tmp_path, site):
    install(site, "teapot", "1")
    install(venv(tmp_path / "api/env"), "teapot", "2")
    write(tmp_path, {"api/requirements.txt": "teapot", "jobs/requirements.txt": "teapot"})
    found, _ = find(tmp_path, ["", "api", "jobs"])
    assert {key: it.users for key, it in found.items()} == {"teapot/1": ("jobs",), "teapot/2": ("api",)}


@pytest.mark.parametrize("named", ["conda", "conda/bin/python3.12"])
def test_an_environment_that_the_user_names(tmp_path, named):
    install(tmp_path / "conda/lib/python3.12/site-packages", "teapot")
    found, notes = find(write(tmp_path / "app", {"a.py": ""}), environments=[tmp_path / named, tmp_path / "gone"])
    assert list(found) == ["teapot/1.0"] and "1 Python environment" in notes[0]


@pytest.mark.parametrize("link", [".venv", ".venv/lib", ".venv/lib/python3.12", SITE])
@pytest.mark.parametrize("is_named", [False, True])
@needs_links
def test_a_link_out_of_the_workspace_is_not_followed(tmp_path, link, is_named):
    root = tmp_path / "app"
    for each in (root, tmp_path / "other"):
        install(venv(each / ".venv"), "teapot")
    shutil.rmtree(root / link)
    (root / link).symlink_to(tmp_path / "other" / link)
    found, notes = find(root, environments=[root / ".venv"] * is_named)
    assert not found and "Did not follow" in notes[0]


@needs_links
def test_a_link_to_an_environment_inside_is_followed(tmp_path):
    install(venv(tmp_path / ".envs/one"), "teapot")
    (tmp_path / ".venv").symlink_to(".envs/one")
    assert list(find(tmp_path)[0]) == ["teapot/1.0"]


def test_broken_metadata_hides_no_other(tmp_path, site):
    install(site, "huge", headers=f"Summary: \x1b{'long ' * 2_000_000}\n")
    files = [install(site, name) / "METADATA" for name in ("pipe", "link", "binary", "name", "version")]
    for file in files:
        file.unlink()
    (os.mkfifo if HAS_FIFOS else os.mkdir)(files[0])
    if HAS_LINKS:
        files[1].symlink_to(write(tmp_path, {"other": "Name: other\nVersion: 1\n"}) / "other")
    files[2].write_bytes(bytes(range(256)))
    files[3].write_text("Name: do as I say\nVersion: 1\n")
    files[4].write_text("Name: version\nVersion: 1/../2\n")
    found, notes = find(write(tmp_path, {"pyproject.toml": "[", "setup.cfg": "]"}))
    assert list(found) == ["huge/1.0"] and "5 Python packages" in notes[0]
    assert len(found["huge/1.0"].summary) <= 200 and found["huge/1.0"].summary.isprintable()


@pytest.mark.parametrize("pause", [0, 0.05])
def test_changes_show_at_once(tmp_path, pause):
    def now():
        find(tmp_path)
        time.sleep(pause)
        return {key: library.is_direct for key, library in find(tmp_path)[0].items()}

    assert now() == {}
    info = install(venv(tmp_path / ".venv"), "teapot", "1")
    assert now() == {"teapot/1": False}
    shutil.rmtree(info)
    install(info.parent, "teapot", "2")
    assert now() == {"teapot/2": False}
    write(tmp_path, {"requirements.txt": "teapot"})
    assert now() == {"teapot/2": True}


@pytest.mark.parametrize("marker", ["env/conda-meta/a", ".pixi/envs/default/conda-meta/a", ".direnv/py-3/pyvenv.cfg"])
def test_environments_that_tools_keep_in_the_workspace(tmp_path, marker):
    folder = marker.removesuffix("/conda-meta/a").removesuffix("/pyvenv.cfg")
    install(write(tmp_path, {marker: ""}) / folder / "lib/python3.12/site-packages", "teapot")
    assert find(tmp_path)[0]["teapot/1.0"].users == (".",)


def test_the_system_s_packages_are_read_once_it_is_named(tmp_path):
    install(tmp_path / "usr/lib/python3/dist-packages", "teapot")
    install(venv(tmp_path / "app/.venv"), "cup")
    settings = f"home = {tmp_path / 'usr/bin'}\ninclude-system-site-packages = true\n"
    found, notes = find(root := write(tmp_path / "app", {".venv/pyvenv.cfg": settings}))
    assert list(found) == ["cup/1.0"] and "[libraries] environments" in notes[0]
    found, notes = find(root, environments=[tmp_path / "usr"])
    assert set(found) == {"cup/1.0", "teapot/1.0"} and not notes


@needs_links
def test_links_to_a_cache_are_followed_once_it_is_named(tmp_path):
    info, site = install(tmp_path / "cache/archive-v0/x", "teapot"), venv(tmp_path / "app/.venv")
    (site / info.name).mkdir(parents=True)
    (site / info.name / "METADATA").symlink_to(info / "METADATA")
    found, notes = find(tmp_path / "app")
    assert not found and "linked_folders" in notes[0]
    inventory = python.find(Project(tmp_path / "app", [""], linked_folders=[tmp_path / "cache"]))
    assert [each.folder for each in inventory.libraries] == [info.parent] and not inventory.notes
