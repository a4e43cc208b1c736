"""A segment's occurrences: each file's encoded facts, unresolved, so that an edit invalidates only its own file."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from dowse.index import container

# Raise it when the same file would give other facts: the stored ones are then read again.
_VERSION = 3
_HASH_BYTES = 4

# One file's facts as they are stored: the hashes of the names that occur in it, then the compressed record.
Packed = bytes | memoryview
# Stands for a file that could not be parsed. It is never saved.
FAILED = b""


def name_hash(name: str) -> bytes:
    return zlib.crc32(name.encode(errors="replace")).to_bytes(_HASH_BYTES)


def pack(names: Iterable[str], record: bytes) -> bytes:
    hashes = b"".join(sorted(set(map(name_hash, names))))
    return len(hashes).to_bytes(_HASH_BYTES) + hashes + zlib.compress(record, 1)


def may_hold(packed: Packed, name: str) -> bool:
    """Whether a name occurs in a file, told without unpacking it. It is seldom wrong, and never when it says no."""
    return name_hash(name) in bytes(packed[_HASH_BYTES : _record_start(packed)])


def unpack(packed: Packed) -> bytes:
    return zlib.decompress(packed[_record_start(packed) :])


def _record_start(packed: Packed) -> int:
    return _HASH_BYTES + int.from_bytes(packed[:_HASH_BYTES])


@dataclass(frozen=True, eq=False)
class Occurrences:
    """A side table, with None for each file that has not been read yet."""

    files: tuple[Packed | None, ...]
    is_saved: bool = False

    def with_files(self, by_number: Mapping[int, Packed | None]) -> "Occurrences":
        files = list(self.files)
        for number, packed in by_number.items():
            # A copy, so that the file of another segment's table can be let go.
            files[number] = None if packed is None else bytes(packed)
        return Occurrences(tuple(files))

    @classmethod
    def load(cls, file: Path) -> "Occurrences":
        arrays = container.load(file, _VERSION)
        data, ends = arrays["data"].data, arrays["ends"].view(np.int64).tolist()
        return cls(tuple(data[start:end] or None for start, end in pairwise([0, *ends])), is_saved=True)

    def to_bytes(self) -> bytes:
        parts = [packed or b"" for packed in self.files]
        arrays: dict[str, container.Array] = {
            "ends": np.fromiter(accumulate(map(len, parts)), np.int64),
            "data": np.frombuffer(b"".join(parts), np.uint8),
        }
        return container.pack(arrays, _VERSION)
