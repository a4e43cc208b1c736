"""Every use with its role, in the languages beside Python, JavaScript and Go."""

import pytest

from call_graph import graph_of
from extract.outlines import MARKER, unmarked
from graph.reference_samples import PROJECTS


def definition_of(graph, paths, wanted):
    """The first definition that `FILE:NAME#KIND` fits, where the file and the kind may be left out."""
    (home, _, name), kind = wanted.partition("#")[0].rpartition(":"), wanted.partition("#")[2]
    named = (each for path in ([home] if home else paths) for each in graph.files.at(path).by_name.get(name, ()))
    return next(each for each in named if kind in ("", each.kind))


@pytest.mark.parametrize("language", PROJECTS)
def test_the_uses_of_a_definition_are_just_those_marked(tmp_path, language):
    files = PROJECTS[language]
    graph = graph_of(tmp_path, {path: unmarked(text) for path, text in files.items()})
    marked = [
        (path, number, *mark.split())
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        for mark in line.split(MARKER)[1:]
    ]
    found = [
        (site.file.path, site.line, site.role if site.is_confident else f"?{site.role}", wanted)
        for wanted in {each[-1] for each in marked}
        for site in graph.references(definition_of(graph, files, wanted))
    ]
    assert marked and sorted(found) == sorted(marked)
