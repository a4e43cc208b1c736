"""How hits look as text."""

import re
from pathlib import Path
from typing import TypeVar

from dowse.api.replies import FramesReply, Reply
from dowse.api.results import DocHit, FrameHit, Hit, RelatedHit
from dowse.cli import paths
from dowse.cli.output import Output, Parts, Span
from dowse.client.wording import index_of, lacks_signature
from dowse.core.text import counted

# Ten whole functions would scroll the best one far out of sight.
PREVIEW_LINES = 12
_LINES_BEFORE_MATCH = 2
_INDENT = " " * 6

AnyHit = TypeVar("AnyHit", bound=Hit)


def render_hits(out: Output, reply: Reply[AnyHit], query: str, full: bool) -> None:
    for position, hit in enumerate(reply.results):
        if position:
            out.line()
        out.line(*_heading(hit, hit.root or index_of(reply).root))
        if hit.explain:
            out.line(Span(f"{_INDENT}score {hit.score:.3f}", "bold"))
            for feature, share in sorted(hit.explain.items(), key=lambda part: -abs(part[1])):
                out.line(Span(f"{_INDENT}{share:+7.3f}", "green" if share >= 0 else "red"), f"  {feature}")
        if isinstance(hit, DocHit) and lacks_signature(hit):
            out.line(Span(f"{_INDENT}{hit.signature}", "cyan"))
        is_subject = isinstance(hit, RelatedHit) and hit.relation == "definition"
        _render_code(out, hit, query, full or len(reply.results) == 1 or is_subject)


def render_frames(out: Output, reply: FramesReply) -> None:
    frames, root = reply.results, index_of(reply).root
    has_several = len({frame.trace for frame in frames}) > 1
    for position, frame in enumerate(frames):
        if position:
            out.line()
        if has_several and (not position or frames[position - 1].trace != frame.trace):
            out.line(Span(f"Trace {frame.trace}", "bold underline"))
        out.line(*_heading(frame, root))
        if frame.mismatch:
            out.line(Span(f"{_INDENT}{frame.mismatch}", "yellow"))
        for other in frame.candidates or ():
            out.line(Span(f"{_INDENT}or in ", "yellow"), link(root, other, frame.start_line))
        _render_code(out, frame, "", full=True, marked=frame.start_line)


def link(root: str, path: str, line: int) -> Span:
    return Span(f"{paths.from_here(root, path)}:{line}", "bold magenta", f"{Path(root, path).as_uri()}#{line}")


def _heading(hit: Hit, root: str) -> Parts:
    heading: Parts = [link(root, hit.path, hit.start_line)]
    if name := (isinstance(hit, DocHit) and hit.import_name) or hit.symbol:
        heading += ["  ", Span(name, "bold")]
    facts: list[str | None] = []
    if isinstance(hit, DocHit):
        heading += ["  ", Span("deprecated", "yellow")] if hit.deprecated else []
        facts = [f"{hit.library_name} {hit.version}", "internal" if hit.public is False else None]
    elif isinstance(hit, RelatedHit):
        facts = [hit.relation, hit.resolution if hit.resolution != "exact" else None]
    facts += [
        "approximate name" if hit.approximate else None,
        hit.symbol and hit.kind,
        f"cell {hit.cell}" if hit.cell else None,
        f"lines {hit.start_line}-{hit.end_line}" if hit.end_line > hit.start_line else None,
        f"{hit.repeats} times" if isinstance(hit, FrameHit) and hit.repeats else None,
        f"{hit.copies} more like it" if hit.copies else None,
        "unsaved" if hit.source == "buffer" else None,
    ]
    if any(facts):
        heading += ["  ", Span(f"({', '.join(filter(None, facts))})", "dim")]
    return heading


def _render_code(out: Output, hit: Hit, query: str, full: bool, marked: int = 0) -> None:
    if reason := hit.excluded_reason:
        out.line(Span(f"{_INDENT}withheld: {'it holds a likely secret' if reason == 'secret' else reason}", "yellow"))
    elif hit.snippet:
        lines = hit.snippet.split("\n")
        shown = range(len(lines)) if full else _preview(lines, query)
        out.snippet(hit.snippet, hit.snippet_line or hit.start_line, shown, hit.language, hit.path, marked)
        if hidden := len(lines) - len(shown):
            out.line(Span(f"{_INDENT}... {counted(hidden, 'more line')} with --full", "dim"))


def _preview(lines: list[str], query: str) -> range:
    """The first lines, unless a later stretch holds more of the query's words."""
    if len(lines) <= PREVIEW_LINES + 1:
        return range(len(lines))
    # A word's first letters stand for its other forms.
    roots = {word[:5] for word in re.findall(r"[^\W_]{3,}", query.lower())}
    found = [{root for root in roots if root in line} for line in map(str.lower, lines)]
    starts = [max(0, number - _LINES_BEFORE_MATCH) for number, line_roots in enumerate(found) if line_roots]
    best = max([0, *starts], key=lambda start: len(set().union(*found[start : start + PREVIEW_LINES])))
    start = min(best, len(lines) - PREVIEW_LINES)
    return range(start, start + PREVIEW_LINES)
