"""Noticing that the program which started this one has gone."""

import contextlib
import os
import sys
from pathlib import Path

if sys.platform == "win32":
    import psutil

    class Parent:
        """On Windows a process keeps its parent's number for ever, and that parent is often only a launcher."""

        def __init__(self) -> None:
            self._ancestors: list[psutil.Process] = []
            with contextlib.suppress(psutil.Error):
                process = psutil.Process()
                while parent := process.parent():
                    self._ancestors.append(process := parent)
                    if not _is_launcher(Path(parent.exe())):
                        break

        def is_gone(self) -> bool:
            return not all(ancestor.is_running() for ancestor in self._ancestors)

    def _is_launcher(program: Path) -> bool:
        """Both dowse.exe and a virtual environment's python.exe only run the real Python, and wait for it."""
        return program.stem.lower() == "dowse" or (sys.prefix != sys.base_prefix and program == Path(sys.executable))

else:

    class Parent:
        def __init__(self) -> None:
            self._pid = os.getppid()

        def is_gone(self) -> bool:
            return os.getppid() != self._pid
