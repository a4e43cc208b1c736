"""A worker process: runs the functions that the daemon names, and ends when the daemon does."""

import faulthandler
import importlib
import os
import pickle
import signal
import sys
import threading
import time

from dowse.client.parent import Parent
from dowse.client.streams import take_for_protocol

_BACKGROUND_NICENESS = 10


def _end_with(parent: Parent) -> None:
    # A closed pipe ends an idle worker; this ends one that is stuck.
    while not parent.is_gone():
        time.sleep(2)
    os._exit(1)


def _end_after(seconds: float) -> None:
    # No Python runs while a grammar hangs, so only a timer outside it can end that worker if the daemon was killed.
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def main() -> None:
    requests, replies = take_for_protocol()
    if sys.platform != "win32" and "background" in sys.argv:
        os.nice(_BACKGROUND_NICENESS)
    threading.Thread(target=_end_with, args=[Parent()], daemon=True).start()
    try:
        while True:
            name, arguments, seconds = pickle.load(requests)
            _end_after(seconds)
            module, _, function = name.rpartition(".")
            try:
                reply = True, getattr(importlib.import_module(module), function)(*arguments)
            except Exception as error:
                reply = False, f"{type(error).__name__}: {error}"
            _end_after(0)
            pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()
    except (EOFError, OSError, pickle.UnpicklingError):
        os._exit(0)


if __name__ == "__main__":
    main()
