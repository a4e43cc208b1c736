"""The doctor's checks that must work without a daemon, joined with the daemon's own."""

import contextlib
import os
import re
import shlex
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from dowse import __version__
from dowse.api.operations import DIAGNOSE
from dowse.api.replies import Contract, Reply
from dowse.api.results import Check
from dowse.cli.requests import TERMINAL_USER, ask
from dowse.client import launch
from dowse.core import places, runtime
from dowse.core.errors import DowseError
from dowse.core.text import counted

_DISTRIBUTION = "dowse-search"
_REINSTALL = "Install Dowse again, from its clone or its git URL."


def local_contract() -> Contract:
    """The contract of a reply that is made without the daemon."""
    with contextlib.suppress(ImportError):  # Then no daemon runs, and nothing is sent.
        from dowse.core.settings import SettingsFile

        return Contract(local_only=not SettingsFile().current().embedding.sends_text)
    return Contract()


def examine() -> Reply[Check]:
    # Folders come first, since a daemon that starts changes them.
    results = [*map(_check_folder, dict.fromkeys([places.cache_folder(), places.data_folder()]))]
    results.append(_check_dependencies())
    if runtime.is_missing():
        results.append(_fault("C++ runtime", "The Visual C++ runtime is not installed.", f"{runtime.CURE}."))
    with contextlib.suppress(ImportError):  # The check above has named what is missing.
        results.append(_check_settings())
        from dowse.cli.agents.health import examine_registrations

        results += examine_registrations()
    try:
        daemon, reply = _check_daemon(), ask(DIAGNOSE)
    except DowseError as error:
        suspects = "the cause" if all(result.ok for result in results) else "the other faults"
        daemon = _fault("daemon", str(error), f"Mend {suspects}, then run `dowse doctor` again.")
        reply = Reply(contract=local_contract())
    reply.results[:0] = [*results, daemon]
    return reply


def _sound(check: str, detail: str) -> Check:
    return Check(check=check, ok=True, detail=detail, cure=None)


def _fault(check: str, detail: str, cure: str) -> Check:
    return Check(check=check, ok=False, detail=detail, cure=cure)


def _check_folder(folder: Path) -> Check:
    check = "state folder"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        status = folder.stat()
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        cure = "Make it a folder that you can write to, or set DOWSE_HOME to another."
        return _fault(check, f"{folder} cannot be written to: {cause}.", cure)
    if sys.platform == "win32":
        if fault := _check_access_list(check, folder):
            return fault
    else:
        if status.st_uid != os.geteuid():
            return _fault(check, f"{folder} belongs to another user.", "Set DOWSE_HOME to a folder of your own.")
        if status.st_mode & 0o077:
            return _fault(check, f"{folder} is open to other users.", f"Run `chmod 700 {shlex.quote(str(folder))}`.")
    return _sound(check, f"{folder} is writable and owner-only.")


if sys.platform == "win32":

    def _check_access_list(check: str, folder: Path) -> Check | None:
        try:
            from dowse.cli import windows_access

            others = windows_access.others_with_access(folder)
        except (ImportError, OSError):
            return _sound(check, f"{folder} is writable. Who else may open it could not be found out.")
        if not others:
            return None
        removed = " ".join(f"*{other}" for other in others)
        granted = f"*{windows_access.current_user()}:(OI)(CI)F"
        command = f'icacls "{folder}" /inheritance:r /grant:r "{granted}" /remove:g {removed}'
        cure = f"Run `{command}`, or set DOWSE_HOME to a folder in your profile."
        return _fault(check, f"{folder} is open to other users.", cure)


def _check_dependencies() -> Check:
    """Whether all are installed, by their metadata alone: importing them takes seconds, and a broken one can crash."""
    try:
        requirements = [line for line in metadata.requires(_DISTRIBUTION) or [] if ";" not in line]
    except metadata.PackageNotFoundError:
        return _fault("dependencies", "Dowse runs from a folder that was never installed.", _REINSTALL)
    if problems := [problem for line in requirements if (problem := _unmet(line))]:
        return _fault("dependencies", f"{'; '.join(problems)}.", _REINSTALL)
    python = ".".join(map(str, sys.version_info[:3]))
    return _sound("dependencies", f"{counted(len(requirements), 'package')} at supported versions, on Python {python}.")


def _unmet(requirement: str) -> str | None:
    name = re.split(r"[^\w.-]", requirement, maxsplit=1)[0]
    try:
        installed = metadata.version(name)
    except metadata.PackageNotFoundError:
        return f"{name} is missing"
    for comparison, bound in re.findall(r"(>=|<)([\d.]+)", requirement):
        if (_release(installed) < _release(bound)) != (comparison == "<"):
            return f"{name} {installed} is installed, but Dowse needs {requirement}"
    return None


def _release(version: str) -> list[int]:
    return [*map(int, re.findall(r"\d+", version)), 0, 0, 0][:3]


def _check_settings() -> Check:
    from dowse.core.settings import SettingsFile  # It needs dependencies that may be the fault.

    settings = SettingsFile()
    settings.current()
    if settings.problem:
        return _fault("settings", settings.problem, "Correct the file, or delete it to use the defaults.")
    file = places.config_file()
    return _sound("settings", f"{file} is valid." if file.exists() else f"There is no {file}; the defaults apply.")


def _check_daemon() -> Check:
    link = launch.find_or_start(TERMINAL_USER)
    link.channel.close()
    other = "" if link.daemon.version == __version__ else f" It also serves this command's {__version__}."
    return _sound("daemon", f"Version {link.daemon.version} answers (pid {link.daemon.pid}).{other}")
