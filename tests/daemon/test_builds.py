"""Upgrades, removals, and two installations at once."""

import os
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

import dowse
from dowse.client import builds
from support import function, has_ended, until


class OtherBuild:
    """A copy of the package in an environment of its own, which borrows the dependencies."""

    def __init__(self, folder, installation):
        venv.create(folder, symlinks=os.name != "nt")
        paths = sysconfig.get_paths("venv", {"base": str(folder)})
        Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        self.package = shutil.copytree(Path(dowse.__file__).parent, Path(paths["purelib"], "dowse"))
        self._python, self._env = Path(paths["scripts"], "python"), installation.env

    def use(self):
        subprocess.run([self._python, "-P", "-m", "dowse", "list"], env=self._env, check=True, capture_output=True)

    def change(self, name, text="\n", written_ns=None):
        with (self.package / name).open("a") as file:
            file.write(text)
        if written_ns:
            os.utime(self.package / name, ns=(written_ns, written_ns))


@pytest.fixture
def installation(own_dowse):
    return own_dowse.without_model()


@pytest.fixture
def other(tmp_path, installation):
    """It is as old as the tests' own build, so neither replaces the other."""
    return OtherBuild(tmp_path / "other", installation)


def test_an_edit_replaces_the_daemon_but_an_editors_swap_file_does_not(installation, other):
    other.use()
    first = installation.daemon()
    for name in ("core/.text.py.swp", "core/text.py~", "core/.#text.py"):
        other.change(name)
    other.use()
    assert installation.daemon() == first

    other.change("core/text.py")
    other.use()
    assert has_ended(first)


@pytest.mark.parametrize("change", [lambda build: build.change("__init__.py"), lambda b: shutil.rmtree(b.package)])
def test_a_connected_client_is_not_served_after_an_upgrade_or_a_removal(installation, other, library, change):
    other.use()
    first, editor = installation.daemon(), installation.client()
    editor.edit(library / "new.py", function("typed"))
    assert editor.sources(library, "typed") == ["buffer"]

    change(other)

    assert editor.sources(library, "typed") == ["buffer"]
    assert has_ended(first)


def test_an_outdated_daemon_leaves_unasked(installation, other):
    installation.configure("[daemon]\nidle_minutes = 0.1\n")
    other.use()
    installation.client().connect()
    daemon = installation.daemon()
    other.change("core/text.py")
    until(lambda: has_ended(daemon))
    assert "installation has changed" in (installation.home / "logs/daemon.log").read_text()


def test_two_builds_share_the_newer_daemon(installation, other, library):
    editor = installation.client()
    editor.status(library)
    older = installation.daemon()
    other.change("core/text.py", written_ns=builds.LOADED.written_ns + 10**10)

    other.use()
    assert has_ended(older)
    newer = installation.daemon()

    editor.status(library)
    installation.json("list")
    other.use()
    assert installation.daemon() == newer


def test_a_daemon_with_no_identity_is_replaced_but_not_by_an_outdated_client(installation, other, monkeypatch):
    # As in the first release, it names no build and never looks at its files.
    other.change("client/builds.py", "LOADED = None\nhas_changed = lambda **_: False\n")
    other.change("client/launch.py", "_supersedes = lambda _: False\n")
    other.use()
    released = installation.daemon()

    with monkeypatch.context() as patch:
        patch.setattr(builds, "LOADED", builds.Build(0, 0, 0))
        installation.client().connect()
    assert not has_ended(released)

    installation.client().connect()
    assert has_ended(released)
