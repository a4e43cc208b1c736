"""Reading frames from stack traces and test logs. Patterns are anchored or bounded, so the time is linear."""

import json
import re
from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_LONGEST_LINE = 2_000

_COLOUR = re.compile(r"(?:\x1b|\^\[|\u241b)\[[0-9;?]{0,40}[A-Za-z]|\x1b\][^\x07\x1b]{0,2000}(?:\x07|\x1b\\)")
# What CI services, containers and loggers put before a line.
_PREFIX = re.compile(
    r"(?:[^\t]{1,100}\t[^\t]{1,100}\t(?=\ufeff?\d{4}-))?\ufeff?"
    r"(?:\s{0,40}(?:"
    r"\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?\]?"
    r"|\[[\w .:-]{1,40}\](?=\s)|#\d{1,4} \d{1,6}\.\d{1,3}|[\w.-]{1,60} {1,20}\||[|+](?= )"
    r")){0,4}"
)
_PYTHON = re.compile(r'File "([^"]+)", line (\d{1,9})(?:,? in (\S+))?')
_IPYTHON = re.compile(r"File (.+?\.py):(\d{1,9})(?:, in ([\w.<>]+))?")
_PYTEST = re.compile(r"((?:[A-Za-z]:)?[^:]+\.py):(\d{1,9}):(?: in (\S+)| [\w.]+)?")
_AT = re.compile(r"(?:^|\s)(at|\u276f) ")
_JVM = re.compile(r"([^\s(]+)\(([\w$-]+\.\w+):(\d{1,9})\)")
_DOTNET = re.compile(r"([^\s(]+)\([^)]*\) in (.+):line (\d{1,9})")
_POSITION = re.compile(r":(\d{1,9})(?::\d{1,9})?(?: \+0x[0-9a-f]+.*|\)?(?: \{)?:?,?)$")
_LEADING = re.compile(r"(?:Error Trace:\s+|--> )?((?:[A-Za-z]:)?[^\s:\"'(]+\.\w{1,6}):(\d{1,9})(?:$|[:\s])")
_RUST_FUNCTION = re.compile(r"\d{1,4}: +(?:0x[0-9a-f]+ - )?(\S.*)")
_GO_FUNCTION = re.compile(r"created by (\S+)(?: in goroutine \d+)?|(\S+)\([^()]*\)")
_GO_TEST = re.compile(r"(?:--- FAIL:|=== (?:RUN|CONT|NAME)) +(\w+)")
_CAUSE = re.compile(r"Caused by:|\[cause\]:", re.IGNORECASE)
_START = re.compile(
    r"Traceback \(most recent|Exception Group Traceback|During handling of the above|The above exception was"
    r"|_{3,} | ?_+ \S*test|goroutine \d|--- FAIL|---- |FAIL |● |not ok |Exception in thread|Suppressed:"
    r"|(?:Uncaught )?[\w.$]*(?:Error|Exception)(?::|$| \[)|thread '|(?:Current t|T)hread 0x"
)


class Frame(NamedTuple):
    path: str
    line: int
    # The function, as the trace spells it.
    name: str = ""
    # The test that was running, which may tell files of one name apart.
    hint: str = ""


def read_traces(text: str) -> list[list[Frame]]:
    """In the order of the log, except that a cause comes before its effect. Frames are innermost first."""
    chains: list[list[deque[Frame]]] = []
    is_open = is_cause = is_inverted = was_outermost_first = False
    previous = test = ""
    for line in _lines(text):
        if running := _GO_TEST.match(line):
            test = running[1]
        if _CAUSE.match(line):
            is_open, is_cause = False, bool(chains)
        elif "most recent call first" in line:
            is_open, is_inverted = False, True
        elif _START.match(line):
            is_open = is_inverted = False
            # The cause's own message may be on a line of its own.
            is_cause = is_cause and bool(_CAUSE.fullmatch(previous))
        python = _python_frame(line)
        if frame := python or _other_frame(line, previous, test):
            outermost_first = bool(python) and not is_inverted
            if not is_open or outermost_first != was_outermost_first:
                if not is_cause:
                    chains.append([])
                chains[-1].append(deque())
            trace = chains[-1][-1]
            (trace.appendleft if outermost_first else trace.append)(frame)
            is_open, is_cause, was_outermost_first = True, False, outermost_first
        previous = line
    kept = [chain for chain, following in pairwise([*chains, []]) if not _is_preview(chain, following)]
    return [list(trace) for chain in kept for trace in reversed(chain)]


