"""How much the words of tests resemble those of changed definitions, by BM25."""

from collections.abc import Iterator

import numpy as np

from dowse.extract.passages import stem_of
from dowse.index import postings
from dowse.index.container import Array
from dowse.index.roles import Role
from dowse.index.segment import IndexedFile, Segment
from dowse.index.terms import part_terms, text_terms
from dowse.query.graph.cases import Case, Suites
from dowse.query.graph.files import Definition, File, Files
from dowse.query.reader import Reader
from dowse.query.search.weighting import TermWeights, bm25

_MOST_DEFINITIONS = 20
_MOST_CHARACTERS = 4_000
_MOST_CHUNKS = 30
# A word of the definition's name or its file's counts as this many of its body's.
_NAME_WEIGHT = 3
# The IDF of a word that one chunk in twenty has.
_TELLING_IDF = 3.0


def _terms(text: str) -> set[int]:
    return set(np.frombuffer(text_terms(text.encode()), np.uint64).tolist())


class SharedWords:
    """A score from 0 to 1 for each chunk of a test file: its best against any of the definitions."""

    def __init__(self, files: Files, reader: Reader, definitions: list[Definition]) -> None:
        self._files, self._reader = files, reader
        self._families = {each.file.dialect.family for each in definitions}
        self._scores = {view.segment: np.zeros(len(view.segment.chunks)) for view in reader.snapshot.views}
        self._telling: dict[int, float] = {}
        self._names: list[set[int]] = []
        for definition in definitions[:_MOST_DEFINITIONS]:
            files.check()
            self._add(definition)

    def _add(self, definition: Definition) -> None:
        file, snapshot = definition.file, self._reader.snapshot
        lines = (self._reader.text(file.place) or "").split("\n")[definition.start_line - 1 : definition.end_line]
        named = _terms(f"{definition.name} {stem_of(file.path)}")
        terms = sorted(named | _terms("\n".join(lines)[:_MOST_CHARACTERS]))
        known = TermWeights(snapshot, terms, [])
        weights = known.in_chunks * np.where([each in named for each in terms], _NAME_WEIGHT, 1)
        rare = zip(terms, weights.tolist(), known.in_chunks >= _TELLING_IDF, strict=True)
        self._telling |= {term: weight for term, weight, is_telling in rare if is_telling}
        self._names.append(set(np.frombuffer(part_terms(definition.short), np.uint64).tolist()))
        scores: dict[Segment, Array] = {}
        for view in snapshot.views:
            segment = view.segment
            matches = postings.find(segment.fields["chunk_words"], known.bounds)
            is_test = (view.live & segment.code_files & (segment.files["role"] == Role.TEST))[segment.chunk_files]
            scores[segment] = bm25(matches, weights, segment.chunk_lengths, known.chunk_length) * is_test
        best = max((each.max(initial=0) for each in scores.values()), default=0) or 1
        for segment, each in scores.items():
            np.maximum(self._scores[segment], each / best, out=self._scores[segment])

    def score(self, file: File, line: int) -> float:
        segment, number = file.place
        chunk = segment.chunk_at(number, line)
        return 0 if chunk is None or segment not in self._scores else float(self._scores[segment][chunk])

    def best_cases(self, suites: Suites) -> Iterator[tuple[File, Case, float]]:
        """One case from each of the best chunks, best first, if it shares a rare word or a whole name."""
        chunks = [
            (float(scores[chunk]), segment, chunk)
            for segment, scores in self._scores.items()
            for chunk in np.argsort(-scores, kind="stable")[:_MOST_CHUNKS].tolist()
            if scores[chunk] > 0
        ]
        for score, segment, chunk in sorted(chunks, key=lambda each: -each[0])[:_MOST_CHUNKS]:
            file = self._files.of(IndexedFile(segment, int(segment.chunk_files[chunk])))
            if file.dialect.family not in self._families:
                continue
            first, last = segment.chunks[["start_line", "end_line"]][chunk].item()
            lines = (self._reader.text(file.place) or "").split("\n")
            shares = {
                case: self._share("\n".join([case.name or "", *lines[case.start_line - 1 : case.end_line]]))
                for case in suites[file].cases
                if case.start_line <= last and first <= case.end_line
            }
            if any(shares.values()):
                yield file, max(shares, key=shares.__getitem__), score

    def _share(self, text: str) -> float:
        terms = _terms(text)
        has_name = any(name and name <= terms for name in self._names)
        return has_name + sum(self._telling[each] for each in terms & self._telling.keys())
