"""Environments side by side, as `NAME-1` and `NAME-2`, with a link `NAME` to the newest.

Windows cannot replace a running program, and elsewhere a running Python would import from a mix of two versions.
Agents are given a path through the link, so it outlasts updates.
"""

import contextlib
import os
import shutil
import sys
from pathlib import Path

import psutil


def switch_to(environment: Path) -> None:
    """Points the link at `environment`, and deletes the others that nothing runs from. The rest wait for next time."""
    link = environment.with_name(environment.name.rpartition("-")[0])
    if link.is_dir() and link.resolve() == link.parent.resolve() / link.name:
        # An earlier release installed into a folder of this name. Agents go on using it until it is free.
        if _is_in_use(link):
            return
        link.rename(link.with_name(f"{link.name}-before-{os.getpid()}"))
    if link.resolve() != environment.resolve():
        _point(link, environment)
    for other in link.parent.glob(f"{link.name}-*"):
        if other != environment and not _is_in_use(other):
            # Without this mark, a folder that is only partly deleted is never taken for a whole one.
            (other / "complete").unlink(missing_ok=True)
            shutil.rmtree(other, ignore_errors=True)


def _point(link: Path, target: Path) -> None:
    if sys.platform == "win32":
        import _winapi

        # A junction needs no privilege, as a symbolic link does. Removing one leaves its target alone.
        with contextlib.suppress(FileNotFoundError):
            link.rmdir()
        try:
            _winapi.CreateJunction(str(target), str(link))
        except OSError:
            # A file system with no junctions leaves an empty folder, which would pass for an earlier release.
            link.rmdir()
            raise
    else:
        fresh = link.with_name(f".{link.name}.new")
        fresh.unlink(missing_ok=True)
        fresh.symlink_to(target.name)
        fresh.replace(link)


def _is_in_use(environment: Path) -> bool:
    inside = tuple(os.path.normcase(folder) + os.sep for folder in (environment, environment.resolve()))
    for process in psutil.process_iter(["exe", "cmdline"]):
        # The interpreter comes first, and then its script.
        paths = [process.info["exe"] or "", *(process.info["cmdline"] or [])[:2]]
        if sys.platform == "darwin" and paths[0].endswith("/Python"):
            # A framework's Python starts itself again from the framework, and only this names its environment.
            with contextlib.suppress(psutil.Error):
                paths.append(process.environ().get("__PYVENV_LAUNCHER__", ""))
        if any(os.path.normcase(path).startswith(inside) for path in paths):
            return True
    return False
