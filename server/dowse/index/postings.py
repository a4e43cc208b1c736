"""An inverted index as one sorted array. Each entry packs a term, a row and how often the term occurs there."""

from typing import NamedTuple

import numpy as np

from dowse.index.container import Array
from dowse.index.terms import TERM_BITS

_COUNT_BITS = 8
_TERM_SHIFT = 64 - TERM_BITS
_MOST_COUNTED = (1 << _COUNT_BITS) - 1
MOST_ROWS = 1 << (_TERM_SHIFT - _COUNT_BITS)


class Matches(NamedTuple):
    """Parallel arrays, but for `per_term`, which says how many of their entries belong to each term in turn."""

    rows: Array
    counts: Array
    per_term: Array


def _rows(entries: Array) -> Array:
    return (entries.view(np.int64) >> _COUNT_BITS) & (MOST_ROWS - 1)


def build(terms_by_row: list[bytes]) -> Array:
    terms = np.frombuffer(b"".join(terms_by_row), np.uint64)
    rows = np.repeat(np.arange(len(terms_by_row), dtype=np.uint64), [len(packed) // 8 for packed in terms_by_row])
    entries, counts = np.unique(terms << _TERM_SHIFT | rows << _COUNT_BITS, return_counts=True)
    return np.asarray(entries | np.minimum(counts, _MOST_COUNTED).astype(np.uint64))


def merge(parts: list[tuple[Array, Array]]) -> Array:
    """Each part comes with the new number of each of its rows, or -1 to drop it."""
    renumbered = []
    for entries, new_rows in parts:
        rows = new_rows[_rows(entries)]
        kept = rows >= 0
        without_rows = entries[kept] & ~np.uint64((MOST_ROWS - 1) << _COUNT_BITS)
        renumbered.append(without_rows | rows[kept].astype(np.uint64) << _COUNT_BITS)
    merged = np.concatenate(renumbered)
    merged.sort()
    return merged


def bounds(terms: Array) -> Array:
    """The form in which `find` and `frequencies` take terms."""
    first = np.asarray(terms, np.uint64) << _TERM_SHIFT
    return np.stack([first, first | (1 << _TERM_SHIFT) - 1], axis=1)


def frequencies(entries: Array, term_bounds: Array) -> Array:
    spans = entries.searchsorted(term_bounds)
    return np.asarray(spans[:, 1] - spans[:, 0])


def find(entries: Array, term_bounds: Array) -> Matches:
    spans = entries.searchsorted(term_bounds)
    found = np.concatenate([entries[:0], *(entries[start:end] for start, end in spans.tolist() if end > start)])
    return Matches(_rows(found), found.astype(np.uint8), spans[:, 1] - spans[:, 0])
