"""A segment's vectors, as bytes that can be scanned quickly. They are a cache of what the vector store holds."""

from pathlib import Path

import numpy as np
import simsimd

from dowse.index import container
from dowse.index.container import Array

_VERSION = 1


def quantise(vectors: Array) -> tuple[Array, Array]:
    """Each row as bytes, and the scale that gives it unit length."""
    codes = np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))).astype(np.int8)
    return codes, 1 / np.linalg.norm(codes.astype(np.float32), axis=1)


class Vectors:
    def __init__(self, fingerprint: str, codes: Array, scales: Array) -> None:
        self.fingerprint = fingerprint
        self.codes = codes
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
        return cls(fingerprint, np.zeros((rows, width), np.int8), np.zeros(rows, np.float32))

    @classmethod
    def load(cls, file: Path) -> "Vectors":
        arrays = container.load(file, _VERSION)
        scales = arrays["scales"].view(np.float32)
        fingerprint = container.unpack_texts(arrays["fingerprint"])[0]
        return cls(fingerprint, arrays["codes"].view(np.int8).reshape(len(scales), -1), scales)

    def to_bytes(self) -> bytes:
        arrays = {"fingerprint": container.pack_texts([self.fingerprint]), "scales": self.scales, "codes": self.codes}
        return container.pack(arrays, _VERSION)

    def fill(self, rows: Array, vectors: Array) -> None:
        self._put(rows, *quantise(vectors))

    def copy_rows(self, rows: Array, source: "Vectors", source_rows: Array) -> None:
        present = source.scales[source_rows] > 0
        self._put(rows[present], source.codes[source_rows[present]], source.scales[source_rows[present]])

    def _put(self, rows: Array, codes: Array, scales: Array) -> None:
        if self.is_saved:
            self.codes, self.scales, self.is_saved = self.codes.copy(), self.scales.copy(), False
        # Scales go last, so that a query never takes a half-written row for a vector.
        self.codes[rows] = codes
        self.scales[rows] = scales
        self.revision += 1

    def vector(self, row: int) -> Array | None:
        return self.codes[row] * self.scales[row] if self.scales[row] else None

    def similarities(self, vector: Array) -> Array:
        """The cosine of each row with a vector, and exactly 0 for a row that has none."""
        codes, scale = quantise(vector[None])
        scales = self.scales * scale
        return np.asarray(np.asarray(simsimd.cdist(codes, self.codes, metric="dot", out_dtype="float32"))[0] * scales)