def _is_preview(chain: list[deque[Frame]], following: list[deque[Frame]]) -> bool:
    """Node names the line that threw above the trace itself."""
    if not following or len(chain) > 1 or len(chain[0]) > 1:
        return False
    mention, first = chain[0][0], following[0][0]
    return not mention.name and (mention.path, mention.line) == (first.path, first.line) and mention.path[-3:] != ".py"


def without_colours(text: str) -> str:
    return _COLOUR.sub("", text)


def without_log_prefix(line: str) -> str:
    return _PREFIX.sub("", line, count=1).strip()


def _lines(text: str) -> Iterator[str]:
    # A trace that was copied from a web page has no-break spaces.
    for raw in text.replace("\xa0", " ").splitlines():
        for line in _unwrapped(raw):
            if line := without_log_prefix(without_colours(line[: 2 * _LONGEST_LINE])[:_LONGEST_LINE]):
                yield line


def _unwrapped(line: str) -> list[str]:
    """The lines inside a JSON log record, such as those of `go test -json`."""
    if line.startswith('{"') and line.endswith("}"):
        try:
            return [
                part for value in json.loads(line).values() if isinstance(value, str) for part in value.splitlines()
            ]
        except (ValueError, RecursionError):
            pass
    return [line]


def _python_frame(line: str) -> Frame | None:
    found = _PYTHON.search(line) or _IPYTHON.match(line) or _PYTEST.fullmatch(line)
    return Frame(found[1], int(found[2]), found[3] or "") if found else None


def _other_frame(line: str, previous: str, test: str) -> Frame | None:
    if ":" not in line:
        return None
    if "panicked at " in line:
        # Before Rust 1.73, the message came first.
        return _located(line.partition("panicked at ")[2].rpartition("', ")[2], "")
    if marker := _AT.search(line):
        rest = line[marker.end() :]
        if frame := _vitest_frame(rest) if marker[1] != "at" else _at_frame(rest, previous):
            return frame
    if (function := _GO_FUNCTION.fullmatch(previous)) and (frame := _located(line, function[1] or function[2])):
        return frame if frame.path.endswith(".go") else frame._replace(name="")
    if (found := _LEADING.match(line)) and "Warning: " not in line:
        return Frame(found[1], int(found[2]), hint=test)
    name, _, address = line.partition("@")
    return _located(address, name) if "://" in address and " " not in name else None


def _at_frame(rest: str, previous: str) -> Frame | None:
    if found := _JVM.match(rest):
        # A class loader and a module may come first, and the file's folders follow from the package.
        name = found[1].rpartition("/")[2]
        return Frame("/".join([*name.split(".")[:-2], found[2]]), int(found[3]), name)
    if found := _DOTNET.fullmatch(rest):
        return Frame(found[2], int(found[3]), found[1])
    rest = rest.removeprefix("async ")
    name, opening, place = rest.partition(" (")
    if opening and rest.rstrip(" {,").endswith(")"):
        return None if place.startswith("eval at ") else _located(place, name)
    function = _RUST_FUNCTION.fullmatch(previous)
    return _located(rest, function[1] if function else "")


def _vitest_frame(rest: str) -> Frame | None:
    name, _, place = rest.rpartition(" ")
    return _located(place, name)


def _located(place: str, name: str) -> Frame | None:
    found = _POSITION.search(place)
    return Frame(place[: found.start()], int(found[1]), name) if found and "." in place[: found.start()] else None
