import json

import pytest

from dowse.extract.builder import index_text
from dowse.index.segment import Segment
from dowse.index.snapshot import Snapshot
from dowse.query.reader import Reader
from dowse.query.search.ranking import ScoredChunk
from dowse.query.search.symbols import Symbol
from dowse.sources.notebooks import BROKEN
from dowse.sources.reading import admit_text, read_source, read_text
from indexing import shown

CODE = "%%time\n!pip install a\nfiles = !ls (\n\ndef pay(n):\r\n    %time go(\n    return n\n"
CELLS = [
    {"cell_type": "markdown", "source": ["# Fees\n", "Late \u2029\ud800"], "attachments": {"a": "hidden"}},
    {"cell_type": "code", "source": []},
    {"cell_type": "code", "source": CODE, "outputs": [{"text": "hidden"}], "metadata": {"a": "hidden"}},
    {"cell_type": "raw", "source": "notes"},
    {"cell_type": "code", "source": f"token = 'ghp_{'a1B2c3D4e5F6' * 3}'"},
]
NOTEBOOK = json.dumps({"cells": CELLS, "metadata": {"title": "hidden"}})


def indexed(root, parse):
    source = admit_text("a.ipynb", NOTEBOOK)
    segment = Segment.from_bytes(index_text("a.ipynb", source, parse))
    return segment, Reader(Snapshot(root, (), {segment: source.text}))


def test_a_file_and_a_buffer_give_the_same_sources_and_nothing_else(tmp_path):
    (tmp_path / "a.ipynb").write_bytes(NOTEBOOK.encode())
    source = read_source(tmp_path, "a.ipynb")
    assert source[:2] == read_text(tmp_path, "a.ipynb")[:2] == admit_text("a.ipynb", NOTEBOOK)[:2]
    assert "hidden" not in source.text


@pytest.mark.parametrize(("parse", "code"), [(True, [(3, 1, 3), (3, 5, 7)]), (False, [(3, 1, 7)])])
def test_lines_count_within_a_cell(tmp_path, parse, code):
    segment, reader = indexed(tmp_path, parse)
    hits = shown(reader.hits([ScoredChunk(segment, chunk, 1) for chunk in range(len(segment.chunks))]))
    places = [(hit["cell"], hit["start_line"], hit["end_line"]) for hit in hits]
    assert places == [(1, 1, 2), *code, (4, 1, 1), (5, 1, 1)]
    assert [hit["language"] for hit in hits[:2]] == ["markdown", "python"]
    assert hits[1]["snippet"].startswith("%%time\n!pip")
    assert hits[-1]["masked"] == 1 and "MASKED" in hits[-1]["snippet"]


def test_magics_do_not_spoil_a_definition(tmp_path):
    segment, reader = indexed(tmp_path, True)
    (hit,) = shown(reader.symbols([Symbol(segment, segment.names.index("pay"))]))
    assert (hit["cell"], hit["name_line"], hit["end_line"]) == (3, 5, 7)
    assert hit["snippet"] == "def pay(n):\n    %time go(\n    return n"


@pytest.mark.parametrize(
    "text",
    ["", "{", "[]", '{"cells": {}}', '{"cells": [1]}', '{"cells": [{"cell_type": "code", "source": [1]}]}', "[" * 9999],
    ids=range(7),
)
def test_a_broken_notebook_gets_a_reason(text):
    assert admit_text("a.ipynb", text).reason == BROKEN
