"""Telling the streams of a log apart, and taking off the prefixes of their lines.

A prefix is whatever words stand before a frame, and the lines that begin with the same
words, times and counters aside, are that frame's stream.
"""

import re
from collections.abc import Hashable, Iterator
from itertools import islice

from dowse.query.graph.stack_traces.formats import entry_at
from dowse.query.graph.stack_traces.records import written_lines

_LONGEST_LINE = 2_000
_MOST_PREFIX_WORDS = 20
_LONGEST_PREFIX = 300

_PREFIX = re.compile(
    r"(?:[^\t]{1,100}\t[^\t]{1,100}\t(?=\ufeff?\d{4}-))?\ufeff?"
    r"(?:\s{0,40}(?:"
    r"\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?\]?"
    r"|\[[\w .:-]{1,40}\](?=\s)|#\d{1,4} \d{1,6}\.\d{1,3}|[\w.-]{1,60} {1,20}\||[|+](?= )"
    r")){0,4}"
)
# A bracket that pads its number, as in `[  9.5]`, is one word.
_WORD = re.compile(r"(?:[\[(] ++(?=\d))?\S+")
# Times and counters, but not the number of a job, as in `[1]` or `#12`.
_CHANGING = re.compile(r"\d\d:\d\d:\d\d|^(?![\[(]?\d\d?[\]),]$|#\d+$)[\W_]*+\d[\W\d_]*+(?:m?s\W?)?$")
# A word such as `[web]` or `01O` is a label rather than the start of a path with spaces.
_LABEL = re.compile(r"[\[(\d]|(?:std(?:out|err) )?F ")
# Some loggers put a whole trace on one line.
_FLATTENED = re.compile(
    r"(?<=[\w)])(?<!\dZ)\s{2,8}(?=at \S)|(?<=\S) (?=#\d{1,4} (?:/|\[internal|\{main))"
    r"|(?<=\)) (?=at [^\s(]++ ?\()|(?<=\)) ++(?=#\d{1,4} )|(?<=---) ++(?=at \S)"
)
# The end of a frame of .NET or Ruby, where the line goes on with another.
_FRAME_END = re.compile(
    r"(\.\w{2,6}:line \d{1,9}+(?= ++(?:at |---))"
    r"|:\d{1,9}:in [`'][^']{1,200}+'(?=[,;]? ++[^\s:]++:\d))[,;]? ++"
)

_Prefix = tuple[str, ...]


def without_log_prefix(line: str) -> str:
    """A line without the commonest prefixes, for when there are no other lines to learn its own from."""
    return _PREFIX.sub("", line, count=1).strip()


def stream_lines(text: str) -> Iterator[tuple[Hashable, str]]:
    """Each line without its prefix, and what tells its stream from the others."""
    lines = [
        ((writer, _words(before)[0]), line.strip(), *_words(line.strip()))
        for writer, before, line in written_lines(text)
        if line.strip()
    ]
    prefixes: set[_Prefix] = {()}
    doubtful: set[_Prefix] = set()
    frameless: set[_Prefix] = set()
    for _, line, words, starts in lines:
        if found := _prefix_length(line[:_LONGEST_LINE], starts):
            (prefixes if found[1] else doubtful).add(words[: found[0]])
        else:
            frameless.add(words)
    # A true prefix also stands before the lines between the frames.
    lengths = {*map(len, doubtful)}
    prefixes |= doubtful.intersection(words[:length] for words in frameless for length in lengths)
    lengths = {*map(len, prefixes)}
    for writer, line, words, starts in lines:
        length = max(length for length in lengths if length <= len(words) and words[:length] in prefixes)
        for part in _unflattened(line[starts[length] :]):
            if part := without_log_prefix(part[:_LONGEST_LINE]):
                yield (writer, words[:length]), part


def _unflattened(line: str) -> list[str]:
    return _FRAME_END.sub("\\1\n", _FLATTENED.sub("\n", line)).split("\n")


def _words(line: str) -> tuple[_Prefix, list[int]]:
    """A line's first words, with blanks for those that change from line to line, and where each and the rest start."""
    found = [*islice(_WORD.finditer(line, 0, _LONGEST_PREFIX), _MOST_PREFIX_WORDS)]
    words = tuple("" if _CHANGING.search(word[0]) else word[0] for word in found)
    return words, [*(word.start() for word in found), found[-1].end() if found else 0]


def _prefix_length(line: str, starts: list[int]) -> tuple[int, bool] | None:
    """How many words precede the line's frame, and whether they surely are a prefix and no sentence or path."""
    has_spaced_path = False
    # Where a line holds several frames, the earlier ones must not pass for the prefix of a later one.
    first, *others = _unflattened(line)
    if others and (found := _prefix_length(first, [start for start in starts if start < len(first)] + [len(first)])):
        return found
    for count, start in enumerate(starts[:-1]):
        if entry := entry_at(line[start:]):
            path = entry.frame.path
            if " " in path and line.startswith(path, start):
                has_spaced_path |= not _LABEL.match(line, start)
                continue
            is_sure = bool(entry.frame.name or entry.callee or entry.is_outermost_first) and not has_spaced_path
            return count, is_sure or not without_log_prefix(f"{line[:start]}.").rstrip(".")
    return None
