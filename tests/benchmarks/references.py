"""The time of `find_references` for random definitions of a folder, through the daemon, and after restarts."""

import argparse
import os
import random
import tempfile
from pathlib import Path
from statistics import median, quantiles

import growth
from speed import AS_AGENT, daemon_for, timed

from dowse.api import operations

DEFINITIONS = 300
RESTARTS = 15


def random_definitions(root):
    """Each as FILE:LINE, since a name may fit several."""
    places = [place for view in growth.saved_views(root) for place in view.places() if place.is_code]
    lines = [
        f"{place.path}:{place.segment.definitions['name_line'][row]}"
        for place in places
        for row in place.segment.definition_range(place.file)
    ]
    return random.Random(0).sample(lines, DEFINITIONS + RESTARTS)


def references(run, symbol):
    run.client.call(operations.FIND_REFERENCES, {"symbol": symbol, "path": str(run.root)}, AS_AGENT)


def show(label, seconds):
    figures = {"median": median(seconds), "p95": quantiles(seconds, n=20, method="inclusive")[-1], "most": max(seconds)}
    print(f"{label:34}", *(f"{name} {1000 * value:.0f} ms;" for name, value in figures.items()))


def measure(root):
    with daemon_for(root) as run:
        print(f"first answer {timed(run.search, 'first'):.1f} s; occurrences {timed(run.settle):.1f} s later")
        symbols = random_definitions(root)
        show("references", [timed(references, run, symbol) for symbol in symbols[:DEFINITIONS]])
    loading, first = [], []
    for symbol in symbols[DEFINITIONS:]:
        with daemon_for(root) as run:
            loading.append(timed(run.search, "first"))
            first.append(timed(references, run, symbol))
    show("a restart, up to a search's answer", loading)
    show("the first references after it", first)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    root = parser.parse_args().folder.resolve()
    with tempfile.TemporaryDirectory() as home:
        os.environ["DOWSE_HOME"] = home
        Path(home, "config.toml").write_text('[embedding]\nmodel = "none"\n')
        measure(root)


if __name__ == "__main__":
    main()
