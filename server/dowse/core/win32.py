"""The calls about files that Python lacks on Windows. Import it only there."""

import ctypes
import os
import sys
from ctypes import wintypes

assert sys.platform == "win32"

import msvcrt  # noqa: E402

_GENERIC_READ, _READ_ATTRIBUTES = 0x80000000, 0x80
_SHARE_READ_WRITE_DELETE, _OPEN_EXISTING = 7, 3
_FOLDERS_TOO, _LINK_ITSELF = 0x02000000, 0x00200000
_INVALID_HANDLE = wintypes.HANDLE(-1).value
_BASIC_INFO = 0
# Windows counts tenths of a microsecond from the year 1601.
_TICKS_UNTIL_1970, _TICK_NS = 116_444_736_000_000_000, 100

_Pointer, _Handle, _Word = wintypes.LPVOID, wintypes.HANDLE, wintypes.DWORD

kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
kernel32.CreateFileW.argtypes = wintypes.LPCWSTR, _Word, _Word, _Pointer, _Word, _Word, _Handle
kernel32.FindFirstFileW.argtypes = wintypes.LPCWSTR, _Pointer
kernel32.CreateFileW.restype = kernel32.FindFirstFileW.restype = _Handle
kernel32.CloseHandle.argtypes = kernel32.FindClose.argtypes = (_Handle,)
kernel32.GetFileInformationByHandleEx.argtypes = _Handle, ctypes.c_int, _Pointer, _Word


class _BasicInfo(ctypes.Structure):
    _fields_ = (
        *((time, ctypes.c_int64) for time in ("created", "accessed", "written", "changed")),
        ("attributes", _Word),
    )


def last_error() -> OSError:
    return ctypes.WinError(ctypes.get_last_error())


def open_handle(location: str | os.PathLike[str], access: int, flags: int = 0) -> int:
    """A handle that lets others write, rename and delete the file. Those that Python opens forbid the last two."""
    handle: int = kernel32.CreateFileW(
        _checked(location), access, _SHARE_READ_WRITE_DELETE, None, _OPEN_EXISTING, flags, None
    )
    if handle == _INVALID_HANDLE:
        raise last_error()
    return handle


def open_folder(location: str | os.PathLike[str], access: int, flags: int = 0) -> int:
    return open_handle(location, access, flags | _FOLDERS_TOO)


def open_to_read(location: str | os.PathLike[str]) -> int:
    """A descriptor for reading bytes."""
    handle = open_handle(location, _GENERIC_READ)
    try:
        return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)
    except OSError:
        kernel32.CloseHandle(handle)
        raise


def change_time_ns(file: str | os.PathLike[str] | int) -> int:
    """When the content or the status of a path or a descriptor last changed; 0 if the disk does not record that."""
    if isinstance(file, int):
        return _change_time_ns(msvcrt.get_osfhandle(file))
    handle = open_folder(file, _READ_ATTRIBUTES, _LINK_ITSELF)
    try:
        return _change_time_ns(handle)
    finally:
        kernel32.CloseHandle(handle)


def listed_name(location: str) -> str:
    """The name under which its folder lists a path that exists: the long one, in its own case."""
    found = wintypes.WIN32_FIND_DATAW()
    if (handle := kernel32.FindFirstFileW(_checked(location), ctypes.byref(found))) == _INVALID_HANDLE:
        raise last_error()
    kernel32.FindClose(handle)
    return str(found.cFileName)


def _change_time_ns(handle: int) -> int:
    info = _BasicInfo()
    if not kernel32.GetFileInformationByHandleEx(handle, _BASIC_INFO, ctypes.byref(info), ctypes.sizeof(info)):
        raise last_error()
    return max(0, int(info.changed) - _TICKS_UNTIL_1970) * _TICK_NS


def _checked(location: str | os.PathLike[str]) -> str:
    if "\0" in (text := os.fspath(location)):
        raise ValueError("embedded null character")
    return text
