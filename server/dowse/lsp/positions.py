"""Every conversion between offsets in a text and LSP positions. Lines end at \\n, \\r\\n and \\r, and nowhere else."""

import itertools
import re
from collections.abc import Sequence

from lsprotocol import types

DEFAULT_ENCODING = "utf-16"

_LINE_END = re.compile(r"\r\n?|\n")
# Each encoding's codec, and the bytes in one of its units.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def choose_encoding(offered: Sequence[str] | None) -> str:
    return next((encoding for encoding in offered or () if encoding in _CODECS), DEFAULT_ENCODING)


def width(text: str, encoding: str) -> int:
    """The length of `text` in the encoding's units."""
    codec, unit = _CODECS[encoding]
    return len(text.encode(codec, "surrogatepass")) // unit


def lines(text: str) -> list[str]:
    return _LINE_END.split(text)


def line_span(text: str, line: int) -> tuple[int, int]:
    """Where a line, counted from 0, starts and ends. One past the last is empty, at the end of the text."""
    line_ends, start = _LINE_END.finditer(text), 0
    if line:
        if (previous := next(itertools.islice(line_ends, line - 1, None), None)) is None:
            return len(text), len(text)
        start = previous.end()
    own = next(line_ends, None)
    return start, own.start() if own else len(text)


def offset_at(text: str, position: types.Position, encoding: str) -> int:
    """A position's offset. A column past its line's end means that end, and one inside a character its start."""
    start, end = line_span(text, position.line)
    before = text[start : min(end, start + position.character)]
    if before.isascii():
        return start + len(before)
    columns = itertools.accumulate(width(character, encoding) for character in before)
    return start + sum(column <= position.character for column in columns)


def apply_change(text: str, change: types.TextDocumentContentChangeEvent, encoding: str) -> str:
    if isinstance(change, types.TextDocumentContentChangeWholeDocument):
        return change.text
    start, end = sorted(offset_at(text, position, encoding) for position in (change.range.start, change.range.end))
    return text[:start] + change.text + text[end:]
