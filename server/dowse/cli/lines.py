"""`--format lines`: one place a line, as `path:line:column: text`, which editors and fzf read."""

from argparse import Namespace
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple, TypeVar

from dowse.api.replies import Reply
from dowse.api.results import Hit, Location, TextHit
from dowse.cli import paths
from dowse.cli.command import Argument, argument
from dowse.cli.output import Output
from dowse.client.wording import index_of

Listed = TypeVar("Listed", bound=Reply[Any])


class Place(NamedTuple):
    """A line of a result. `column` counts code points from 0, as replies do, and `label` goes before the code."""

    result: Location
    line: int
    column: int = 0
    label: str = ""


def format_argument(default: str = "text", *others: str) -> Argument:
    """`--format`, with the command's own formats and `lines`."""
    listed = ", ".join([f"{default} (the default)", *others])
    description = f"{listed} or lines: path:line:column: text, for editors and fzf"
    return argument("--format", description, choices=(default, *others, "lines"), default=default)


def or_lines(
    arguments: Namespace, render: Callable[[Output, Listed], None], places: Callable[[Listed], Iterable[Place]]
) -> Callable[[Output, Listed], None]:
    """`render`, unless `--format lines` asks for the reply's `places` instead."""

    def render_lines(out: Output, reply: Listed) -> None:
        # Spelling a path takes longer than all the rest of a line.
        from_here = cache(paths.from_here)
        for place in places(reply):
            out.record(_spelled(place, from_here(place.result.root or index_of(reply).root, place.result.path)))

    return render_lines if arguments.format == "lines" else render


def code_at(result: Location, line: int) -> str:
    """The text of a line, if the result's snippet has it."""
    if not isinstance(result, Hit) or not result.snippet:
        return ""
    lines, offset = result.snippet.split("\n"), line - (result.snippet_line or result.start_line)
    return lines[offset] if 0 <= offset < len(lines) else ""


def _spelled(place: Place, path: str) -> str:
    result, line, column, label = place
    code = code_at(result, line)
    before = code[:column]
    if isinstance(result, TextHit) and result.line_length:
        start = result.snippet_column
        before, code = code[: column - start], "…" * bool(start) + code + "…" * (start + len(code) < result.line_length)
    # Vim counts a column in bytes from 1, and so do ripgrep and git grep.
    column += len(before.encode(errors="replace")) - len(before) + 1
    facts = [label]
    if isinstance(result, Hit):
        facts += ["unsaved" if result.source == "buffer" else "", "masked" if result.masked else ""]
        if result.cell:
            # A cell's lines are not those of the notebook's file.
            facts, line, column = [f"cell {result.cell}, line {line}", *facts], 1, 1
    text = f"[{', '.join(filter(None, facts))}] " if any(facts) else ""
    text += code.strip().replace("\t", " ")
    return f"{path}:{line}:{column}: {text.rstrip()}"
