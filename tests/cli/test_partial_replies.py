"""A reply that is cut, or comes from a partial or failed index, never reads as a sure nothing."""

from argparse import Namespace

import pytest

from cli.replies import hit, index_status
from dowse.api import operations
from dowse.api.arguments import FindReferences
from dowse.api.replies import FramesReply, ReferencesReply, RelatedReply, Reply, TraceReply
from dowse.api.results import RelatedHit
from dowse.cli import parsing
from dowse.cli.commands import graph, searching
from dowse.cli.requests import present
from dowse.cli.uses import render_impact
from dowse.core.errors import DowseError
from dowse.mcp.render import render

HEDGE = "in what was looked at"
WHOLE, FAILED = index_status(), index_status(state="indexfailed", error="the disk is full")
PARTIAL = [index_status(state="indexing", keyword="building"), index_status(pending_files=3)]
EMPTY = [
    ("search x", operations.SEARCH_CODE, Reply, {}),
    ("symbol x", operations.FIND_SYMBOL, Reply, {}),
    ("similar a.py:1", operations.FIND_SIMILAR, Reply, {}),
    ("callers x", operations.TRACE_CALLS, TraceReply, {"subject": hit(), "direction": "callers"}),
    ("callees x --format mermaid", operations.TRACE_CALLS, TraceReply, {"subject": hit(), "direction": "callees"}),
    ("path x y", operations.TRACE_CALLS, TraceReply, {"subject": hit(), "direction": "path"}),
    ("impact x", operations.ANALYZE_IMPACT, RelatedReply, {}),
    ("impact x --tests", operations.ANALYZE_IMPACT, RelatedReply, {}),
    ("context x", operations.GET_CONTEXT, RelatedReply, {}),
    (f"debug {__file__}", operations.DEBUG_CONTEXT, FramesReply, {}),
]


@pytest.mark.parametrize(("line", "operation", "shape", "fields"), EMPTY, ids=[row[0].split()[0] for row in EMPTY])
def test_only_a_whole_reply_is_a_sure_nothing(monkeypatch, capsys, line, operation, shape, fields):
    def run(reply):
        for module in (graph, searching):
            monkeypatch.setattr(module, "ask", lambda *_, **__: reply)
        return parsing.run(line.split(maxsplit=1 if line.startswith("debug") else -1))

    unsure = [shape(index=index, **fields) for index in PARTIAL]
    unsure += [shape(index=WHOLE, indexes=[WHOLE, FAILED], **fields)]
    unsure += [shape(index=WHOLE, truncated=True, **fields)] if shape is not Reply else []
    for reply in [shape(index=WHOLE, **fields), *unsure]:
        assert run(reply) == 1
        assert (HEDGE in capsys.readouterr().err) == (HEDGE in render(operation, reply, 8000)) == (reply in unsure)
    with pytest.raises(DowseError, match="the disk is full"):
        run(failed := shape(index=FAILED, **fields))
    assert HEDGE in render(operation, failed, 8000)


def test_missing_vectors_matter_only_to_a_search_by_meaning():
    reply = Reply(index=index_status(state="indexing", semantic="building"))
    assert HEDGE in render(operations.SEARCH_CODE, reply, 8000)
    assert render(operations.FIND_SYMBOL, reply, 8000).startswith("No results.\n")


@pytest.mark.parametrize("index", [WHOLE, *PARTIAL])
def test_no_references_says_what_was_not_looked_at(monkeypatch, capsys, index):
    reply = ReferencesReply(index=index, subject=hit(), notes=["Not listed: a template."])
    monkeypatch.setattr(graph, "ask", lambda *_, **__: reply)
    assert parsing.run(["refs", "x"]) == 1
    for text in (capsys.readouterr().err, render(operations.FIND_REFERENCES, reply, 8000, FindReferences(symbol="x"))):
        assert (HEDGE in text) == (index != WHOLE) and reply.notes[0] in text


def test_a_cut_impact_does_not_count_zero_callers(capsys):
    results = [hit(RelatedHit, relation="changed"), hit(RelatedHit, relation="test")]
    reply = RelatedReply(index=WHOLE, results=results, truncated=True)
    assert render(operations.ANALYZE_IMPACT, reply, 8000).splitlines()[0] == (
        f"At least 1 changed definition, no callers {HEDGE} and at least 1 test; the list is cut."
    )
    present(Namespace(json=False), reply, render_impact)
    titles = [line for line in capsys.readouterr().out.splitlines() if line[:1].isupper()]
    assert titles == ["Changed (at least 1)", f"Callers (none found {HEDGE})", "Tests (at least 1)"]


def test_a_cut_list_of_tests_leaves_the_other_counts_sure(capsys):
    results = [hit(RelatedHit, relation="changed"), hit(RelatedHit, relation="test")]
    reply = RelatedReply(index=WHOLE, results=results, truncated=True, cut=["test"])
    assert render(operations.ANALYZE_IMPACT, reply, 8000).startswith("1 changed definition, 0 callers and at least 1")
    present(Namespace(json=False), reply, render_impact)
    titles = [line for line in capsys.readouterr().out.splitlines() if line[:1].isupper()]
    assert titles == ["Changed (1)", "Callers (none found)", "Tests (at least 1)"]
