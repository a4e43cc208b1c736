"""An index built in the test's own process, for tests of what lies below the daemon."""

import functools

import msgspec
import numpy as np

from dowse.core.settings import Embedding
from dowse.extract.builder import index_text
from dowse.extract.passages import passage_at
from dowse.index.segment import Segment
from dowse.index.snapshot import Snapshot, View
from dowse.index.vectors import Vectors
from dowse.query.snippets import add_snippets
from dowse.sources.reading import admit_text


@functools.cache
def model():
    from dowse.vectors.files import locate
    from dowse.vectors.model import Model

    return Model(locate(Embedding(), lambda *_: None))


def segment_of(path, text):
    return Segment.from_bytes(index_text(path, admit_text(path, text)))


def view_of(path, text, embed=False):
    view = View.whole(segment := segment_of(path, text))
    if embed and len(rows := np.flatnonzero(segment.vector_keys)):
        vectors = model().embed([passage_at(segment, row, text) for row in rows])
        return view.with_vectors(segment.vector_keys[rows], Vectors.of(model().fingerprint, vectors))
    return view


def snapshot_of(files, embed=False):
    return Snapshot(None).overlaid({view_of(path, text, embed): text for path, text in files.items()})


def shown(findings, wanted=(), max_tokens=None):
    """The results as users get them."""
    add_snippets(findings, wanted, max_tokens)
    return msgspec.to_builtins([finding.result for finding in findings])
