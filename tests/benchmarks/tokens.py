"""How many tokens of a `search_code` reply an agent reads, up to and including the first right hit.

Set DOWSE_HOME to keep the vectors between runs. `labels.py` describes the folder of labels.
"""

import argparse
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import mean, median

import msgspec
from labels import read_labels

from dowse.api import limits, operations
from dowse.client.connection import Client
from dowse.client.protocol import Identity, Options
from dowse.mcp.render import render


def tokens_read(reply, targets):
    """None if no hit is right."""
    for rank, hit in enumerate(reply.results):
        if any(hit.path == path and hit.start_line <= b and hit.end_line >= a for path, a, b in targets):
            text = render(
                operations.SEARCH_CODE, msgspec.structs.replace(reply, results=reply.results[: rank + 1]), 10**6
            )
            return len(text) / limits.CHARACTERS_PER_TOKEN
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("corpus", type=Path)
    options, by_set = parser.parse_args(), defaultdict(list)
    with closing(Client(Identity("benchmark"))) as client:
        for _, root, rows in read_labels(options.labels, options.corpus):
            client.call(operations.INDEX, {"path": str(root)}, Options(wait="semantic"))
            for name, query, targets in rows:
                reply = client.call(
                    operations.SEARCH_CODE, {"query": query, "path": str(root)}, Options(snippets="budget")
                )
                by_set[name].append(tokens_read(reply, targets))
    for name, counts in by_set.items():
        found = [count for count in counts if count is not None]
        print(f"{name}: mean {mean(found):.0f}, median {median(found):.0f}; {len(found)} of {len(counts)} had a hit")


if __name__ == "__main__":
    main()
