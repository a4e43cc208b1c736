"""The first pass: score every unit and file with array work alone, and gather evidence on the few that stand out."""

from typing import NamedTuple

import numpy as np

from dowse.index import postings
from dowse.index.container import Array
from dowse.index.segment import Segment
from dowse.index.snapshot import Scope, Snapshot, View
from dowse.index.terms import name_term
from dowse.search.query import Query

_SATURATION = 1.2
_LENGTH_EFFECT = 0.75
_PHRASE_WEIGHT = 0.5
_FILES_BY_WORDS = 30
_FILES_BY_MEANING = 15
_MOST_NAMESAKES = 2_000

Columns = dict[str, Array]


class Meaning(NamedTuple):
    """A query's vector, and the model that made it."""

    fingerprint: str
    vector: Array


class Evidence(NamedTuple):
    """What is known of the shortlisted files and all their units, a column for each fact."""

    segments: list[Segment]
    files: Columns
    units: Columns
    # The share of the workspace that has vectors.
    coverage: float


def rarity(frequencies: Array, total: int) -> Array:
    return np.asarray(np.log1p((np.maximum(total - frequencies, 0) + 0.5) / (frequencies + 0.5)))


class TermWeights:
    """A query's terms against the whole snapshot, so that every segment scores on one scale."""

    def __init__(self, snapshot: Snapshot, word_terms: list[int], phrase_terms: list[int]) -> None:
        views = snapshot.views
        self.bounds = postings.bounds(np.array(word_terms + phrase_terms, np.uint64))
        self.is_word = np.arange(len(self.bounds)) < len(word_terms)
        units, self.files = sum(view.unit_count for view in views), sum(view.file_count for view in views)
        length = max(1, sum(view.length for view in views))
        self.unit_length, self.file_length = length / max(1, units), length / max(1, self.files)
        in_units = self.frequencies(views, "unit_words", self.bounds)
        emphasis = np.where(self.is_word, 1, _PHRASE_WEIGHT)
        self.in_units = rarity(in_units, units) * emphasis
        self.in_files = rarity(self.frequencies(views, "file_words", self.bounds), self.files) * emphasis
        known = self.in_units * (self.is_word & (in_units > 0))
        # Each word's part of all that the query says; a phrase counts by the same measure.
        self.shares = known / (known.sum() or 1)
        self.phrase_shares = self.in_units * ~self.is_word / (known.sum() or 1)
        self.known_words = float((in_units[self.is_word] > 0).mean()) if word_terms else 0.0

    @staticmethod
    def frequencies(views: tuple[View, ...], field: str, bounds: Array) -> Array:
        found = (postings.frequencies(view.segment.fields[field], bounds) for view in views)
        return sum(found, np.zeros(len(bounds), np.int64))


def _total(matches: postings.Matches, weights: Array, size: int) -> Array:
    return np.bincount(matches.rows, np.repeat(weights, matches.per_term), size).astype(np.float64, copy=False)


def bm25(matches: postings.Matches, weights: Array, lengths: Array, usual_length: float) -> Array:
    damping = lengths[matches.rows] * (_SATURATION * _LENGTH_EFFECT / usual_length) + _SATURATION * (1 - _LENGTH_EFFECT)
    gains = np.repeat(weights, matches.per_term) * matches.counts / (matches.counts + damping)
    return np.bincount(matches.rows, gains, len(lengths)).astype(np.float64, copy=False)


def best_per_file(segment: Segment, by_unit: Array) -> Array:
    best = np.zeros(len(segment.files))
    filled = segment.files["units"] > 0
    best[filled] = np.maximum.reduceat(by_unit, segment.unit_starts[:-1][filled])
    return best


class _Scan:
    """One segment's scores for one query."""

    def __init__(self, view: View, scope: Scope, query: Query, terms: TermWeights, meaning: Meaning | None) -> None:
        self.segment = segment = view.segment
        self._terms = terms
        self.allowed = view.files_in(scope) & (segment.files["units"] > 0)
        self._in_units, self._in_files = self._find("unit_words"), self._find("file_words")
        self._in_stems = self._find("file_stem")
        self.unit_bm25 = bm25(self._in_units, terms.in_units, segment.unit_lengths, terms.unit_length)
        self.file_bm25 = bm25(self._in_files, terms.in_files, segment.files["length"], terms.file_length)
        self.best_unit_bm25 = best_per_file(segment, self.unit_bm25)
        self.stem_cover = _total(self._in_stems, terms.shares + terms.phrase_shares, len(segment.files))
        self._definitions = _definitions_named(segment, query)
        self.defines = np.zeros(len(segment.files))
        for unit, facts in self._definitions.items():
            self.defines[segment.unit_files[unit]] += facts[0]

        vectors = meaning and segment.vectors_for(meaning.fingerprint)
        rows = len(segment.units) + len(segment.files)
        self.similarity = vectors.similarities(meaning.vector) if meaning and vectors else np.zeros(rows, np.float32)
        by_unit, by_file = self.similarity[: len(segment.units)], self.similarity[len(segment.units) :]
        self.best_similarity = np.maximum(best_per_file(segment, by_unit), by_file)

    def _find(self, field: str) -> postings.Matches:
        return postings.find(self.segment.fields[field], self._terms.bounds)

    def gather(self, files: Array, views: tuple[View, ...]) -> tuple[Columns, Columns]:
        segment, terms = self.segment, self._terms
        file_count, unit_count, rows = len(segment.files), len(segment.units), segment.files[files]
        firsts = np.cumsum(rows["units"]) - rows["units"]
        units = np.arange(rows["units"].sum()) + np.repeat(segment.unit_starts[files] - firsts, rows["units"])
        in_names, either = self._find("unit_name"), terms.shares + terms.phrase_shares
        named = np.zeros((len(units), 4))
        for unit, facts in self._definitions.items():
            if (position := units.searchsorted(unit)) < len(units) and units[position] == unit:
                named[position] = facts
        details = segment.units[units]
        return {
            "row": files,
            **{name: rows[name] for name in ("units", "length", "stem_length", "depth", "role")},
            "bm25": self.file_bm25[files],
            "cover": _total(self._in_files, terms.shares, file_count)[files],
            "names_cover": _total(self._find("file_names"), terms.shares, file_count)[files],
            "folder_cover": _total(self._find("file_folders"), terms.shares, file_count)[files],
            "stem_cover": _total(self._in_stems, terms.shares, file_count)[files],
            "stem_words": _total(self._in_stems, terms.is_word, file_count)[files],
            "stem_phrase": _total(self._in_stems, ~terms.is_word, file_count)[files],
            "mentions": terms.frequencies(views, "file_words", postings.bounds(rows["stem_term"])) / terms.files,
            "similarity": self.similarity[unit_count + files],
        }, {
            "row": units,
            **{name: details[name] for name in ("length", "name_length", "form")},
            "lines": details["end_line"] - details["start_line"] + 1,
            "bm25": self.unit_bm25[units],
            "cover": _total(self._in_units, terms.shares, unit_count)[units],
            "phrase": _total(self._in_units, terms.phrase_shares, unit_count)[units],
            "name_cover": _total(in_names, either, unit_count)[units],
            "name_words": _total(in_names, terms.is_word, unit_count)[units],
            "defines": named[:, 0],
            "defines_exactly": named[:, 1],
            "defines_word": named[:, 2],
            "defines_at_top": named[:, 3],
            "similarity": self.similarity[units],
        }


