"""The daemon's log. It never holds a query or source text."""

import logging
import os
import threading
import traceback
from logging.handlers import RotatingFileHandler

from dowse.core import places, sharing
from dowse.core.settings import SettingsFile

_LOG_BYTES = 1_000_000


class _Discreet(logging.Formatter):
    """A formatter that keeps an exception's type, place and error number, since its message can quote anything."""

    def __init__(self, settings: SettingsFile) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._settings = settings

    def format(self, record: logging.LogRecord) -> str:
        failure, record.exc_info = record.exc_info, None
        lines = [super().format(record)]
        if failure and failure[0]:
            shown = str if self._settings.current().log.debug else os.path.basename
            frames = traceback.extract_tb(failure[2])
            lines += [f"  {shown(frame.filename)}:{frame.lineno} in {frame.name}" for frame in frames]
            number = failure[1].errno if isinstance(failure[1], OSError) else None
            lines.append(f"  {failure[0].__name__}" + (f" ({os.strerror(number)})" if isinstance(number, int) else ""))
        record.exc_info = failure
        return "\n".join(lines)


class _LogFile(RotatingFileHandler):
    """A rotating log that keeps its open file while no other can be opened, which is when it is needed most."""

    def doRollover(self) -> None:
        try:
            os.close(os.open(os.devnull, os.O_RDONLY))
        except OSError:
            return
        super().doRollover()


def start_logging(settings: SettingsFile) -> None:
    handler = sharing.patiently(lambda: _LogFile(places.daemon_log(), "a", _LOG_BYTES, backupCount=1, encoding="utf-8"))
    handler.setFormatter(_Discreet(settings))
    handler.addFilter(lambda record: record.levelno > logging.DEBUG or settings.current().log.debug)
    log = logging.getLogger("dowse")
    log.addHandler(handler)
    log.setLevel(logging.DEBUG)
    log.propagate = False
    threading.excepthook = lambda crash: log.error("A thread failed.", exc_info=crash.exc_value)
