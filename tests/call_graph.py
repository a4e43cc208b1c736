"""Checks of call resolution on a small project that is written as one dict of files.

A comment that holds `=> TARGET` says what the first call of that name on its line must confidently reach, as
`FILE:NAME` or `NAME`; `=> ?NAME` says that the call is ambiguous, and `=> !NAME` that it reaches nothing here.
"""

import re
from dataclasses import replace

from dowse.extract.occurrences import read_facts
from dowse.query.graph.calls import CallGraph
from indexing import snapshot_of
from support import write

_EXPECTED = re.compile(r"=> ([?!]?)(?:(\S+):)?(\S+)(?: as (\S+))?$")


def _indexed(files):
    return {path: text for path, text in files.items() if not path.endswith(".json")}


def graph_of(root, files, check=lambda: None):
    snapshot = replace(snapshot_of(_indexed(files)), root=write(root, files))
    return CallGraph(snapshot, lambda places: [read_facts(place.path, files[place.path]) for place in places], check)


def disagreements(graph, files):
    """The calls that are missing from the callers of a definition that they may reach."""
    sites = [
        site for path, text in _indexed(files).items() for site in graph.calls_in(graph.files.at(path), 1, len(text))
    ]
    callers = {target: set(graph.callers(target)) for target in {each for site in sites for each in site.targets}}
    return [(site.file.path, site.line, it.name) for site in sites for it in site.targets if site not in callers[it]]


def check(root, files):
    """`=> TARGET as ALIAS` is for a call that spells another name than its target's."""
    graph, checked = graph_of(root, files), 0
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            if expected := _EXPECTED.search(line):
                doubt, home, name, alias = expected.groups()
                sites = graph.calls_in(graph.files.at(path), number, number)
                site = next((each for each in sites if each.name == (alias or name.rpartition(".")[2])), None)
                assert site, f"no call in {path}: {line}"
                seen = (
                    f"{path}: {line}: {site.resolution} {[(t.file.path, t.name) for t in site.targets]} {site.reasons}"
                )
                if doubt:
                    assert site.resolution == {"?": "ambiguous", "!": "unresolved"}[doubt], seen
                else:
                    targets = [each for each in site.targets if each.name == name and home in (None, each.file.path)]
                    assert site.is_confident and targets, seen
                checked += 1
    assert checked
    assert not disagreements(graph, files)
