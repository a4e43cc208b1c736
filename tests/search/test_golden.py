"""Rankings on real code, the locked version of `requests`, so that a change to ranking shows in review.

Run with DOWSE_UPDATE_GOLDEN=1 to accept a change.
"""

import os
from importlib import metadata
from pathlib import Path

from dowse.index.merging import merged
from dowse.index.snapshot import Snapshot
from dowse.index.vectors import QueryVector
from dowse.query.search.query import read_query
from dowse.query.search.ranking import rank
from dowse.query.search.retrieval import Retrieval
from dowse.sources.scope import EVERYTHING
from indexing import model, view_of

GOLDEN = Path(__file__).with_name("golden.txt")
QUERIES = [
    "HTTPAdapter",
    "Session.send",
    "digest authentication challenge",
    "decode the response body as JSON",
    "throw an exception for an error status",
    "read the download piece by piece",
    "look up a login in the netrc file",
    "dictionary that ignores upper and lower case",
]


def test_rankings_are_the_accepted_ones():
    files = sorted(file for file in metadata.files("requests") if file.suffix == ".py")
    views = [view_of(file.name, file.read_text("utf-8"), embed=True) for file in files]
    snapshot = Snapshot(None, (merged(views),))

    def best(text, query_vector, count):
        query = read_query(text)
        for hit in rank(Retrieval(snapshot, EVERYTHING, query, 10).evidence(query_vector), query, count):
            definition = hit.segment.definition_of(hit.chunk)
            yield f"{hit.place.path} {'' if definition is None else hit.segment.names[definition]}".strip()

    lines = []
    for text in QUERIES:
        # Vectors differ a little between processors, so only the first hit by meaning is pinned.
        query_vector = QueryVector.of(model().fingerprint, model().embed_query(read_query(text).gist))
        lines += [text, *(f"  semantic  {hit}" for hit in best(text, query_vector, 1))]
        lines += [f"  keyword   {hit}" for hit in best(text, None, 3)]
    if os.environ.get("DOWSE_UPDATE_GOLDEN"):
        GOLDEN.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")
    assert lines == GOLDEN.read_text("utf-8").splitlines()
