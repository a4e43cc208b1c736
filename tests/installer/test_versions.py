"""Updates beside a running version, and the choice of a Python."""

import contextlib
import re
import runpy
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest

from dowse.installer.versions import switch_to

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture
def links(tmp_path_factory):
    if sys.platform == "win32":
        try:
            switch_to(environment(tmp_path_factory.mktemp("links") / "trial-1"))
        except OSError:
            pytest.skip("Wine makes no junctions")


def environment(folder):
    venv.create(folder, symlinks=sys.platform != "win32")
    (folder / "complete").write_text(folder.name)
    return folder


@contextlib.contextmanager
def running_in(folder):
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    with subprocess.Popen([python, "-uc", "print(); input()"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        yield
        child.communicate(b"\n")


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_running_version_stays_until_it_is_free_and_the_link_moves_at_once(tmp_path, links):
    switch_to(old := environment(tmp_path / "server-1"))
    with running_in(old):
        switch_to(new := environment(tmp_path / "server-12"))
        assert (tmp_path / "server/complete").read_text() == "server-12"
        assert (old / "complete").exists()
    with running_in(new):
        switch_to(new)
    assert names(tmp_path) == ["server", "server-12"]


def test_the_folder_of_an_earlier_release_becomes_the_link_once_it_is_free(tmp_path, links):
    earlier, new = environment(tmp_path / "server"), environment(tmp_path / "server-1")
    with running_in(earlier):
        switch_to(new)
        assert (earlier / "complete").read_text() == "server"
    switch_to(new)
    assert (earlier / "complete").read_text() == "server-1"
    assert names(tmp_path) == ["server", "server-1"]


@pytest.mark.parametrize(
    ("version", "build", "is_suitable"),
    [
        ((3, 10, 9), "win-amd64", False),
        ((3, 11, 0), "win-amd64", True),
        ((3, 14, 9), "win-amd64", True),
        ((3, 15, 0), "win-amd64", False),
        ((3, 13, 0), "win-arm64", False),
        ((3, 13, 0), "win32", False),
    ],
)
def test_which_pythons_are_suitable(version, build, is_suitable):
    sysconfig.get_config_vars()
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ending:
        patch.setattr(sys, "version_info", version)
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sysconfig, "get_platform", lambda: build)
        runpy.run_path(str(REPOSITORY / "server/dowse/installer/suitable.py"))
    assert ending.value.code == (not is_suitable)


def test_every_installer_asks_for_the_packages_range_of_pythons():
    def text(name):
        return (REPOSITORY / name).read_text(encoding="utf-8")

    required = tomllib.loads(text("pyproject.toml"))["project"]["requires-python"]
    for name in ("vscode-extension/src/server/machine.ts", "editors/nvim/lua/dowse/installing.lua"):
        assert required in text(name), name
    comparison = "(3, {}) <= sys.version_info < (3, {})".format(*re.findall(r"3\.(\d+)", required))
    assert comparison in text("Makefile") and comparison in text("server/dowse/installer/suitable.py")
