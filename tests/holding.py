"""Holding work at a gate, so that a test of waiting needs no clock."""

import contextlib
import threading


@contextlib.contextmanager
def held(monkeypatch, owner, name, when=lambda *_: True):
    """Calls of a function do not return until the block ends. Gives an event that is set once one has come."""
    original, has_come, is_open = getattr(owner, name), threading.Event(), threading.Event()

    def holding(*arguments):
        result = original(*arguments)
        if when(*arguments):
            has_come.set()
            is_open.wait()
        return result

    monkeypatch.setattr(owner, name, holding)
    try:
        yield has_come
    finally:
        is_open.set()
