"""Plain text, as for a pipe. All text passes through here, so none of it can act on a terminal."""

import os
import sys
from collections.abc import Sequence
from typing import NamedTuple, TextIO

import msgspec

from dowse.core.text import visible, visible_line


class Span(NamedTuple):
    """A run of text, with the style and the link that a terminal gives it."""

    text: str
    style: str = ""
    link: str = ""


Parts = list[str | Span]


class Output:
    """A stream that takes lines, tables and code."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def line(self, *parts: str | Span) -> None:
        self._write([span._replace(text=visible_line(span.text)) for span in map(_as_span, parts)])

    def record(self, text: str) -> None:
        """A line that a program may read, even off a terminal: never styled, wrapped or cut."""
        self._stream.write(f"{visible_line(text)}\n")

    def can_write(self, text: str) -> bool:
        encoding = self._stream.encoding or "utf-8"
        return text.encode(encoding, "replace").decode(encoding) == text

    def table(self, rows: Sequence[Sequence[str | Span]], trailers: Sequence[Span] = ()) -> None:
        """Rows in aligned columns. Each of the `trailers` follows its row directly."""
        cells = [[_as_span(cell) for cell in row] for row in rows]
        widths = [max(len(visible_line(cell.text)) for cell in column) for column in zip(*cells, strict=True)]
        for number, row in enumerate(cells):
            parts: Parts = []
            for cell, width in zip(row, widths, strict=True):
                parts += [cell, " " * (width + 2 - len(visible_line(cell.text)))]
            self.line(*parts[:-1], *trailers[number : number + 1])

    def listing(self, titles: Sequence[str], rows: Sequence[Parts], empty: str) -> None:
        """A table under its titles, or the remark `empty`."""
        if rows:
            self.table([[Span(title, "dim") for title in titles], *rows])
        else:
            remark(empty)

    def snippet(self, code: str, first_line: int, shown: range, language: str, path: str, marked: int = 0) -> None:
        """Some numbered lines of `code`. All of it is highlighted, since a part may start inside a string."""
        lines = self._highlight(visible(code), language, path)
        width = max(4, len(str(first_line + shown[-1])))
        for offset in shown:
            gap = "  " if any(span.text for span in lines[offset]) else ""
            gap, style = ("> ", "bold") if first_line + offset == marked else (gap, "dim")
            self._write([Span(f"{first_line + offset:>{width}}{gap}", style), *lines[offset]])

    def _highlight(self, code: str, language: str, path: str) -> list[list[Span]]:
        return [[Span(line)] for line in code.split("\n")]

    def _write(self, spans: list[Span]) -> None:
        self._stream.write("".join(span.text for span in spans) + "\n")


def _as_span(part: str | Span) -> Span:
    return Span(part) if isinstance(part, str) else part


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def output_to(stream: TextIO) -> Output:
    if not is_terminal(stream) or os.environ.get("NO_COLOR"):
        return Output(stream)
    from dowse.cli.terminal import Terminal  # Too slow an import for a pipe.

    return Terminal(stream)


def remark(text: str) -> None:
    """A line for the person, not the next program in the pipe: on stderr, after what was printed so far."""
    sys.stdout.flush()
    output_to(sys.stderr).line(Span(text, "yellow"))


def print_json(value: object) -> None:
    import json

    # Escaped to ASCII, it is exact in every encoding and harmless on a terminal.
    print(json.dumps(msgspec.to_builtins(value), indent=2 if sys.stdout.isatty() else None))


def size(count: float) -> str:
    for unit in ("B", "kB", "MB"):
        if count < 1000:
            return f"{count:.{0 if unit == 'B' else 1}f} {unit}"
        count /= 1000
    return f"{count:.1f} GB"
