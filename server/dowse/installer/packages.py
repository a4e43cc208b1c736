"""Installing the packages with uv or pip, with progress measured on the disk."""

import contextlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from dowse.installer.causes import diagnose, full_disk

# What the locked packages take before they are trimmed, on Linux x64.
UNPACKED_MB = 920
_LEAST_FREE_MB = 1000


class InstallError(Exception):
    """Its message is one sentence for the user."""


def install(
    project: Path, pins: Path, uv: str | None, site: Path, scratch: Path, on_megabytes: Callable[[int], None]
) -> None:
    """Installs `project` into the running environment. A clone is linked, so that updating it updates Dowse."""
    if (free := shutil.disk_usage(scratch).free // 10**6) < _LEAST_FREE_MB:
        raise InstallError(f"{full_disk(Path(sys.prefix).parent)} It needs {_LEAST_FREE_MB} MB, and {free} are free.")
    # A shared cache would keep a copy of every file that is trimmed afterwards.
    if uv:
        command = [uv, "pip", "install", "--python", sys.executable, "--cache-dir", str(scratch / "uv")]
        command += ["--link-mode", "hardlink", "--color", "never"]
    else:
        command = [sys.executable, "-I", "-m", "pip", "install", "--no-cache-dir", "--no-compile", "--no-input"]
    # Building a missing wheel would take a compiler, and hide the cause behind its errors.
    command += ["--only-binary", ":all:", *(["--no-binary", "dowse-search", "--editable"] if project.is_dir() else [])]
    command.append(str(project))

    def measure() -> None:
        on_megabytes(max(_bytes_in(scratch), _bytes_in(site)) // 10**6)

    # The pins go as a URL, because uv splits that option at spaces. Where they have no wheels, as on an older macOS,
    # the project's own bounds still hold without them.
    for constraints in (["--constraint", pins.as_uri()], []):
        if (output := _failure_of([*command, *constraints], scratch, measure)) is None:
            return
        cause = diagnose(output, Path(sys.prefix).parent)
        if not cause.may_lie_in_versions:
            break
    raise InstallError(cause.sentence)


def _failure_of(command: list[str], scratch: Path, each_second: Callable[[], None]) -> str | None:
    """What the command printed, if it failed."""
    print("Running", *command, flush=True)
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        try:
            while True:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    output = child.communicate(timeout=1)[0].decode(errors="replace")
                    break
                each_second()
        finally:
            # Reporting fails once the editor has closed, and the next window will start afresh in the same folder.
            child.kill()
    print(output, flush=True)
    return output if child.returncode else None


def _bytes_in(folder: str | Path) -> int:
    total = 0
    # Files come and go while they are counted.
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            total += _bytes_in(entry.path) if is_folder else entry.stat(follow_symlinks=False).st_size
    return total
