"""Changes as macOS reports them, through watchfiles."""

import os
import threading
from pathlib import Path

from watchfiles import Change
from watchfiles._rust_notify import RustNotify

from dowse.core.spelling import folded

_STEP_MS = 40
# The system drops events when thousands come at once. It says so, but watchfiles does not pass that on.
_BURST_EVENTS = 300


class NotifyChanges:
    """A watch on a whole tree."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._events_since_pause = 0
        # `watchfiles.watch` is a generator, which cannot say when its watch is in place.
        self._notify = RustNotify([str(root)], False, False, 0, True, True)

    def read(self, milliseconds: int, stop: threading.Event) -> set[tuple[str, bool]]:
        """The next paths that change, each with whether it was only modified. "" says that some may have been lost."""
        if isinstance(events := self._notify.watch(_STEP_MS, _STEP_MS, milliseconds, stop), str):
            count, self._events_since_pause = self._events_since_pause, 0
            return {("", False)} if count >= _BURST_EVENTS else set()
        self._events_since_pause += len(events)
        return {(self._relative(location), change == Change.modified) for change, location in events}

    def flush(self) -> None:
        """macOS cannot be asked through watchfiles, so its events come when it sends them."""

    def close(self) -> None:
        self._notify.close()

    def _relative(self, location: str) -> str:
        """The system may spell the root in its own way. What does not lie in it at all has everything looked at."""
        *top, path = f"{location}{os.sep}".split(os.sep, len(self._root.parts))
        return path.strip(os.sep).replace(os.sep, "/") if folded(os.sep.join(top)) == folded(str(self._root)) else ""
