"""How hits look as text."""

from collections.abc import Sequence
from typing import TypeVar

from dowse.api.replies import DocsReply, Reply
from dowse.api.results import DocHit, FrameHit, Hit, RelatedHit
from dowse.cli import paths
from dowse.cli.excerpts import PREVIEW_LINES, best_lines, growing_shares, line_count, preview
from dowse.cli.lines import Place
from dowse.cli.output import Output, Parts, Span
from dowse.client.wording import index_of, lacks_signature

# The further lines of a first hit that is the answer itself, not only the best guess.
_ANSWER_LINES = 5
_INDENT = " " * 6

AnyHit = TypeVar("AnyHit", bound=Hit)


def render_hits(out: Output, reply: Reply[AnyHit], query: str = "", full: bool = False, each: bool = False) -> None:
    """Hits, frames or passages. Unless `full`, they are fitted to a screen; with `each`, none is left out for that."""
    hits = reply.results

    def whole(out: Output) -> None:
        for position, hit in enumerate(hits):
            if position:
                out.line()
            _render_heading(out, reply, position, is_brief=False)
            if isinstance(hit, DocHit) and lacks_signature(hit):
                out.line(Span(f"{_INDENT}{hit.signature}", "cyan"))
            lines = (hit.snippet or "").split("\n")
            # The daemon has already cut frames and passages to the lines that matter.
            is_whole = full or len(hits) == 1 or _is_answer(hit) or isinstance(hit, FrameHit)
            shown = range(len(lines)) if is_whole else preview(lines, query)
            _render_code(out, hit, shown)
            if hidden := len(lines) - len(shown):
                out.left_out((hidden, "line"), indent=_INDENT)
        if isinstance(reply, DocsReply) and reply.related:
            out.line(Span("Related public names: ", "dim"), ", ".join(reply.related))

    if full or not hits or hits[0].explain:
        whole(out)
        return
    lengths = [*map(line_count, hits)]
    wanted = [lengths[0], *(min(length, PREVIEW_LINES) for length in lengths[1:])]
    steps = growing_shares(wanted, _ANSWER_LINES if _is_answer(hits[0]) else 0)
    steps = [shares for shares in steps if not each or len(shares) == len(hits)]

    def brief(out: Output, step: int) -> None:
        shares = steps[step]
        for position, (hit, share) in enumerate(zip(hits, shares, strict=False)):
            _render_heading(out, reply, position, is_brief=True, gist="" if share else _gist(hit, query))
            if share and isinstance(hit, DocHit) and lacks_signature(hit):
                out.line(Span(f"{_INDENT}{hit.signature}", "cyan", is_detail=True))
            _render_code(out, hit, best_lines(hit, query, share) if share else ())
        if isinstance(reply, DocsReply) and reply.related:
            out.line(Span("Related public names: ", "dim"), Span(", ".join(reply.related), is_detail=True))
        noun = "frame" if isinstance(hits[0], FrameHit) else "result"
        out.left_out((len(hits) - len(shares), noun), (sum(lengths) - sum(shares), "line"))

    out.fit(whole, brief, range(len(steps)))


def hit_places(reply: Reply[AnyHit], query: str = "") -> list[Place]:
    """The line of each hit that says most about it, under the hit's name and what is in doubt."""
    places = []
    for hit in reply.results:
        line = hit.name_line or hit.start_line
        if offsets := best_lines(hit, query, 1):
            line = (hit.snippet_line or hit.start_line) + offsets[0]
        label = [_name(hit), *_standing(hit), hit.mismatch if isinstance(hit, FrameHit) else None]
        label += ["deprecated" if isinstance(hit, DocHit) and hit.deprecated else None]
        label += ["other files fit too" if isinstance(hit, FrameHit) and hit.candidates else None]
        column = hit.name_column if line == hit.name_line else None
        places.append(Place(hit, line, column or 0, ", ".join(filter(None, label))))
    return places


def link(root: str, path: str, line: int) -> Span:
    return Span(f"{paths.from_here(root, path)}:{line}", "bold magenta", paths.address(root, path, line))


def _is_answer(hit: Hit) -> bool:
    return isinstance(hit, DocHit) or (isinstance(hit, RelatedHit) and hit.relation == "definition")


def _gist(hit: Hit, query: str) -> str:
    """The best line of a hit that has no name to go by."""
    offsets = [] if _name(hit) else best_lines(hit, query, 1)
    return " ".join((hit.snippet or "").split("\n")[offsets[0]].split()) if offsets else ""


def _render_heading(out: Output, reply: Reply[AnyHit], position: int, is_brief: bool, gist: str = "") -> None:
    hit = reply.results[position]
    root = hit.root or index_of(reply).root
    if isinstance(hit, FrameHit):
        traces = [frame.trace for frame in reply.results if isinstance(frame, FrameHit)]
        if len(set(traces)) > 1 and (not position or traces[position - 1] != hit.trace):
            out.line(Span(f"Trace {hit.trace}", "bold underline"))
    out.line(*_heading(hit, root, is_brief), Span(gist and f"  {gist}", "dim", is_detail=True))
    if hit.explain:
        out.line(Span(f"{_INDENT}score {hit.score:.3f}", "bold"))
        for feature, share in sorted(hit.explain.items(), key=lambda part: -abs(part[1])):
            out.line(Span(f"{_INDENT}{share:+7.3f}", "green" if share >= 0 else "red"), f"  {feature}")
    if isinstance(hit, FrameHit):
        if hit.mismatch:
            out.line(Span(f"{_INDENT}{hit.mismatch}", "yellow"))
        for other in hit.candidates or ():
            out.line(Span(f"{_INDENT}or in ", "yellow"), link(root, other, hit.start_line))


def _heading(hit: Hit, root: str, is_brief: bool) -> Parts:
    heading: Parts = [link(root, hit.path, hit.start_line)]
    if name := _name(hit):
        heading += ["  ", Span(name, "bold")]
    if isinstance(hit, DocHit) and hit.deprecated:
        heading += ["  ", Span("deprecated", "yellow")]
    extent = [hit.symbol and hit.kind, f"cell {hit.cell}" if hit.cell else None]
    extent += [f"lines {hit.start_line}-{hit.end_line}" if hit.end_line > hit.start_line else None]
    facts = [
        *_standing(hit),
        *(extent[1:2] if is_brief else extent),
        f"{hit.repeats} times" if isinstance(hit, FrameHit) and hit.repeats else None,
        f"{hit.copies} more like it" if hit.copies else None,
        "unsaved" if hit.source == "buffer" else None,
    ]
    if any(facts):
        heading += ["  ", Span(f"({', '.join(filter(None, facts))})", "dim")]
    return heading


def _name(hit: Hit) -> str | None:
    return (isinstance(hit, DocHit) and hit.import_name) or hit.symbol


def _standing(hit: Hit) -> list[str | None]:
    """How a hit bears on the question."""
    facts: list[str | None] = []
    if isinstance(hit, DocHit):
        facts = [f"{hit.library_name} {hit.version}", "internal" if hit.public is False else None]
    elif isinstance(hit, RelatedHit):
        facts = [hit.relation, hit.resolution if hit.resolution != "exact" else None]
    return [*facts, "approximate name" if hit.approximate else None]


def _render_code(out: Output, hit: Hit, shown: Sequence[int]) -> None:
    if hit.snippet and shown:
        marked = hit.start_line if isinstance(hit, FrameHit) else 0
        out.snippet(hit.snippet, hit.snippet_line or hit.start_line, shown, hit.language, hit.path, marked)
