"""How hits look as text."""

import re
from pathlib import Path

from dowse.cli import paths
from dowse.cli.output import Output, Span, remark
from dowse.core.operations import Json
from dowse.core.text import counted

# Ten whole functions would scroll the best one far out of sight.
PREVIEW_LINES = 12
_LINES_BEFORE_MATCH = 2
_INDENT = " " * 6


def render_hits(out: Output, reply: Json, query: str, full: bool) -> None:
    hits = reply["results"]
    if not hits:
        remark("Nothing found.")
    for position, hit in enumerate(hits):
        if position:
            out.line()
        out.line(*_heading(hit, hit.get("root") or reply["index"]["root"]))
        if parts := hit.get("explain"):
            out.line(Span(f"{_INDENT}score {hit['score']:.3f}", "bold"))
            for feature, share in sorted(parts.items(), key=lambda part: -abs(part[1])):
                out.line(Span(f"{_INDENT}{share:+7.3f}", "green" if share >= 0 else "red"), f"  {feature}")
        _render_code(out, hit, query, full or len(hits) == 1)


def _heading(hit: Json, root: str) -> list[str | Span]:
    line = hit["start_line"]
    link = f"{Path(root, hit['path']).as_uri()}#{line}"
    heading: list[str | Span] = [Span(f"{paths.from_here(root, hit['path'])}:{line}", "bold magenta", link)]
    if hit.get("symbol"):
        heading += ["  ", Span(hit["symbol"], "bold")]
    facts = [
        hit.get("kind") if hit.get("symbol") else None,
        f"cell {hit['cell']}" if hit.get("cell") else None,
        f"lines {line}-{hit['end_line']}" if hit["end_line"] > line else None,
        "unsaved" if hit.get("source") == "buffer" else None,
    ]
    if any(facts):
        heading += ["  ", Span(f"({', '.join(filter(None, facts))})", "dim")]
    return heading


def _render_code(out: Output, hit: Json, query: str, full: bool) -> None:
    if reason := hit.get("excluded_reason"):
        out.line(Span(f"{_INDENT}withheld: {'it holds a likely secret' if reason == 'secret' else reason}", "yellow"))
    elif snippet := hit.get("snippet"):
        lines = snippet.split("\n")
        shown = range(len(lines)) if full else _preview(lines, query)
        out.snippet(snippet, hit.get("snippet_line") or hit["start_line"], shown, hit.get("language"), hit["path"])
        if hidden := len(lines) - len(shown):
            out.line(Span(f"{_INDENT}... {counted(hidden, 'more line')} with --full", "dim"))


def _preview(lines: list[str], query: str) -> range:
    """The first lines, unless a later stretch holds more of the query's words."""
    if len(lines) <= PREVIEW_LINES + 1:
        return range(len(lines))
    # A word's first letters stand for its other forms.
    roots = {word[:5] for word in re.findall(r"[^\W_]{3,}", query.lower())}
    found = [{root for root in roots if root in line.lower()} for line in lines]
    starts = [max(0, number - _LINES_BEFORE_MATCH) for number, line_roots in enumerate(found) if line_roots]
    best = max([0, *starts], key=lambda start: len(set().union(*found[start : start + PREVIEW_LINES])))
    start = min(best, len(lines) - PREVIEW_LINES)
    return range(start, start + PREVIEW_LINES)
