"""The second pass for a report: its frames, quotations and messages, looked for in the shortlisted chunks."""

import posixpath
import re
from collections import Counter
from itertools import groupby, islice

import numpy as np

from dowse.core.words import IDENTIFIER
from dowse.index.container import Array
from dowse.index.segment import IndexedFile
from dowse.query.graph.stack_traces import Frame, function_name
from dowse.query.reader import Reader
from dowse.query.reports.reading import Report
from dowse.query.search.literals.strings import strings_in
from dowse.query.search.literals.templates import HOLE, tokens_of
from dowse.query.search.retrieval import Columns, leaders

# How many chunks are read for being best by each of these columns.
_READ = {"rough": 40, "messages_words": 5, "whole_words": 3}
# The functions that so many of the best chunks call are suspects too.
_CALLERS = 10
_LONGEST_CHUNK = 20_000
_MOST_FRAMES = 1_000
_QUOTATION_WORDS = 5
_MESSAGE_WORDS = 3
_COMMON_PATH = re.compile(r"(?:^|(?:^|/)(?:src|lib|app)/)(?:app|config|index|lib|main|types|utils?)\.\w+$", re.I)
_CALLED = re.compile(r"\b(\w++)\(")
_LETTERS = re.compile(r"[^\W\d]+")


def clues_in(reader: Reader, report: Report, places: list[IndexedFile], chunks: Columns) -> Columns:
    """More columns for the chunks of these files."""
    table = np.concatenate([place.chunks for place in places])
    owners = [place for place in places for _ in range(len(place.chunks))]
    names = [name for place in places for name in _chunk_names(place)]
    shorts = np.array([name.rpartition(".")[2] for name in names], object)
    by_column = (leaders(chunks[column] - chunks[column].min() + 1, count) for column, count in _READ.items())
    read = sorted(set(np.concatenate([*by_column]).tolist()), key=lambda row: -chunks["rough"][row])

    runs, said = _word_runs(report.whole.text), f" {' '.join(_LETTERS.findall(report.whole.text.casefold()))} "
    quoted, message, called = np.zeros(len(table)), np.zeros(len(table)), dict[str, float]()
    for rank, row in enumerate(read):
        body = (reader.text(owners[row]) or "")[table["start"][row] : table["end"][row]][:_LONGEST_CHUNK]
        quoted[row] = len(runs & _word_runs(body))
        message[row] = _message_words(owners[row], body, said)
        for name in {*_CALLED.findall(body)} - {shorts[row]} if rank < _CALLERS else ():
            called.setdefault(name, 1 / (1 + rank / 3))
    namesakes = Counter(name.rpartition(".")[2] for name in set(names))
    return _frames(report, places, shorts) | {
        "quoted": quoted,
        "share_quoted": quoted / max(1, len(runs)),
        "message": message,
        "called": np.array([called.get(short, 0) / namesakes[short] ** 0.5 for short in shorts]),
    }


def is_in_any_program(path: str) -> bool:
    """Whether a path is the likes of `main.go` or `src/index.ts`."""
    return _COMMON_PATH.search(path) is not None


def _chunk_names(place: IndexedFile) -> list[str]:
    names, first = place.segment.names, int(place.segment.definition_starts[place.file])
    return [names[first + number] if number >= 0 else "" for number in place.chunks["definition"].tolist()]


def _word_runs(text: str) -> set[tuple[str, ...]]:
    words = IDENTIFIER.findall(text)
    return set(zip(*(words[start:] for start in range(_QUOTATION_WORDS)), strict=False))


def _message_words(place: IndexedFile, body: str, said: str) -> int:
    """The length of the longest string in some code that the report shows, with anything in place of its holes."""
    longest = 0
    for string in strings_in(place.path, body, place.language):
        if string.text.count(" ") >= _MESSAGE_WORDS - 1:
            runs = (run for is_hole, run in groupby(tokens_of(string.text), HOLE.__eq__) if not is_hole)
            pieces = [words for run in runs if (words := _LETTERS.findall(" ".join(run)))]
            if (length := sum(map(len, pieces))) > longest and all(f" {' '.join(each)} " in said for each in pieces):
                longest = length
    return longest if longest >= _MESSAGE_WORDS else 0


def _frames(report: Report, places: list[IndexedFile], shorts: Array) -> Columns:
    """1 for the chunk of a trace's innermost frame in the shortlist, a half for that of the next, and so on."""
    is_sure = np.zeros(len(shorts), bool)
    found, first, by_name = np.zeros(len(shorts)), 0, dict[str, list[tuple[IndexedFile, slice]]]()
    for place in places:
        by_name.setdefault(posixpath.basename(place.path), []).append((place, slice(first, first + len(place.chunks))))
        first += len(place.chunks)
    depths = Counter[int]()
    frames = ((number, frame) for number, trace in enumerate(report.traces) for frame in dict.fromkeys(trace))
    for number, frame in islice(frames, _MOST_FRAMES):
        steps = re.split(r"[/\\]", frame.path)
        for place, rows in by_name.get(steps[-1], ()):
            # The trace is from another machine, so only the ends of the two paths can be expected to agree.
            if all(theirs == ours for theirs, ours in zip(steps[-2:-1], place.path.split("/")[-2:-1], strict=False)):
                depths[number] += 1
                found[rows] = np.maximum(found[rows], _holds(place, shorts[rows], frame) / depths[number])
                # A frame is surely this program's only by its function, or by its folder as well as its file.
                name = function_name(frame)
                has_name = name not in ("", "main") and name in shorts[rows]
                is_sure[rows] |= has_name or (
                    len(steps) > 1 and "/" in place.path and not is_in_any_program(place.path)
                )
    return {"frame": found, "sure_frame": is_sure}


def _holds(place: IndexedFile, shorts: Array, frame: Frame) -> Array:
    """Which of a file's chunks a frame means. It may be from another version, so its name counts before its line."""
    by_line = (place.chunks["start_line"] <= frame.line) & (place.chunks["end_line"] >= frame.line)
    by_name = (shorts == function_name(frame)) & (shorts != "")
    return np.asarray(next((each for each in (by_name & by_line, by_name) if each.any()), by_line))
