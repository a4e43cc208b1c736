"""The chunks that hold most of a literal's words, found by the postings alone."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from dowse.core.words import split_words
from dowse.index import postings
from dowse.index.container import Array
from dowse.index.roles import Role
from dowse.index.segment import IndexedFile, Segment
from dowse.index.snapshot import Snapshot
from dowse.index.terms import word_term
from dowse.query.search.weighting import TermWeights
from dowse.sources.scope import Scope

_MOST_WORDS = 48
_MOST_IN_A_SEGMENT = 2_000
_MOST_CHARACTERS = 50_000
# A rare word counts for at most two common ones, since it may be a value that filled a hole.
_HIGHEST_IDF = 8.0


class Tier(IntEnum):
    """How much it means that a file holds a literal."""

    # Source and page templates.
    CODE = 0
    TRANSLATION = 1
    # Tests, examples and data, which more often quote a literal than give rise to it.
    OTHER = 2
    PROSE = 3


class Candidate(NamedTuple):
    """A chunk whose text is worth a look."""

    segment: Segment
    chunk: int

    @property
    def place(self) -> IndexedFile:
        return IndexedFile(self.segment, int(self.segment.chunk_files[self.chunk]))

    @property
    def span(self) -> tuple[int, int]:
        row = self.segment.chunks[self.chunk]
        return int(row["start"]), min(int(row["end"]), int(row["start"]) + _MOST_CHARACTERS)


class Candidates:
    """The chunks that hold at least `fewest` of a text's words: those with more first, then code, then the shorter."""

    def __init__(self, snapshot: Snapshot, scope: Scope, text: str, fewest: int) -> None:
        words = list(dict.fromkeys(split_words(text)))
        terms = list(dict.fromkeys(map(word_term, words[:_MOST_WORDS])))
        # Some words share a term, and some are past the limit.
        fewest = max(1, fewest - (len(words) - len(terms)))
        weights = TermWeights(snapshot, terms, [])
        gains = 1 + np.minimum(weights.in_chunks / _HIGHEST_IDF, 1)
        self._segments: list[Segment] = []
        columns = [np.zeros((6, 0))]
        for view in snapshot.views:
            segment = view.segment
            rows = _holding_enough(segment, weights.bounds, fewest)
            rows = rows[view.files_in(scope)[segment.chunk_files[rows]]]
            if len(rows):
                cover = gains @ postings.holds(segment.fields["chunk_words"], weights.bounds, rows)
                tiers, number = _tiers(segment, segment.chunk_files[rows]), np.full(len(rows), len(self._segments))
                is_text = ~segment.code_files[segment.chunk_files[rows]]
                columns.append(np.array([segment.chunk_lengths[rows], is_text, -cover, tiers, number, rows]))
                self._segments.append(segment)
        table = np.concatenate(columns, axis=1)
        self._table = table[3:, np.lexsort(table[:3])].astype(np.int64)

    def best(self, tier: Tier, count: int) -> Iterator[Candidate]:
        for number, row in self._table[1:, self._table[0] == tier][:, :count].T.tolist():
            yield Candidate(self._segments[number], row)


def _holding_enough(segment: Segment, bounds: Array, fewest: int) -> Array:
    matches = postings.find(segment.fields["chunk_words"], bounds)
    if np.count_nonzero(matches.per_term) < fewest:
        return matches.rows[:0]
    counts = np.bincount(matches.rows)
    rows = np.flatnonzero(counts >= fewest)
    if len(rows) > _MOST_IN_A_SEGMENT:
        rows = rows[np.argpartition(-counts[rows], _MOST_IN_A_SEGMENT)[:_MOST_IN_A_SEGMENT]]
    return rows


def _tiers(segment: Segment, files: Array) -> Array:
    roles = segment.files["role"][files]
    tiers = np.full(len(files), Tier.OTHER)
    tiers[(roles == Role.SOURCE) | (roles == Role.HEADER) | segment.page_templates[files]] = Tier.CODE
    tiers[roles == Role.PROSE] = Tier.PROSE
    tiers[segment.translations[files]] = Tier.TRANSLATION
    return tiers
