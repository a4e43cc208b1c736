"""What differs between systems, and marks for the tests that need what a system lacks."""

import os
import sys
import tempfile
from pathlib import Path

import pytest

LINUX, WINDOWS = sys.platform == "linux", sys.platform == "win32"


def _can_make_links():
    """Windows allows it only in Developer Mode or to an administrator, and Wine reports success but makes none."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            (link := Path(folder, "link")).symlink_to(folder)
        except OSError:
            return False
        return link.is_symlink()


HAS_LINKS = _can_make_links()
HAS_FIFOS = hasattr(os, "mkfifo")

needs_links = pytest.mark.skipif(not HAS_LINKS, reason="Symbolic links cannot be made here.")
needs_fifos = pytest.mark.skipif(not HAS_FIFOS, reason="A folder cannot hold a named pipe here.")
needs_inotify = pytest.mark.skipif(not LINUX, reason="Only on Linux can a query ask for the file events so far.")
needs_posix_permissions = pytest.mark.skipif(WINDOWS, reason="Windows has no permission bits.")
needs_posix_processes = pytest.mark.skipif(WINDOWS, reason="Windows has no POSIX signals, limits or shell.")
needs_pseudo_terminal = pytest.mark.skipif(WINDOWS, reason="Python opens no pseudo-terminal on Windows.")


def set_home(monkeypatch, folder):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
