"""Finding definitions by exact, qualified or approximate name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

from dowse.api.results import Location
from dowse.extract.records import KINDS, MEMBER_KINDS
from dowse.index import postings
from dowse.index.container import Array
from dowse.index.roles import Role
from dowse.index.segment import IndexedFile, Segment
from dowse.index.snapshot import Snapshot
from dowse.index.terms import name_term
from dowse.query.search.query import dotted
from dowse.sources.scope import Scope

_SHORTEST_MISSPELLING = 4
_LONGEST_NAME = 200


class Symbol(NamedTuple):
    segment: Segment
    row: int
    score: float = 1.0

    @property
    def name(self) -> str:
        return self.segment.names[self.row]

    @property
    def kind(self) -> str:
        return KINDS[int(self.segment.definitions["kind"][self.row])]

    @property
    def place(self) -> IndexedFile:
        return IndexedFile(self.segment, int(self.segment.definition_files[self.row]))


def named(snapshot: Snapshot, scope: Scope, name: str) -> Iterator[Symbol]:
    """Every definition whose last part is that of `name`, in any case."""
    bounds, short = postings.bounds(np.array([name_term(name)])), name.rpartition(".")[2].lower()
    for view in snapshot.views:
        segment = view.segment
        rows = postings.find(segment.fields["exact_name"], bounds).rows
        for row in rows[view.files_in(scope)[segment.definition_files[rows]]].tolist():
            if segment.names[row].rpartition(".")[2].lower() == short:
                yield Symbol(segment, row)


def _closeness(names: list[str], wanted: str) -> Array:
    """Over 0 for a name that holds the wanted letters in order, or is a slip or two away from them."""
    shared = process.cdist([wanted], names, scorer=LCSseq.similarity, dtype=np.int32)[0]
    closeness = np.zeros(len(names))
    slips = (len(wanted) >= _SHORTEST_MISSPELLING) + (len(wanted) >= 3 * _SHORTEST_MISSPELLING)
    for row in np.flatnonzero(shared >= len(wanted) - slips).tolist():
        name = names[row]
        if shared[row] == len(wanted):
            closeness[row] = (
                0.2 + 0.3 * len(wanted) / len(name) + 0.2 * (wanted in name) + 0.1 * name.startswith(wanted)
            )
        elif abs(len(name) - len(wanted)) <= slips and OSA.distance(name, wanted) <= slips:
            closeness[row] = 0.55
    return closeness


def _approximate(snapshot: Snapshot, scope: Scope, short: str, limit: int) -> Iterator[Symbol]:
    for view in snapshot.views:
        segment = view.segment
        if len(segment.definitions):
            names, numbers = segment.distinct_names
            closeness = _closeness(names, short)[numbers] * view.files_in(scope)[segment.definition_files]
            rows = np.flatnonzero(closeness)
            for row in rows[np.argsort(-closeness[rows], kind="stable")[: 10 * limit]].tolist():
                yield Symbol(segment, row, float(closeness[row]))


def _fit(symbol: Symbol, name: str) -> float:
    """A score, lowered for a qualifier that does not fit, other case, a mere member, or being outside the source."""
    defined, score = f".{symbol.name}", symbol.score
    owner = name.rpartition(".")[0].lower().rpartition(".")[2]
    if owner and owner not in defined.lower().rpartition(".")[0]:
        score *= 0.9 if owner in symbol.place.path.lower() else 0.6
    score *= 1 if defined == f".{name}" else 0.98 if defined.endswith(f".{name}") else 0.93
    score *= 0.95 if symbol.kind in MEMBER_KINDS else 1
    segment, file = symbol.place
    return score * (1 if segment.files["role"][file] == Role.SOURCE else 0.96)


def is_approximate(found: Location, name: str) -> bool:
    """Whether a definition is spelt otherwise than `name`, or lacks its qualifier in both its own name and its path."""
    *owners, short = dotted(name).split(".")
    *own_owners, own_short = (found.symbol or "").split(".")
    around = {part.lower() for part in (*own_owners, *re.split(r"[/.]", found.path))}
    return own_short != short or any(owner.lower() not in around for owner in owners[-1:] if owner)


def find_symbols(snapshot: Snapshot, scope: Scope, name: str, limit: int) -> list[Symbol]:
    name = dotted(name)
    found = {symbol[:2]: symbol for symbol in named(snapshot, scope, name)}
    if len(found) < limit and 0 < len(short := name.rpartition(".")[2].lower()) <= _LONGEST_NAME:
        found = {symbol[:2]: symbol for symbol in _approximate(snapshot, scope, short, limit)} | found
    fitted = [symbol._replace(score=_fit(symbol, name)) for symbol in found.values()]
    return sorted(fitted, key=lambda symbol: (-symbol.score, symbol.place.path, symbol.row))[:limit]
