"""Changes as Windows reports them. It is asked directly, since watchfiles does not tell when events were lost."""

import ctypes
import os
import re
import struct
import sys
import threading
from collections.abc import Iterator
from ctypes import wintypes
from pathlib import Path

from dowse.core.spelling import spelled_inside

assert sys.platform == "win32"

from dowse.core.win32 import kernel32, last_error, open_folder  # noqa: E402

# The most that a network share accepts.
_BUFFER_BYTES = 65_536
_STEP_MS = 100
_FLUSH_SECONDS = 5
_LIST_DIRECTORY, _OVERLAPPED = 1, 0x40000000
# The names of files and folders, and their attributes, size, times of writing and creation, and permissions.
_WATCHED = 0x1 | 0x2 | 0x4 | 0x8 | 0x10 | 0x40 | 0x100
_MODIFIED = 3
_TIMED_OUT, _TOO_MANY_CHANGES = 0x102, 1022
_RECORD = struct.Struct("<III")  # The distance to the next record, the action, and the length of the name.
_SHORT_NAME = re.compile(r"(?:^|/)[^./~]{1,6}~\d{1,6}(?:\.[^./]{1,3})?(?=/|$)")

_Pointer, _Handle, _Word, _Flag = wintypes.LPVOID, wintypes.HANDLE, wintypes.DWORD, wintypes.BOOL

kernel32.CreateEventW.argtypes = _Pointer, _Flag, _Flag, _Pointer
kernel32.CreateEventW.restype = _Handle
kernel32.ReadDirectoryChangesW.argtypes = _Handle, _Pointer, _Word, _Flag, _Word, _Pointer, _Pointer, _Pointer
kernel32.WaitForSingleObject.argtypes = _Handle, _Word
kernel32.WaitForMultipleObjects.argtypes = _Word, _Pointer, _Flag, _Word
kernel32.SetEvent.argtypes = kernel32.ResetEvent.argtypes = (_Handle,)
kernel32.GetOverlappedResult.argtypes = _Handle, _Pointer, _Pointer, _Flag
kernel32.CancelIoEx.argtypes = _Handle, _Pointer


class _Overlapped(ctypes.Structure):
    _fields_ = (("status", _Pointer), ("length", _Pointer), ("offset", ctypes.c_uint64), ("event", _Handle))


class DirectoryChanges:
    """A watch on a whole tree. Windows ends it with the thread that made it, so others may only `flush`."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folder = open_folder(root, _LIST_DIRECTORY, _OVERLAPPED)
        self._buffer = (_Word * (_BUFFER_BYTES // ctypes.sizeof(_Word)))()
        self._request = _Overlapped(event=kernel32.CreateEventW(None, True, False, None))
        self._is_asking = False
        # How many answers the reader has taken and dealt with, and how often it was woken and found none.
        self._progress = threading.Condition()
        self._taken = self._handled = self._idle_count = 0
        self._wake = kernel32.CreateEventW(None, True, False, None)
        self._is_closed = False
        try:
            self._ask()
        except OSError:
            self.close()
            raise

    def read(self, milliseconds: int, stop: threading.Event) -> set[tuple[str, bool]]:
        """The next paths that change, each with whether it was only modified. "" says that some were lost."""
        with self._progress:
            self._handled = self._taken
            self._progress.notify_all()
        events = (_Handle * 2)(self._request.event, self._wake)
        for _ in range(0, milliseconds, _STEP_MS):
            if stop.is_set():
                break
            if kernel32.WaitForMultipleObjects(len(events), events, False, _STEP_MS) != _TIMED_OUT:
                with self._progress:
                    if kernel32.WaitForSingleObject(self._request.event, 0) == _TIMED_OUT:
                        kernel32.ResetEvent(self._wake)
                        self._idle_count += 1
                        self._progress.notify_all()
                        continue
                    records = self._answer()
                    self._ask()
                    self._taken += 1
                return set(self._changes(records)) if records else {("", False)}
        return set()

    def flush(self) -> None:
        """Returns once the reader has had every change that Windows has told of, and has come back for more."""
        with self._progress:
            # One answer may be ready, and the changes since then make up the next. Any later one is of later changes.
            last, idle_count = self._taken + 2, self._idle_count
            if not self._is_closed:
                # Windows completes a request in the thread that made it, so only the reader can tell that none is due.
                kernel32.SetEvent(self._wake)
            self._progress.wait_for(
                lambda: self._is_closed or self._handled >= last or self._idle_count > idle_count, _FLUSH_SECONDS
            )

    def close(self) -> None:
        with self._progress:
            self._is_closed = True
            self._progress.notify_all()
        if self._is_asking:
            # Windows may write to the buffer until the request has ended.
            kernel32.CancelIoEx(self._folder, ctypes.byref(self._request))
            kernel32.GetOverlappedResult(self._folder, ctypes.byref(self._request), ctypes.byref(_Word()), True)
        kernel32.CloseHandle(self._folder)
        kernel32.CloseHandle(self._request.event)
        kernel32.CloseHandle(self._wake)

    def _ask(self) -> None:
        size, request = ctypes.sizeof(self._buffer), ctypes.byref(self._request)
        if not kernel32.ReadDirectoryChangesW(self._folder, self._buffer, size, True, _WATCHED, None, request, None):
            raise last_error()
        self._is_asking = True

    def _answer(self) -> bytes:
        """Windows tells of an overflow in two ways: by an error, or by an answer that is empty."""
        length, self._is_asking = _Word(), False
        if kernel32.GetOverlappedResult(self._folder, ctypes.byref(self._request), ctypes.byref(length), True):
            return ctypes.string_at(self._buffer, length.value)
        if ctypes.get_last_error() == _TOO_MANY_CHANGES:
            return b""
        raise last_error()

    def _changes(self, records: bytes) -> Iterator[tuple[str, bool]]:
        at, distance = 0, 1
        while distance:
            distance, action, length = _RECORD.unpack_from(records, at)
            name = records[at + _RECORD.size : at + _RECORD.size + length].decode("utf-16-le", "surrogatepass")
            path = name.replace(os.sep, "/")
            if _SHORT_NAME.search(path):
                path = spelled_inside(self._root, path)
            if (short := _SHORT_NAME.search(path)) and not os.path.lexists(self._root / path[: short.end()]):
                # Nothing tells the long name of what has gone, so all of its folder is looked at.
                yield path[: short.start()], False
            else:
                yield path, action == _MODIFIED
            at += distance
