"""Code like this: the same shape whatever its names, then the same words and meaning."""

import numpy as np
from rapidfuzz.distance import Indel

from dowse.index import postings
from dowse.index.container import Array
from dowse.index.segment import IndexedFile, Segment
from dowse.index.shapes import skeleton
from dowse.index.snapshot import Snapshot
from dowse.index.terms import text_terms
from dowse.query.search.ranking import Hit
from dowse.query.search.weighting import TermWeights, bm25
from dowse.sources.scope import Scope

_CANDIDATES_PER_MEASURE = 20
_MOST_TERMS = 200
_MOST_CHARACTERS = 8_000
_SHAPE_WEIGHT = 0.6


def _text_of(segment: Segment, chunk: int, file_text: str) -> str:
    row = segment.chunks[chunk]
    return "" if row["secret"] else file_text[row["start"] : row["end"]][:_MOST_CHARACTERS]


def find_similar(snapshot: Snapshot, scope: Scope, origin: IndexedFile, chunk: int, text: str, limit: int) -> list[Hit]:
    """`text` is that of the file that holds the chunk."""
    own_text = _text_of(origin.segment, chunk, text)
    own_terms = np.unique(np.frombuffer(text_terms(own_text.encode()), np.uint64))[:_MOST_TERMS]
    terms = TermWeights(snapshot, own_terms.tolist(), [])
    own_shape = origin.segment.chunks["shape"][chunk].astype(np.int16)
    query_vector = origin.segment.vectors and origin.segment.vectors.query_vector(chunk)

    measures: list[Array] = []
    for view in snapshot.views:
        segment = view.segment
        matches = postings.find(segment.fields["chunk_words"], terms.bounds)
        words = bm25(matches, terms.in_chunks, segment.chunk_lengths, terms.chunk_length)
        outline = 1 / (1 + np.abs(segment.chunks["shape"] - own_shape).sum(axis=1))
        meaning = np.zeros(len(segment.vector_keys))
        if query_vector and (vectors := segment.vectors_for(query_vector.fingerprint)):
            rows, similarities = vectors.nearest(query_vector, view.vector_rows_in(scope))
            meaning[rows] = similarities
        allowed = view.files_in(scope)[segment.chunk_files] & ~segment.chunks["secret"]
        if segment is origin.segment:
            allowed[chunk] = False
        measures.append(np.array([outline, words, meaning[: len(words)]]) * allowed)
    scores = np.concatenate(measures, axis=1)
    count = min(max(limit, _CANDIDATES_PER_MEASURE), scores.shape[1])
    candidates = np.unique(np.argpartition(-scores, count - 1)[:, :count])
    # A text scores about half its terms' weight against itself.
    scores[1] = np.minimum(scores[1] / (0.55 * terms.in_chunks.sum() or 1), 1)

    firsts = np.cumsum([0, *(len(view.segment.chunks) for view in snapshot.views)])
    own_skeleton, texts, hits = skeleton(own_text), {origin: text}, []
    for candidate in candidates[scores[0, candidates] > 0].tolist():
        number = int(firsts.searchsorted(candidate, "right")) - 1
        hit = Hit(snapshot.views[number].segment, candidate - int(firsts[number]), 0)
        if hit.place not in texts:
            texts[hit.place] = snapshot.text(hit.place) or ""
        other_skeleton = skeleton(_text_of(hit.segment, hit.chunk, texts[hit.place]))
        shape = Indel.normalized_similarity(own_skeleton, other_skeleton) ** 4
        _, words, meaning = scores[:, candidate]
        content = (words + max(meaning, 0)) / 2 if query_vector else words
        hits.append(hit._replace(score=float(_SHAPE_WEIGHT * shape + (1 - _SHAPE_WEIGHT) * content)))
    return sorted(hits, key=lambda hit: -hit.score)[:limit]
