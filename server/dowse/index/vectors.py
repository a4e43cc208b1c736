"""A segment's vectors, as bytes and as bits that can be scanned quickly. They are a cache of the vector store."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import simsimd

from dowse.index import container
from dowse.index.container import Array

_VERSION = 2
# Up to this many rows are all compared in full. Of more, the signs pick this share, and at least this many.
_FEW_ROWS = 2_000
_RESCORED_SHARE = 0.02
_SAMPLE_ROWS = 500


def _quantise(vectors: Array) -> tuple[Array, Array]:
    """Each row as bytes, and the scale that gives it unit length."""
    codes = np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))).astype(np.int8)
    return codes, 1 / np.linalg.norm(codes.astype(np.float32), axis=1)


def _signs(codes: Array) -> Array:
    """A column of 64-bit words for each row, so that a scan reads each word's row in one sweep."""
    bits = np.zeros((len(codes), -(-codes.shape[1] // 64) * 64), bool)
    bits[:, : codes.shape[1]] = codes > 0
    return np.packbits(bits, axis=1).view(np.uint64).T


class QueryVector(NamedTuple):
    """A vector to compare rows with, and the model that made it."""

    fingerprint: str
    codes: Array
    scale: float

    @classmethod
    def of(cls, fingerprint: str, vector: Array) -> "QueryVector":
        codes, scales = _quantise(vector[None])
        return cls(fingerprint, codes, float(scales[0]))


class Vectors:
    def __init__(self, fingerprint: str, codes: Array, signs: Array, scales: Array) -> None:
        self.fingerprint = fingerprint
        self.codes = codes
        self.signs = signs
        # 0 for a row that has no vector yet.
        self.scales = scales
        self.width: int = codes.shape[1]
        self.is_saved = not codes.flags.writeable
        # Counts the changes, for those who cache something about the rows.
        self.revision = 0
        # Whether the store was asked for a row, and whether a thread is at work on it.
        self.looked_up = np.zeros(len(scales), bool)
        self.claimed = np.zeros(len(scales), bool)

    @classmethod
    def empty(cls, fingerprint: str, rows: int, width: int) -> "Vectors":
        signs = np.zeros((-(-width // 64), rows), np.uint64)
        return cls(fingerprint, np.zeros((rows, width), np.int8), signs, np.zeros(rows, np.float32))

    @classmethod
    def load(cls, file: Path) -> "Vectors":
        arrays = container.load(file, _VERSION)
        scales = arrays["scales"].view(np.float32)
        codes = arrays["codes"].view(np.int8).reshape(len(scales), -1)
        signs = arrays["signs"].view(np.uint64).reshape(-1, len(scales))
        return cls(container.unpack_texts(arrays["fingerprint"])[0], codes, signs, scales)

    def to_bytes(self) -> bytes:
        arrays = {"scales": self.scales, "signs": self.signs, "codes": self.codes}
        return container.pack({"fingerprint": container.pack_texts([self.fingerprint]), **arrays}, _VERSION)

    def fill(self, rows: Array, vectors: Array) -> None:
        codes, scales = _quantise(vectors)
        self._put(rows, codes, _signs(codes), scales)

    def copy_rows(self, rows: Array, source: "Vectors", source_rows: Array) -> None:
        present = source.scales[source_rows] > 0
        copied = source_rows[present]
        self._put(rows[present], source.codes[copied], source.signs[:, copied], source.scales[copied])

    def _put(self, rows: Array, codes: Array, signs: Array, scales: Array) -> None:
        if self.is_saved:
            self.codes, self.signs, self.scales = self.codes.copy(), self.signs.copy(), self.scales.copy()
            self.is_saved = False
        # Scales go last, so that a query never takes a half-written row for a vector.
        self.codes[rows], self.signs[:, rows] = codes, signs
        self.scales[rows] = scales
        self.revision += 1

    def query_vector(self, row: int) -> QueryVector | None:
        return (
            QueryVector(self.fingerprint, self.codes[row, None], float(self.scales[row])) if self.scales[row] else None
        )

    def similarities(self, query_vector: QueryVector, rows: Array) -> Array:
        """The cosine of each of these rows with the query vector, and exactly 0 for a row that has no vector."""
        scales = self.scales[rows] * query_vector.scale
        if not len(rows):
            return np.asarray(scales)
        products = simsimd.cdist(query_vector.codes, self.codes.take(rows, axis=0), metric="dot", out_dtype="float32")
        return np.asarray(np.asarray(products)[0] * scales)

    def sample(self, query_vector: QueryVector, total_rows: int) -> Array:
        """Similarities at even steps, to tell what is usual in a workspace of so many rows."""
        found = self.similarities(query_vector, np.arange(0, len(self.scales), 1 + total_rows // _SAMPLE_ROWS))
        return np.asarray(found[found != 0])

    def nearest(self, query_vector: QueryVector, allowed: Array) -> tuple[Array, Array]:
        """Some of the allowed rows, among which the most similar almost surely are, and their similarities."""
        allowed = allowed & (self.scales > 0)
        count = int(np.count_nonzero(allowed))
        wanted = max(_FEW_ROWS // 4, int(count * _RESCORED_SHARE))
        if count > _FEW_ROWS:
            agreement = self._agreement(query_vector) * allowed
            sampled = np.sort(agreement[::16])
            allowed = agreement >= max(1, sampled[-(wanted // 16)])
        rows = np.flatnonzero(allowed)
        return rows, self.similarities(query_vector, rows)

    def _agreement(self, query_vector: QueryVector) -> Array:
        """How many of the query vector's weightier half of dimensions have the same sign in each row."""
        sizes = np.abs(query_vector.codes)
        weighty = _signs(sizes > np.median(sizes))[:, 0]
        agreement = np.ones(len(self.scales), np.uint16)
        for words, opposite, mask in zip(self.signs, ~_signs(query_vector.codes)[:, 0], weighty, strict=True):
            same = words ^ opposite
            same &= mask
            agreement += np.bitwise_count(same)
        return agreement
