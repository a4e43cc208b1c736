"""Telling a frozen daemon from a busy one, by what the system says of its process."""

import contextlib
from typing import TYPE_CHECKING

from dowse.client import transport
from dowse.client.protocol import HEARTBEAT_SECONDS
from dowse.core.advice import Advice
from dowse.core.errors import DowseError

if TYPE_CHECKING:
    from psutil import Process

# Silence is counted in polls of a second, not by a clock, which leaves out the time that a laptop slept.
_ORDINARY_POLLS = HEARTBEAT_SECONDS + 1
_SUSPENDED_POLLS = 2
_MOTIONLESS_POLLS = 20
_BUSY_POLLS = 45


class UnresponsiveError(DowseError):
    """The daemon runs but does not answer. `process` is None if it cannot be seen, as from a sandbox."""

    def __init__(self, process: "Process | None") -> None:
        pid = f" (pid {process.pid})" if process else ""
        super().__init__(f"The Dowse daemon{pid} is running but does not answer. {Advice.STOP_FROZEN}.")
        self.process = process


class SuspendedError(UnresponsiveError):
    """The system has stopped the daemon's process. Only this silence is sure enough to replace a daemon unasked."""

    process: "Process"


def daemon_process() -> "Process | None":
    """The daemon that has this state folder's lock open. A stored pid could be another program's by now."""
    import psutil  # Too slow an import for every command line.

    lock = transport.lock_file()
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if "dowse.daemon" in process.cmdline() and any(
                file.path.endswith(lock.name) and lock.samefile(file.path) for file in process.open_files()
            ):
                return process
    return None


class Watchdog:
    """Judges one wait for the daemon."""

    def __init__(self) -> None:
        self._process: Process | None = None
        self._cpu_seconds = -1.0
        self._motionless_polls = 0

    def check(self, polls: int, patient: bool = False) -> None:
        """Call after each poll of a silence, with their count. Raises `UnresponsiveError` to end the wait.

        A `patient` caller waits for as long as the process is at work.
        """
        if polls < _ORDINARY_POLLS:
            self._motionless_polls = 0
            return
        import psutil

        status, before = None, self._cpu_seconds
        if not (self._process and self._process.is_running()):
            self._process = daemon_process()
        if self._process:
            with contextlib.suppress(psutil.Error, OSError):
                status, self._cpu_seconds = self._process.status(), sum(self._process.cpu_times()[:2])
        has_moved = status in (None, psutil.STATUS_DISK_SLEEP) or self._cpu_seconds != before
        self._motionless_polls = 0 if has_moved else self._motionless_polls + 1
        # A throttle stops and resumes a process many times a second, so the status alone is not enough.
        if status == psutil.STATUS_STOPPED and self._motionless_polls >= _SUSPENDED_POLLS:
            raise SuspendedError(self._process)
        if self._motionless_polls >= _MOTIONLESS_POLLS or (polls >= _BUSY_POLLS and not patient):
            raise UnresponsiveError(self._process)
