"""An index built in the test's own process, for tests of what lies below the daemon."""

import functools

import numpy as np

from dowse.core.settings import Embedding
from dowse.extract.builder import index_text
from dowse.extract.passages import passage_at
from dowse.index.segment import Segment
from dowse.index.snapshot import Snapshot
from dowse.index.vectors import Vectors
from dowse.sources.reading import admit_text


@functools.cache
def model():
    from dowse.vectors.files import locate
    from dowse.vectors.model import Model

    return Model(locate(Embedding(), lambda *_: None))


def segment_of(path, text, embed=False):
    segment = Segment.from_bytes(index_text(path, admit_text(path, text)))
    if embed and len(rows := np.flatnonzero(segment.vector_keys)):
        segment.vectors = Vectors.empty(model().fingerprint, len(segment.vector_keys), model().width)
        segment.vectors.fill(rows, model().embed([passage_at(segment, row, text) for row in rows]))
    return segment


def snapshot_of(files, embed=False):
    return Snapshot(None, ()).overlaid({segment_of(path, text, embed): text for path, text in files.items()})
