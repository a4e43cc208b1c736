"""Whether the best known API of much used packages is found, by its name and by a question.

    python tests/benchmarks/popular_packages.py PROJECT [--vectors] [PACKAGE ...]

PROJECT has the packages of popular_packages.tsv in `.venv` and `node_modules`, with their `@types`. Set DOWSE_HOME,
since embedding is paused or resumed there. An API is found if one of the first five passages is of it: its definition,
or a section of a guide that has its name in the heading.
"""

import argparse
import re
from contextlib import closing
from pathlib import Path

from dowse.api import operations
from dowse.client.connection import Client
from dowse.client.protocol import Identity, Options

FIRST = 5


def rank(results, names):
    for place, hit in enumerate(results, 1):
        words = re.findall(r"\w+", hit.symbol or "")
        if set(names) & set(words if hit.kind == "heading" else words[-1:]):
            return place
    return None


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("project", type=Path)
    parser.add_argument("packages", nargs="*")
    parser.add_argument("--vectors", action="store_true")
    given = parser.parse_intermixed_args()
    lines = Path(__file__).with_suffix(".tsv").read_text().splitlines()
    cases = [line.split("\t") for line in lines if not line.startswith("#")]
    cases = [case for case in cases if not given.packages or case[0] in given.packages]
    options, found = Options(wait="semantic" if given.vectors else "keyword"), [0, 0]
    with closing(Client(Identity("benchmark"))) as client:
        client.call(operations.OPERATIONS["resume" if given.vectors else "pause"], {}, Options())
        for package, api, question in cases:
            names, ranks = api.split("|"), []
            for kind, query in enumerate((names[0], question)):
                arguments = {"path": str(given.project.resolve()), "libraryId": f"/{package}", "query": query}
                results = client.call(operations.QUERY_DOCS, arguments, options).results
                ranks.append(place := rank(results, names))
                found[kind] += bool(place and place <= FIRST)
            print(f"{package} {names[0]}: rank {ranks[0]} by name, {ranks[1]} by question", flush=True)
    print(f"Of {len(cases)}, in the first {FIRST}: {found[0]} by name, {found[1]} by question.")


if __name__ == "__main__":
    main()
