"""The secret scanner both ways: invented secrets that it finds, and chunks of real code that it withholds."""

import argparse
from pathlib import Path

import numpy as np

from dowse.extract.builder import index_files
from dowse.index.segment import Segment
from dowse.sources.gate import Gate
from dowse.sources.secrets import secret_lines
from invented_secrets import FORMATS, samples

_EACH = 200


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    root = parser.parse_args().folder.resolve()
    found = {shape: sum(bool(secret_lines(line)) for line in samples(shape, _EACH)) for shape in FORMATS}
    print(*(f"{count}/{_EACH} {shape}" for shape, count in found.items() if count < _EACH), sep="\n")
    print(f"found: {sum(found.values()) / (_EACH * len(found)):.2%} of {_EACH} each in {len(found)} formats")
    paths, chunks, withheld = sorted(Gate(root).scan().files), 0, 0
    for start in range(0, len(paths), 200):
        segment = Segment.from_bytes(index_files(root, paths[start : start + 200]))
        for chunk in np.flatnonzero(segment.chunks["secret"]):
            print(f"{segment.paths[segment.chunk_files[chunk]]}:{segment.chunks['start_line'][chunk]}")
        chunks, withheld = chunks + len(segment.chunks), withheld + segment.chunks["secret"].sum()
    print(f"withheld, rightly or not: {withheld} of {chunks:,} chunks ({withheld / chunks:.3%})")


if __name__ == "__main__":
    main()
