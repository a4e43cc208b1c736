"""Two linear models, which file and which unit in it, whose weights are data in `weights.json`."""

from importlib import resources
from typing import NamedTuple

import msgspec
import numpy as np

from dowse.index.container import Array
from dowse.index.segment import Place, Segment
from dowse.query.search.features import Groups, file_features, unit_features, wordiness
from dowse.query.search.query import Query
from dowse.query.search.retrieval import Columns, Evidence


class Profile(msgspec.Struct):
    units: dict[str, float]
    files: dict[str, float]


class Weights(msgspec.Struct):
    # The share of a file's probability that goes to its best unit outright. More gives variety; less gives depth.
    best_unit_share: float
    # By how much that falls as a query gets longer.
    depth_for_long_queries: float
    # By "identifier" or "words", then by "semantic" or "keyword".
    profiles: dict[str, dict[str, Profile]]


WEIGHTS = msgspec.json.decode(resources.files(__package__).joinpath("weights.json").read_bytes(), type=Weights)


class Hit(NamedTuple):
    segment: Segment
    unit: int
    score: float
    parts: dict[str, float] | None = None
    # How well the workspace answers at all. A score only says how a hit stands among the workspace's others.
    confidence: float = 1.0

    @property
    def place(self) -> Place:
        return Place(self.segment, int(self.segment.unit_files[self.unit]))


def _weigh(features: Columns, semantic: dict[str, float], keyword: dict[str, float], trust: float) -> Array:
    """One row for each feature's part of the score."""
    weights = [trust * semantic.get(name, 0) + (1 - trust) * keyword.get(name, 0) for name in features]
    return np.asarray(np.array(list(features.values()), np.float64) * np.array(weights)[:, None])


def rank(evidence: Evidence, query: Query, limit: int, explain: bool = False, weights: Weights = WEIGHTS) -> list[Hit]:
    profiles = weights.profiles["identifier" if query.is_identifier else "words"]
    semantic, keyword, trust = profiles["semantic"], profiles["keyword"], min(evidence.coverage, 1) ** 0.5
    groups = Groups(evidence.files["units"])

    by_unit = unit_features(evidence, query)
    unit_parts = _weigh(by_unit, semantic.units, keyword.units, trust)
    unit_scores = unit_parts.sum(axis=0)
    within_file = np.exp(unit_scores - groups.soft_best(unit_scores)[groups.file_of])

    by_file = file_features(evidence, query, by_unit, groups) | {"best_unit": groups.best(unit_scores)}
    file_parts = _weigh(by_file, semantic.files, keyword.files, trust)
    file_scores = file_parts.sum(axis=0)
    likelihood = np.exp(file_scores - file_scores.max())
    likelihood /= likelihood.sum()

    # Ties go to the earlier unit, so that a file has one best.
    ordered = unit_scores - 1e-9 * np.arange(len(unit_scores))
    is_best = ordered == groups.best(ordered)[groups.file_of]
    is_relevant = is_best | (evidence.units["bm25"] > 0) | evidence.units["has_vector"]
    outright = min(max(weights.best_unit_share - weights.depth_for_long_queries * wordiness(query), 0.3), 0.95)
    share = outright * is_best + (1 - outright) * within_file
    scores = likelihood[groups.file_of] * share * is_relevant

    units = evidence.units
    confidence = float(units["cover"].max() + units["cosine"].max()) ** 4
    hits = []
    leaders = np.argpartition(-scores, limit)[:limit] if len(scores) > limit else np.arange(len(scores))
    for position in sorted(leaders[scores[leaders] > 0].tolist(), key=lambda position: -scores[position]):
        file, parts = groups.file_of[position], None
        if explain:
            parts = _named("file", by_file, file_parts[:, file]) | _named("unit", by_unit, unit_parts[:, position])
        hits.append(
            Hit(evidence.segments[file], int(units["row"][position]), float(scores[position]), parts, confidence)
        )
    return hits


def _named(step: str, features: Columns, parts: Array) -> dict[str, float]:
    return {f"{step}.{name}": round(part, 3) for name, part in zip(features, parts.tolist(), strict=True) if part}
