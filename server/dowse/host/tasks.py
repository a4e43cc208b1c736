"""The host's one queue of slow work. A task runs on a thread of its own, and hands its result back to the host."""

import logging
import threading
from collections import Counter, deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")

log = logging.getLogger(__name__)


class Priority(IntEnum):
    """Kinds of task, the most urgent first. Each has its own slots, so that no kind can starve another."""

    BUFFER = 0
    SAVE = 1
    BULK_PARSE = 2
    RESCAN = 3
    STORE = 4
    # These two wait for names and words to be done, in every workspace.
    EMBED = 5
    OCCURRENCES = 6


_SLOTS = {Priority.BUFFER: 2, Priority.SAVE: 2, Priority.RESCAN: 4, Priority.STORE: 4}


class _Task(NamedTuple):
    priority: Priority
    work: Callable[[], Any]
    done: Callable[[Any], object] | None
    failed: Callable[[Exception], object] | None
    resource: Hashable
    outcome: Future[None]


class TaskQueue:
    """Only the host's thread uses it, but for `post`, which has that thread call a function."""

    def __init__(self, post: Callable[[Callable[[], object]], None], threads: Callable[[], int]) -> None:
        self.post, self.threads = post, threads
        self._waiting = {priority: deque[_Task]() for priority in Priority}
        self._running = Counter[Priority]()
        self._resources: set[Hashable] = set()

    def add(
        self,
        priority: Priority,
        work: Callable[[], Result],
        done: Callable[[Result], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
        resource: Hashable = None,
    ) -> Future[None]:
        """`work` must touch none of the host's state. Tasks on one `resource` run one at a time, in order."""
        self._waiting[priority].append(task := _Task(priority, work, done, failed, resource, Future()))
        return task.outcome

    def count(self, priority: Priority) -> int:
        return len(self._waiting[priority]) + self._running[priority]

    def start_due(self) -> None:
        for priority, waiting in self._waiting.items():
            if priority >= Priority.EMBED and self.count(Priority.BULK_PARSE):
                return
            while waiting and self._running[priority] < (_SLOTS.get(priority) or self.threads()):
                if (task := next((each for each in waiting if each.resource not in self._resources), None)) is None:
                    break
                threading.Thread(target=self._run, args=[task], daemon=True, name=priority.name.lower()).start()
                waiting.remove(task)
                self._running[priority] += 1
                self._resources |= {task.resource} - {None}

    def _run(self, task: _Task) -> None:
        try:
            result = task.work()
        except Exception as error:
            self.post(partial(self._finish, task, task.failed or partial(_log_failure, task.priority), error))
        else:
            self.post(partial(self._finish, task, task.done, result))

    def _finish(self, task: _Task, callback: Callable[[Any], object] | None, outcome: object) -> None:
        self._running[task.priority] -= 1
        self._resources.discard(task.resource)
        try:
            if callback:
                callback(outcome)
        except Exception as error:
            # Whoever waits for the task must hear that its result was lost.
            if not task.failed or callback is task.failed:
                raise
            task.failed(error)
        finally:
            task.outcome.set_result(None)


def _log_failure(priority: Priority, error: Exception) -> None:
    log.error("A %s task failed.", priority.name.lower(), exc_info=error)
