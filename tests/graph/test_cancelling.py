"""The call graph asks often whether to stop, and gives whole answers after it has been stopped."""

from itertools import count

import pytest

from call_graph import graph_of

MANY = 300
PROJECTS = {
    "calls": {"a.py": "def target(): pass\n" + "target()\n" * MANY},
    "namesakes": {
        "a.py": "def target(): pass\ndef run(x): x.target()\n"
        + "".join(f"class C{n}:\n def target(s): pass\n" for n in range(MANY))
    },
    "heirs": {
        "a.py": "class C0:\n def __init__(s): pass\n" + "".join(f"class C{n + 1}(C0): pass\n" for n in range(MANY))
    },
    "aliases": {"a.py": "def target(): pass\n" + "".join(f"n{n} = target\n" for n in range(MANY))},
}


class Cancelled(Exception):
    pass


def cancelling_at(moment):
    checks = count()

    def check():
        if next(checks) == moment:
            raise Cancelled

    return check


def callers(graph):
    target = next(each for each in graph.files.at("a.py").definitions if each.kind != "class")
    return [(site.line, site.resolution) for site in graph.callers(target)]


@pytest.mark.parametrize("kind", PROJECTS)
def test_long_work_within_one_file_can_be_stopped(tmp_path, kind):
    with pytest.raises(Cancelled):
        callers(graph_of(tmp_path, PROJECTS[kind], cancelling_at(MANY)))


def test_listing_callees_can_be_stopped(tmp_path):
    graph = graph_of(tmp_path, PROJECTS["calls"], cancelling_at(MANY))
    with pytest.raises(Cancelled):
        graph.calls_in(graph.files.at("a.py"), 1, MANY + 1)


@pytest.mark.parametrize("moment", range(5, 30, 3))
def test_a_stop_leaves_no_half_answer_behind(tmp_path, moment):
    files = {"a.py": "class A:\n def target(s): pass\nclass B(A): pass\nb = B()\nother = b.target\nother()\n"}
    graph = graph_of(tmp_path, files, cancelling_at(moment))
    with pytest.raises(Cancelled):
        callers(graph)
    assert callers(graph) == callers(graph_of(tmp_path, files)) != []
