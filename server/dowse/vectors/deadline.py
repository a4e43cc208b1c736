"""A limit on the whole time of a call that has none of its own, such as a name look-up or a keyring's prompt."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")


def within(seconds: float, work: Callable[[], Result]) -> Result:
    """Raises TimeoutError, and leaves the work to end by itself."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    # An executor's threads would keep the daemon from exiting.
    threading.Thread(target=run, daemon=True, name="endpoint").start()
    return outcome.result(seconds)
