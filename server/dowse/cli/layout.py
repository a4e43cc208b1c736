"""Fitting a line of spans to a terminal's width, which is counted in cells, since a character may take two."""

import re
from collections.abc import Iterator

from rich.cells import cell_len

from dowse.cli.output import Span

# Chinese and Japanese put no spaces between words, so a row may end after any of their characters.
_WORD = r"[^\W\u2e80-\u9fff]+"
_PIECE = re.compile(rf"{_WORD}[.,;:)\]]*|\S[、。]?")
_PATH = re.compile(r"[/\\]|:\d")


def width_of(spans: list[Span]) -> int:
    return sum(cell_len(span.text) for span in spans)


def wrap(spans: list[Span], width: int, hang: str, is_code: bool = False) -> list[list[Span]]:
    """Rows that end between words, with `hang` before all but the first.

    A word or a path that is wider than the screen has a row of its own. The terminal folds it, so it is copied whole.
    """
    if width_of(spans) <= width:
        return [spans]
    text = "".join(span.text for span in spans)
    rows: list[list[Span]] = []
    lead, start, end = "", 0, 0
    for left, right in _words(spans, width - len(hang), is_code):
        if cell_len(lead + text[start:right]) > width:
            if text[start:end].strip():
                rows.append([Span(lead, "dim"), *between(spans, start, end)])
            lead, start = hang[: max(0, width - cell_len(text[left:right]))], left
        end = right
    return [*rows, [Span(lead, "dim"), *between(spans, start, end)]]


def _words(spans: list[Span], room: int, is_code: bool) -> Iterator[tuple[int, int]]:
    """Where each run that must stay together starts and ends. One wider than `room` may part at its punctuation."""
    # A link counts as one word of a path, whatever spaces it holds.
    text = "".join("/" * len(span.text) if span.link else span.text for span in spans)
    for word in re.finditer(r"\S+", text):
        if cell_len(word[0]) <= room or (not is_code and _PATH.search(word[0])):
            yield word.span()
        else:
            yield from (piece.span() for piece in _PIECE.finditer(text, *word.span()))


def shorten(spans: list[Span], width: int, mark: str) -> list[Span]:
    """The first whole words that fit the width, then `mark` if any are left out."""
    if width_of(spans) <= width:
        return spans
    text, end, used = "".join(span.text for span in spans), 0, len(mark)
    for piece in re.finditer(rf"\s*(?:{_WORD}|\S)", text):
        if (used := used + cell_len(piece[0])) > width:
            break
        end = piece.end()
    return [*between(spans, 0, end), Span(mark, "dim")]


def between(spans: list[Span], start: int, end: int) -> list[Span]:
    """The spans of the characters from `start` up to `end`."""
    kept, offset = [], 0
    for span in spans:
        if text := span.text[max(0, start - offset) : max(0, end - offset)]:
            kept.append(span._replace(text=text))
        offset += len(span.text)
    return kept
