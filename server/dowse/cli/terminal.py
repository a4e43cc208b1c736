"""Colour, links and highlighting for a terminal. Text is never read as markup, nor wrapped or cut."""

from functools import cache
from typing import TextIO

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.syntax import Syntax

from dowse.cli.output import Output, Span

# It uses the terminal's own sixteen colours, so it suits a light background too.
_THEME = "ansi_dark"


class Terminal(Output):
    def __init__(self, stream: TextIO) -> None:
        super().__init__(stream)
        self._console = Console(file=stream)

    def _highlight(self, code: str, language: str, path: str) -> list[list[Span]]:
        lexer = language if language != "text" else Syntax.guess_lexer(path)
        text = Syntax(code, lexer, theme=_THEME, tab_size=4).highlight(code)
        lines = text.split("\n", allow_blank=True)[: code.count("\n") + 1]
        return [[Span(piece.text, str(piece.style or "")) for piece in line.render(self._console)] for line in lines]

    def _write(self, spans: list[Span]) -> None:
        segments = [Segment(span.text, _style(span.style, span.link)) for span in spans]
        self._console.print(Segments([*segments, Segment.line()]), crop=False)


@cache
def _style(description: str, link: str) -> Style:
    return Style.parse(description or "none").update_link(link or None)
