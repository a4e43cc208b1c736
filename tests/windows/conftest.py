"""Tests that run in Windows Python, on Windows or under Wine, against the installed package."""

import sys

import pytest

from support import LIBRARY, Installation, write

collect_ignore_glob = [] if sys.platform == "win32" else ["*.py"]


@pytest.fixture(scope="session")
def dowse(tmp_path_factory):
    """An installation that many tests share. Like many users' own, its folder has a space and an accent."""
    installation = Installation(tmp_path_factory.mktemp("home") / "Zoë Müller")
    yield installation
    installation.stop()


@pytest.fixture
def library(tmp_path):
    return write(tmp_path / "bibliothèque de prêt", LIBRARY)
