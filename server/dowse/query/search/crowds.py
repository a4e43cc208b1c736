"""Keeping logs, translations and data from taking the whole of a search's shortlist."""

import numpy as np

from dowse.index.container import Array
from dowse.index.segment import Segment

_MOST_TRANSLATIONS = 3
_MOST_DATA = 6
_BEHIND_ALL_CODE = 1e-6


def thinned(scores: Array, segments: list[Segment]) -> Array:
    """The scores of the segments' files, with all but the best few of each of those kinds put behind the rest."""
    if not any(len(segment.data_files) for segment in segments):
        return scores
    firsts = np.cumsum([0, *(len(segment.files) for segment in segments)])
    files = np.concatenate([first + segment.data_files for first, segment in zip(firsts, segments, strict=False)])
    is_translation = np.concatenate([segment.translations[segment.data_files] for segment in segments])
    scores = scores.copy()
    for kind, most in ((files[is_translation], _MOST_TRANSLATIONS), (files[~is_translation], _MOST_DATA)):
        if len(kind) > most:
            scores[kind[np.argpartition(-scores[kind], most)[most:]]] *= _BEHIND_ALL_CODE
    return scores
