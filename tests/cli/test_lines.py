"""`--format lines`, as editors and fzf read it."""

import io
import re
from argparse import Namespace

import pytest

from cli.replies import hit, index_status
from dowse.api.replies import Reply
from dowse.cli.hits import hit_places
from dowse.cli.lines import Place, or_lines
from dowse.cli.output import Output


@pytest.mark.parametrize("command", ["search", "symbol", "refs", "callers", "impact", "context"])
def test_each_line_opens_the_code_that_it_shows(dowse, project, command):
    lines = dowse.run(command, "overdue_fee", "--format", "lines", cwd=project).stdout.splitlines()
    assert lines
    for line in lines:
        path, number, code = re.fullmatch(r"(.+?):(\d+):\d+: (?:\[.*?\] ?)?(.*)", line).groups()
        if "<U+" not in line and "[masked]" not in line:
            assert (project / path).read_text(encoding="utf-8").split("\n")[int(number) - 1].strip() == code


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"snippet": '\t"é" + f(\x1b)'}, 'a.py:1:9: "é" + f(<U+001B>)'),
        ({"snippet": "x = 1; f()", "source": "buffer"}, "a.py:1:8: [unsaved] x = 1; f()"),
        ({"snippet": "x = 1; f()", "cell": 3}, "a.py:1:1: [cell 3, line 1] x = 1; f()"),
        ({"snippet": "MASKED f()", "masked": 1}, "a.py:1:8: [masked] MASKED f()"),
    ],
)
def test_a_column_counts_bytes_and_what_the_file_does_not_hold_is_marked(tmp_path, monkeypatch, changes, expected):
    monkeypatch.chdir(tmp_path)
    reply = Reply(index=index_status(root=str(tmp_path.resolve())), results=[hit(**changes)])
    render = or_lines(Namespace(format="lines"), None, lambda it: [Place(it.results[0], 1, 7)])
    render(Output(stream := io.StringIO()), reply)
    assert stream.getvalue() == f"{expected}\n"


def test_a_hit_of_blank_lines_still_has_a_place():
    reply = Reply(index=index_status(), results=[hit(snippet="\n", start_line=20)])
    assert [place.line for place in hit_places(reply)] == [20]
