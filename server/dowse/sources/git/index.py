"""The entries of git's index, and the paths that it tracks."""

import hashlib
import io
import os
import struct
from array import array
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO, NamedTuple

from dulwich.bitmap import EWAHBitmap
from dulwich.index import SerializedIndexEntry, read_cache_entry, read_index_header
from dulwich.object_format import ObjectFormat, get_object_format

from dowse.sources.git.folder import GitFolder

_HEADER_BYTES = 12
# An entry begins with this many bytes of its file's status. Its blob's id, its flags and its name follow.
_STATUS_BYTES = 40


class IndexPaths(NamedTuple):
    """The sorted paths of an index, and what tells cheaply that a later index has the same."""

    paths: list[str]
    # Where the header, and each entry's flags and name, start and end; and the bytes that were there.
    spans: "array[int]"
    names: bytes


def read_entries(file: BinaryIO, object_format: ObjectFormat) -> Iterator[SerializedIndexEntry]:
    version, count = read_index_header(file)
    name = b""
    for _ in range(count):
        start = file.tell()
        if version < 4:
            entry = read_cache_entry(file, version, name, object_format)
        else:
            # Dulwich misreads the number of bytes to drop from the name before, once that is over 127.
            entry = read_cache_entry(file, 3, name, object_format)
            file.seek(start + _STATUS_BYTES + object_format.oid_length + (4 if entry.extended_flags else 2))
            entry = replace(entry, name=_next_name(file, name))
        name = entry.name
        yield entry


def read_paths(own: GitFolder, shared: GitFolder, before: IndexPaths | None) -> IndexPaths:
    """What a checkout tracks. `git status` rewrites only the files' status, and then `before` is returned unparsed."""
    if (file := own.open("index")) is None:
        return IndexPaths([], array("I"), b"")
    file.close()
    hash_name = (shared.settings((b"extensions",), b"objectformat") or [b"sha1"])[-1]
    object_format = get_object_format(hash_name.decode())
    data = _verified(own.read("index"), object_format)
    if before and before.spans and _bytes_at(data, before.spans) == before.names:
        return before
    names, spans = _names(data, object_format)
    if link := _extension(data, spans[-1], b"link"):
        # A split index lists what it adds to a shared one, and marks what it deletes from that.
        base, bitmaps = link[: object_format.oid_length], link[object_format.oid_length :]
        if any(base):
            older, _ = _names(_verified(own.read(f"sharedindex.{base.hex()}"), object_format), object_format)
            deleted = EWAHBitmap(bitmaps, len(older)).bits
            names += [name for number, name in enumerate(older) if number not in deleted]
        spans.extend((spans[-1], len(data)))
    return IndexPaths(sorted(map(os.fsdecode, filter(None, names))), spans, _bytes_at(data, spans))


def _verified(content: bytes, object_format: ObjectFormat) -> bytes:
    """An index without its checksum, which `index.skipHash` leaves as zeros."""
    data, checksum = content[: -object_format.oid_length], content[-object_format.oid_length :]
    if any(checksum) and hashlib.new(object_format.name, data, usedforsecurity=False).digest() != checksum:
        raise ValueError("wrong checksum")
    return data


def _names(data: bytes, object_format: ObjectFormat) -> tuple[list[bytes], "array[int]"]:
    file, names, spans = io.BytesIO(data), [], array("I", (0, _HEADER_BYTES))
    for entry in read_entries(file, object_format):
        names.append(entry.name)
        spans.extend((spans[-1] + _STATUS_BYTES + object_format.oid_length, file.tell()))
    return names, spans


def _bytes_at(data: bytes, spans: "array[int]") -> bytes:
    return b"".join([data[start:end] for start, end in zip(spans[::2], spans[1::2], strict=True)])


def _extension(data: bytes, at: int, wanted: bytes) -> bytes:
    """Dulwich stops at an extension whose name is in lower case."""
    while at < len(data):
        name, size = struct.unpack_from(">4sI", data, at)
        at += 8 + size
        if name == wanted:
            return data[at - size : at]
    return b""


def _next_name(file: BinaryIO, before: bytes) -> bytes:
    dropped, byte, added = -1, 0x80, bytearray()
    while byte & 0x80 and dropped <= len(before):
        (byte,) = file.read(1)
        dropped = (dropped + 1) << 7 | byte & 0x7F
    while byte := file.read(1)[0]:
        added.append(byte)
    return before[: len(before) - dropped] + added
