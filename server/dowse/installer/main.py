"""The installer's command line. An editor shows the lines that start with `progress:` or `problem:`, and logs all."""

import errno
import io
import sys
import sysconfig
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from dowse.installer.causes import full_disk
from dowse.installer.packages import UNPACKED_MB, InstallError, install
from dowse.installer.trimming import trim


def main() -> None:
    parser = ArgumentParser(description="Installs Dowse into the environment that runs this, unless it is complete.")
    parser.add_argument("project", type=Path, help="Dowse's wheel or clone")
    parser.add_argument("pins", type=Path)
    parser.add_argument("--uv", help="used in place of pip")
    arguments = parser.parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")

    environment = Path(sys.prefix)
    try:
        if not (environment / "complete").exists():
            _fill(environment, arguments.project, arguments.pins, arguments.uv)
    except InstallError as error:
        _fail(str(error))
    except OSError as error:
        is_full = error.errno == errno.ENOSPC
        _fail(full_disk(environment.parent) if is_full else f"Dowse could not be installed ({error}).")

    from dowse.installer.versions import switch_to

    try:
        switch_to(environment)
    except OSError as error:
        # The editor itself needs no link.
        print(f"The earlier versions stay for now: {error}")


def _fill(environment: Path, project: Path, pins: Path, uv: str | None) -> None:
    def report(megabytes: int) -> None:
        _progress(min(90, 90 * megabytes // UNPACKED_MB), f"{megabytes} MB fetched and unpacked")

    site = Path(sysconfig.get_path("platlib"))
    # The name is short because Windows limits the length of a path.
    with tempfile.TemporaryDirectory(prefix="", dir=environment, ignore_cleanup_errors=True) as scratch:
        install(project, pins, uv, site, Path(scratch), report)
        _progress(95, "trimming and checking the packages")
        trim(site, Path(scratch))
    (environment / "complete").touch()


def _progress(percent: int, step: str) -> None:
    print(f"progress: {percent} {step}", flush=True)


def _fail(sentence: str) -> None:
    print(f"problem: {sentence}", flush=True)
    sys.exit(1)
