"""What a screen of each size shows: the best first, whole words, and a count of what is left out."""

import io
import re
from argparse import Namespace

import pytest
from rich.cells import cell_len

from cli.replies import hit, index_status
from dowse.api.replies import ReferencesReply, RelatedReply, Reply, TraceReply
from dowse.api.results import CallHit, FrameHit, RelatedHit
from dowse.cli.hits import render_hits
from dowse.cli.output import Output, Span
from dowse.cli.requests import present
from dowse.cli.terminal import Terminal
from dowse.cli.trees import render_tree
from dowse.cli.uses import render_impact, render_references

NOTE = "Some code is ranked by keywords alone, because the vectors of this workspace are not all there yet."
CODE = "def deliver(van):\n" + "    van.drive(far, away)  # 配達 する\n" * 25 + "    van.refuel(diesel)"


def reply(shape, results, **changes):
    return shape(index=index_status(), results=results, notes=[NOTE], **changes)


def site(number, **changes):
    target = {"name": "f", "target": "f", "target_path": "a.py", "target_line": 1, "role": "call", "column": 0}
    doubt = {"resolution": "likely", "confidence": 0.8, "reasons": ["the receiver's name"], "symbol_line": 1}
    return hit(CallHit, start_line=number + 1, snippet="f(far, away)", id=number, **target | doubt | changes)


def related(relation, number, **changes):
    place = {"path": f"倉庫 two/{relation}.py", "symbol": f"Van.配達_{number}", "call_line": number + 1}
    return hit(RelatedHit, relation=relation, via="Van.deliver", resolution="exact", **place | changes)


SEARCH = reply(Reply, [hit(path=f"m{n}.py", symbol=f"f{n}", snippet=CODE) for n in range(10)])
IMPACT = reply(RelatedReply, [related(relation, n) for relation in ("changed", "caller", "test") for n in range(1, 21)])
FRAMES = [hit(FrameHit, start_line=9, snippet=CODE, snippet_line=1, symbol_line=1, frame_name="f", trace=1)] * 40
ANSWERS = {
    "search": (SEARCH, render_hits),
    "debug": (reply(Reply, FRAMES), render_hits),
    "impact": (IMPACT, render_impact),
    "callers": (reply(TraceReply, [*map(site, range(40))], subject=hit(), direction="callers"), render_tree),
    "refs": (
        reply(ReferencesReply, [*map(site, range(40))], subject=hit(), total=40),
        lambda out, answer, **options: render_references(out, answer, 0, **options),
    ),
}


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def show(monkeypatch):
    def show(answer, render, width=80, height=24, **options):
        for name, value in {"COLUMNS": width, "LINES": height, "TERM": "xterm", "NO_COLOR": 1}.items():
            monkeypatch.setenv(name, str(value))
        with monkeypatch.context() as streams:
            streams.setattr("sys.stdout", screen := Screen())
            streams.setattr("sys.stderr", screen)
            present(Namespace(json=False), answer, lambda out, it: render(out, it, **options))
        return screen.getvalue()

    return show


@pytest.mark.parametrize("command", ANSWERS)
@pytest.mark.parametrize(("width", "height"), [(80, 24), (50, 20), (120, 40)])
def test_an_answer_fills_the_screen_with_its_notes_and_the_prompt(show, command, width, height):
    shown = show(*ANSWERS[command], width, height)
    assert height - 6 <= len(shown.splitlines()) <= height - 3
    assert max(map(cell_len, shown.splitlines())) <= width
    assert "with --full" in " ".join(shown.split()) and NOTE in " ".join(shown.split())


def test_the_best_hit_shows_its_best_lines_and_the_rest_are_named_and_counted(show):
    rows = show(SEARCH, render_hits, query="refuel with diesel").splitlines()
    assert [row.split()[1] for row in rows if re.search(r"m\d\.py:1", row)] == [f"f{n}" for n in range(10)]
    assert rows[5] == "  27  van.refuel(diesel)"
    assert f"... {270 - sum(bool(re.match(' +[0-9]', row)) for row in rows)} more lines with --full" in rows


def test_hits_that_were_asked_for_by_number_are_all_named(show):
    assert "more results" in show(SEARCH, render_hits, height=12)
    assert "m9.py" in show(SEARCH, render_hits, height=12, each=True)


def test_a_short_impact_keeps_each_list_and_what_is_left_behind(show):
    answer = reply(RelatedReply, [*IMPACT.results, related("caller", 99, left_behind=True)])
    shown = show(answer, render_impact, width=100)
    assert re.search(r"Callers \(21\), 5 shown\n.*caller.py:100 .* left behind", shown)
    assert "Tests (20) in 1 file, 5 shown" in shown and "46 more results" in shown


@pytest.mark.parametrize("command", ["impact", "callers", "refs"])
@pytest.mark.parametrize("width", [20, 33, 47, 61, 80])
def test_wrapping_keeps_every_word_and_place_whole(show, command, width):
    answer, render = ANSWERS[command]
    render(Output(pipe := io.StringIO()), answer)
    shown = show(answer, render, width, full=True)
    assert shown.replace("│", "").split() == f"{pipe.getvalue()} note: {NOTE}".split()
    assert shown.count("倉庫 two") == pipe.getvalue().count("倉庫 two")
    # Only a place that is wider than the screen is left for the terminal to fold.
    assert all(re.fullmatch(r"\S+ two\S+", row) for row in shown.splitlines() if cell_len(row) > width)


def test_japanese_wraps_between_its_characters(show):
    sentence = "荷物の重さと距離から配達の料金を計算して、その結果を丸めてから返します。"
    shown = show(reply(Reply, [hit(snippet=f"# {sentence}")]), render_hits, width=30, full=True)
    assert max(map(cell_len, shown.splitlines())) <= 30 and sentence in "".join(shown.split())


def test_wide_characters_are_aligned_by_their_cells(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "80")
    Terminal(screen := Screen()).table([["配達", Span("a")], ["van", "b"]])
    assert screen.getvalue() == "配達  a\nvan   b\n"
