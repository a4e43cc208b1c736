"""How much sooner a new installation is ready with a team store than alone. Run with `PYTHONPATH=tests`."""

import argparse
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from seaweed import READER, Seaweed
from support import Installation


def timed(dowse, *arguments):
    started = time.perf_counter()
    reply = dowse.json(*arguments, timeout=None)
    seconds = time.perf_counter() - started
    dowse.stop()
    return reply, seconds


def measure(seaweed, scratch, folder, shards):
    def index(label, dowse):
        reply, seconds = timed(dowse, "index", folder)
        print(f"{label}: all layers in {seconds:.1f} s, {reply['index']['embedded']:,} embedded", *reply["notes"])

    def push(shard):
        return timed(
            seaweed.installation(scratch / f"ci{shard}", "team"), "team", "push", folder, f"--shard={shard}/{shards}"
        )

    index("alone", Installation(scratch / "alone"))
    with ThreadPoolExecutor(shards) as threads:
        for reply, seconds in threads.map(push, range(1, shards + 1)):
            print(f"shard: {reply['team']['pushed']:,} pushed in {seconds:.1f} s")
    print(f"store: {sum(map(len, seaweed.objects('team').values())):,} bytes")
    index("with the store", seaweed.installation(scratch / "first", "team", READER))
    timed(seaweed.installation(scratch / "ci1", "team"), "team", "compact", folder)
    index("with the compacted store", seaweed.installation(scratch / "second", "team", READER))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--shards", type=int, default=4)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Seaweed(Path(scratch)) as seaweed:
        measure(seaweed, Path(scratch), options.folder.resolve(), options.shards)


if __name__ == "__main__":
    main()
