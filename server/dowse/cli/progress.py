"""What the user sees, on stderr, while a call waits for the index."""

import contextlib
import sys
import threading
from typing import TYPE_CHECKING

from dowse.api.replies import IndexStatus
from dowse.cli.output import is_terminal, size
from dowse.core.text import counted

if TYPE_CHECKING:
    from rich.progress import Progress

_DOWNLOADING = "Downloading the embedding model"


class ProgressDisplay:
    """A bar on a terminal, once there is work to show. In a pipe, only a line about the model's download."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._bar: Progress | None = None
        self._announced = False
        self._over = False

    def close(self) -> None:
        with self._lock:
            self._over = True
            if self._bar:
                self._bar.stop()

    def update(self, index: IndexStatus) -> None:
        # This runs on the thread that reads replies, which a closed stderr must not stop.
        with self._lock, contextlib.suppress(OSError):
            if self._over:
                return
            if is_terminal(sys.stderr):
                self._draw(index)
            elif (download := index.download) and not self._announced:
                self._announced = True
                total = f" ({size(download.total)})" if download.total else ""
                print(f"{_DOWNLOADING}{total}; this happens once.", file=sys.stderr, flush=True)

    def _draw(self, index: IndexStatus) -> None:
        if download := index.download:
            done, total = download.done, download.total
            label, percent = _DOWNLOADING, 100 * done / total if total else 0
            detail = f"{size(done)} of {size(total)}" if total else size(done)
        elif phase := index.phase:
            label, percent = phase.capitalize(), index.progress
            detail = f"{counted(index.files, 'file')}, {counted(index.chunks, 'chunk')}"
        else:
            return
        if self._bar is None:
            self._bar = _new_bar()
            self._bar.add_task(label, total=100, completed=int(percent), detail=detail)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], description=label, completed=percent, detail=detail)


def _new_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        TaskProgressColumn(),
        TextColumn("{task.fields[detail]}", style="dim", markup=False),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
