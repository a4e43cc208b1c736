"""The secret scanner both ways: invented secrets that it finds, and the lines of real code that it masks."""

import argparse
import time
from pathlib import Path

from dowse.sources.gate import Gate
from dowse.sources.masking import mask
from dowse.sources.reading import Source, read_source
from invented_secrets import FORMATS, samples

_EACH = 200


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*")
    folders = parser.parse_args().folders
    found = {shape: sum(bool(mask("", line).masks) for line in samples(shape, _EACH)) for shape in FORMATS}
    print(*(f"{count}/{_EACH} {shape}" for shape, count in found.items() if count < _EACH), sep="\n")
    print(f"found: {sum(found.values()) / (_EACH * len(found)):.2%} of {_EACH} each in {len(found)} formats")
    lines = masked_lines = seconds = 0
    for root in map(Path.resolve, folders):
        for path in sorted(Gate(root).scan().files):
            if isinstance(source := read_source(root, path), Source):
                started = time.process_time()
                numbers = sorted({each.line for each in mask(path, source.text).masks})
                seconds += time.process_time() - started
                written = source.text.split("\n")
                lines, masked_lines = lines + len(written), masked_lines + len(numbers)
                for number in numbers:
                    print(f"{root.name}/{path}:{number}: {written[number - 1].strip()[:200]}")
    print(f"masked, rightly or not: {masked_lines:,} of {lines:,} lines, in {seconds:.1f} s of CPU time")


if __name__ == "__main__":
    main()