def _definitions_named(segment: Segment, query: Query) -> dict[int, list[float]]:
    """For each unit that defines a queried name: is it a name, spelt just so, a mere word, and not nested?"""
    found: dict[int, list[float]] = {}
    bounds = postings.bounds(np.array([name_term(name) for name in query.names], np.uint64))
    matches = postings.find(segment.fields["exact_name"], bounds)
    rows = matches.rows[:_MOST_NAMESAKES]
    units = segment.unit_starts[segment.definition_files[rows]] + segment.definitions["unit"][rows]
    asked = np.repeat(np.arange(len(bounds)), matches.per_term)
    names = list(query.names.items())
    for row, unit, number in zip(rows.tolist(), units.tolist(), asked.tolist(), strict=False):
        name, is_code = names[number]
        facts = found.setdefault(unit, [0.0] * 4)
        if is_code:
            defined = segment.names[row]
            is_exact = f".{defined}".endswith(f".{name}")
            facts[0] = max(facts[0], 1.0 if is_exact or "." not in name else 0.5)
            facts[1] = max(facts[1], is_exact)
            facts[3] = max(facts[3], defined == name)
        else:
            facts[2] = 1.0
    return found


def _leaders(scores: Array, count: int) -> Array:
    leaders = np.flatnonzero(scores > 0)
    return leaders[np.argpartition(-scores[leaders], count)[:count]] if len(leaders) > count else leaders


def retrieve(snapshot: Snapshot, scope: Scope, query: Query, meaning: Meaning | None, limit: int) -> Evidence | None:
    terms = TermWeights(snapshot, query.word_terms, query.phrase_terms)
    scans = [_Scan(view, scope, query, terms, meaning) for view in snapshot.views if view.unit_count]
    if not scans:
        return None

    def joined(name: str) -> Array:
        return np.concatenate([getattr(scan, name) * scan.allowed for scan in scans])

    by_words = joined("stem_cover") + np.minimum(joined("defines"), 1)
    for scores in (joined("file_bm25"), joined("best_unit_bm25")):
        by_words += scores / (scores.max() or 1)
    shortlist = np.union1d(
        _leaders(by_words, max(limit, _FILES_BY_WORDS)), _leaders(joined("best_similarity"), _FILES_BY_MEANING)
    )
    if not len(shortlist):
        return None

    gathered, segments, first = [], [], 0
    for scan in scans:
        files = shortlist[(shortlist >= first) & (shortlist < first + len(scan.allowed))] - first
        first += len(scan.allowed)
        if len(files):
            gathered.append(scan.gather(files, snapshot.views))
            segments += [scan.segment] * len(files)
    files_found, units_found = (
        {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        for parts in zip(*gathered, strict=True)
    )
    _standardise([files_found, units_found], scans)
    files_found["known_words"] = np.full(len(segments), terms.known_words)
    coverage = 1 - snapshot.count_lacking(meaning.fingerprint) / max(1, snapshot.count_embeddable()) if meaning else 0
    return Evidence(segments, files_found, units_found, coverage)


def _standardise(tables: list[Columns], scans: list[_Scan]) -> None:
    """Similarities become distances from the workspace's mean, in deviations, so that any model's range will do."""
    count = sum(np.count_nonzero(scan.similarity != 0) for scan in scans) or 1
    mean = sum(float(scan.similarity.sum()) for scan in scans) / count
    variance = sum(float(np.einsum("i,i", scan.similarity, scan.similarity)) for scan in scans) / count - mean**2
    for table in tables:
        table["cosine"], table["has_vector"] = table["similarity"], table["similarity"] != 0
        table["similarity"] = (table["similarity"] - mean) / max(variance, 1e-6) ** 0.5
