"""How hits look as text."""

import re
from pathlib import Path

from dowse.api.arguments import Json
from dowse.cli import paths
from dowse.cli.output import Output, Span, remark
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
        if hit.get("library") and _lacks_signature(hit):
            out.line(Span(f"{_INDENT}{hit['signature']}", "cyan"))
        _render_code(out, hit, query, full or len(hits) == 1 or hit.get("relation") == "definition")


def render_frames(out: Output, reply: Json) -> None:
    frames, root = reply["results"], reply["index"]["root"]
    if not frames:
        remark("No frame lies in the workspace.")
    has_several = len({frame["trace"] for frame in frames}) > 1
    for position, frame in enumerate(frames):
        if position:
            out.line()
        if has_several and (not position or frames[position - 1]["trace"] != frame["trace"]):
            out.line(Span(f"Trace {frame['trace']}", "bold underline"))
        out.line(*_heading(frame, root))
        if frame.get("mismatch"):
            out.line(Span(f"{_INDENT}{frame['mismatch']}", "yellow"))
        for other in frame.get("candidates", ()):
            out.line(Span(f"{_INDENT}or in ", "yellow"), place(root, other, frame["start_line"]))
        _render_code(out, frame, "", full=True, marked=frame["start_line"])


def place(root: str, path: str, line: int) -> Span:
    return Span(f"{paths.from_here(root, path)}:{line}", "bold magenta", f"{Path(root, path).as_uri()}#{line}")


def _heading(hit: Json, root: str) -> list[str | Span]:
    line = hit["start_line"]
    heading: list[str | Span] = [place(root, hit["path"], line)]
    if name := hit.get("import_name") or hit.get("symbol"):
        heading += ["  ", Span(name, "bold")]
    if hit.get("deprecated"):
        heading += ["  ", Span("deprecated", "yellow")]
    facts = [
        f"{hit['library_name']} {hit['version']}" if hit.get("library") else None,
        "internal" if hit.get("public") is False else None,
        hit.get("relation"),
        hit.get("resolution") if hit.get("resolution") != "exact" else None,
        hit.get("kind") if hit.get("symbol") else None,
        f"cell {hit['cell']}" if hit.get("cell") else None,
        f"lines {line}-{hit['end_line']}" if hit["end_line"] > line else None,
        f"{hit['repeats']} times" if hit.get("repeats") else None,
        "unsaved" if hit.get("source") == "buffer" else None,
    ]
    if any(facts):
        heading += ["  ", Span(f"({', '.join(filter(None, facts))})", "dim")]
    return heading


def _lacks_signature(hit: Json) -> bool:
    return "".join((hit.get("signature") or "").split()) not in "".join((hit.get("snippet") or "").split())


def _render_code(out: Output, hit: Json, query: str, full: bool, marked: int = 0) -> None:
    if reason := hit.get("excluded_reason"):
        out.line(Span(f"{_INDENT}withheld: {'it holds a likely secret' if reason == 'secret' else reason}", "yellow"))
    elif snippet := hit.get("snippet"):
        lines = snippet.split("\n")
        shown = range(len(lines)) if full else _preview(lines, query)
        first = hit.get("snippet_line") or hit["start_line"]
        out.snippet(snippet, first, shown, hit.get("language"), hit["path"], marked)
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
