"""The file form of segments and their vectors: named arrays behind a version and a checksum, read in place."""

import mmap
import struct
import sys
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import xxhash
from numpy.typing import NDArray

from dowse.core import sharing
from dowse.core.errors import raise_if_passing

Array = NDArray[Any]

_HEADER = struct.Struct("<4sIQQ")  # Magic, version, checksum of all that follows, length of the table of contents.
_MAGIC = b"DWSE"
_ALIGNMENT = 64


class DamagedError(Exception):
    """The data is cut short, altered, or from another release."""


def pack(arrays: dict[str, Array], version: int) -> bytes:
    """Arrays lose their type and shape, which the reader restores from the version."""
    contents = msgspec.msgpack.encode({name: array.nbytes for name, array in arrays.items()})
    parts: list[Any] = [contents]
    offset = _HEADER.size + len(contents)
    for array in arrays.values():
        parts += [bytes(-offset % _ALIGNMENT), np.ascontiguousarray(array).reshape(-1).view(np.uint8)]
        offset += -offset % _ALIGNMENT + array.nbytes
    checksum = xxhash.xxh3_64()
    for part in parts:
        checksum.update(part)
    return b"".join([_HEADER.pack(_MAGIC, version, checksum.intdigest(), len(contents)), *parts])


def unpack(data: bytes | mmap.mmap, version: int) -> dict[str, Array]:
    if len(data) < _HEADER.size:
        raise DamagedError
    magic, found_version, checksum, length = _HEADER.unpack_from(data)
    body = memoryview(data)[_HEADER.size :]
    if (magic, found_version, checksum) != (_MAGIC, version, xxhash.xxh3_64_intdigest(body)):
        raise DamagedError
    arrays, offset = {}, _HEADER.size + length
    try:
        for name, size in msgspec.msgpack.decode(body[:length], type=dict[str, int]).items():
            offset += -offset % _ALIGNMENT
            arrays[name] = np.frombuffer(data, np.uint8, size, offset)
            offset += size
    except (ValueError, msgspec.DecodeError) as error:
        raise DamagedError from error
    return arrays


def load(file: Path, version: int) -> dict[str, Array]:
    try:
        if sys.platform == "win32":
            # Windows neither deletes nor replaces a mapped file, and a mapping lasts while anyone has an array of it.
            return unpack(sharing.read_whole(file), version)
        with file.open("rb") as stream:
            return unpack(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ), version)
    except (OSError, ValueError) as error:
        raise_if_passing(error)
        sharing.raise_if_held(error)
        raise DamagedError from error


def pack_texts(texts: list[str]) -> Array:
    return np.frombuffer(msgspec.msgpack.encode(texts), np.uint8)


def unpack_texts(array: Array) -> list[str]:
    return msgspec.msgpack.decode(array.data, type=list[str])
