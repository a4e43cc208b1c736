"""Pools of worker processes. Work is named, not imported, so the daemon never loads a grammar or LanceDB itself."""

import contextlib
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from dowse.client import builds
from dowse.client.launch import ISOLATED_PYTHON
from dowse.core.errors import DowseError


class WorkError(DowseError):
    """The work raised an error, took too long, or found no process to run in."""


class WorkerLostError(WorkError):
    """The process crashed or was killed, which may be no fault of the work."""


class _Worker:
    def __init__(self, background: bool) -> None:
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | (subprocess.BELOW_NORMAL_PRIORITY_CLASS if background else 0)
        self.process = subprocess.Popen(
            [*ISOLATED_PYTHON, "-m", "dowse.workers", "background" if background else "foreground"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=flags,
        )
        self.used_at = time.monotonic()

    def run(self, function: str, arguments: tuple[Any, ...], seconds: float) -> tuple[bool, Any]:
        assert self.process.stdin and self.process.stdout
        alarm = threading.Timer(seconds, self.process.kill)
        alarm.daemon = True
        deadline = time.monotonic() + seconds
        alarm.start()
        try:
            pickle.dump((function, arguments, seconds), self.process.stdin, pickle.HIGHEST_PROTOCOL)
            self.process.stdin.flush()
            reply: tuple[bool, Any] = pickle.load(self.process.stdout)
            return reply
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
            self.end()
            if time.monotonic() >= deadline:
                raise WorkError(f"its process took over {seconds:.0f} s") from error
            raise WorkerLostError("its process crashed") from error
        finally:
            alarm.cancel()
            self.used_at = time.monotonic()

    def end(self) -> None:
        self.process.kill()
        with contextlib.suppress(OSError, ValueError), self.process:
            pass


class Pool:
    """Starts workers as they are needed, up to a size that may change."""

    def __init__(self, size: Callable[[], int], background: bool) -> None:
        self.size = size
        self._background = background
        self._changed = threading.Condition()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    @property
    def is_warm(self) -> bool:
        """Whether a worker that has already done its imports is waiting."""
        return bool(self._idle)

    def run(self, function: str, *arguments: Any, seconds: float) -> Any:
        """The result of a function, named with its module. It runs a second time if its first worker is lost."""
        try:
            return self._run_once(function, arguments, seconds)
        except WorkerLostError:
            self.rest()
            return self._run_once(function, arguments, seconds)

    def _run_once(self, function: str, arguments: tuple[Any, ...], seconds: float) -> Any:
        worker = self._take()
        try:
            succeeded, result = worker.run(function, arguments, seconds)
        finally:
            with self._changed:
                self._busy.discard(worker)
                if worker.process.returncode is None:
                    self._idle.append(worker)
                self._changed.notify_all()
        if not succeeded:
            raise WorkError(result)
        return result

    def _take(self) -> _Worker:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or len(self._busy) < self.size())
            if self._closed:
                raise WorkError("the daemon is stopping")
            self._idle = [worker for worker in self._idle if worker.process.poll() is None]
            if not self._idle and builds.has_changed():
                raise WorkError("Dowse has been upgraded or removed, so this daemon is about to stop")
            try:
                worker = self._idle.pop() if self._idle else _Worker(self._background)
            except OSError as error:
                raise WorkError(f"a worker process cannot start ({error.strerror})") from error
            self._busy.add(worker)
            return worker

    def rest(self, idle_seconds: float = 0) -> None:
        """End the workers that have been idle for so long, which gives their memory back."""
        with self._changed:
            ending = [worker for worker in self._idle if time.monotonic() - worker.used_at >= idle_seconds]
            self._idle = [worker for worker in self._idle if worker not in ending]
        for worker in ending:
            worker.end()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            busy = list(self._busy)
        self.rest()
        for worker in busy:
            worker.process.kill()
            worker.process.wait()
