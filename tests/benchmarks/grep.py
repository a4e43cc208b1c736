"""Compares the lines and the times of `dowse grep` with ripgrep's.

    python tests/benchmarks/grep.py FOLDER [--runs N]

It needs `rg` on the path. Both are timed as whole commands that print every line. Lines are compared in the files
that both search; those that Dowse masks, or that lie in other files, are counted apart. It fails on any difference.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from dowse.api import limits
from dowse.client.protocol import Options
from dowse.query.reader import SEARCHABLE_SKIPS

sys.path.insert(0, str(Path(__file__).parents[1]))
from support import DOWSE, Installation

SEARCHES = [
    ["-F", "Content-Length"],
    ["-i", "keepalive"],
    ["-w", "retry"],
    ["TODO|FIXME"],
    [r"def \w+_cookie\("],
    [r"\bparse[A-Z]\w+\b"],
    ["-i", "größe|ошибка"],
    ["absent_from_every_file"],
    [r"\d{4}-\d{2}-\d{2}"],
    [r"\b\p{Cyrillic}{3}\b"],
    [r"\w{45}"],
    [r"\S\s+$"],
    ["return"],
]
_FLAGS = {"-F": "literal", "-i": "ignoreCase", "-w": "wholeWord"}
_RIPGREP = ["rg", "--no-config", "--crlf"]


def lines_of_dowse(client, folder, words):
    found, given = set(), {"pattern": words[-1], **{_FLAGS[flag]: True for flag in words[:-1]}}
    while True:
        page = {"path": str(folder), "limit": limits.EDITOR_REFERENCES, "offset": len(found)}
        reply = client.call("search_text", given | page, Options(wait="keyword"))
        found |= {(hit["path"], hit.get("cell"), hit["start_line"]) for hit in reply["results"]}
        if not reply["truncated"]:
            return {(path, line) for path, cell, line in found if not cell}


def lines_of_ripgrep(folder, words, *options):
    command = [*_RIPGREP, *options, "--null", "--line-number", "--no-heading", "--max-columns=1", *words, "."]
    output = subprocess.run(command, cwd=folder, capture_output=True).stdout
    rows = (row.partition(b"\0") for row in output.split(b"\n") if b"\0" in row)
    return {(Path(os.fsdecode(path)).as_posix(), int(rest.partition(b":")[0])) for path, _, rest in rows}


def seconds(action, runs):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def comparable_files(dowse, folder):
    """Those that Dowse searches, less notebooks and what ripgrep does not read as the same lines."""
    listed = dowse.json("files", folder)["results"]
    searched = [file["path"] for file in listed if file["status"] == "indexed" or file["reason"] in SEARCHABLE_SKIPS]
    return {path for path in searched if not path.endswith(".ipynb") and _is_plain((folder / path).read_bytes())}


def _is_plain(data):
    """Whether it is valid UTF-8 or UTF-16 with no NUL, in which no line ends in a lone CR."""
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8", "replace")
    return not any(mark in text.replace("\r\n", "") for mark in "\r\0\ufffd")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda path: Path(path).resolve())
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--home", type=Path, help="a state folder to keep the index in")
    arguments = parser.parse_args()
    folder, differences = arguments.folder, 0
    with tempfile.TemporaryDirectory() as scratch:
        dowse = Installation(arguments.home or Path(scratch))
        dowse.run("pause")
        try:
            client, compared = dowse.client(), comparable_files(dowse, folder)
            size = sum((folder / path).read_bytes().count(b"\n") for path in compared)
            print(
                f"{len(compared):,} files, {size:,} lines",
                *dowse.json("grep", "absent_from_every_file", folder)["notes"],
                sep="\n",
            )
            print(f"{'':32}   lines  differ    masked  elsewhere  daemon s  dowse s   rg s")
            for words in SEARCHES:
                ours, theirs = lines_of_dowse(client, folder, words), lines_of_ripgrep(folder, words, "--hidden")
                odd = {line for line in ours ^ theirs if line[0] in compared}
                masked = {line for line in odd if _is_masked(client, folder, *line)}
                elsewhere = sum(path not in compared for path, _ in lines_of_ripgrep(folder, words))
                differences += len(odd - masked)
                times = [seconds(action, arguments.runs) for action in _actions(dowse, client, folder, words)]
                counts = f"{len(ours):8,}{len(odd - masked):8,}{len(masked):10,}{elsewhere:11,}"
                print(f"{' '.join(words):32}{counts}{times[0]:10.2f}{times[1]:9.2f}{times[2]:7.2f}", flush=True)
                for path, line in sorted(odd - masked)[:3]:
                    print(f"    only {'Dowse' if (path, line) in ours else 'ripgrep'}: {path}:{line}")
        finally:
            dowse.stop()
    return int(differences > 0)


def _is_masked(client, folder, path, line):
    return line in client.do("files", folder, why=str(folder / path))["results"][0].get("masked_lines", ())


def _actions(dowse, client, folder, words):
    """The daemon's first page with its total, then each of the two commands."""
    given = {"pattern": words[-1], **{_FLAGS[flag]: True for flag in words[:-1]}}
    options = {"cwd": folder, "env": dowse.env, "capture_output": True}
    yield lambda: client.do("search_text", folder, **given)
    yield lambda: subprocess.run([DOWSE, "grep", *words, "."], **options)
    yield lambda: subprocess.run([*_RIPGREP, "--line-number", *words, "."], **options)


if __name__ == "__main__":
    sys.exit(main())
