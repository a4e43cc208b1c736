"""How references and the impact of a change look as text."""

import os

from dowse.api.replies import ReferencesReply, RelatedReply
from dowse.api.results import CallHit, Hit, RelatedHit
from dowse.cli import paths
from dowse.cli.hits import link
from dowse.cli.output import Output, Parts, Span
from dowse.cli.trees import RESOLUTION_STYLES, named_place
from dowse.client.wording import (
    LOOKED_AT,
    TOP_LEVEL,
    as_to,
    by_relation,
    doubt,
    files_to_test,
    gap,
    grouped,
    index_of,
    references_shown,
    why_affected,
)
from dowse.core.text import counted

# A runner takes the whole file, and more of its tests would only push the callers off the screen.
_TESTS_A_FILE = 10


def render_references(out: Output, reply: ReferencesReply, offset: int) -> None:
    if not (reply.subject and reply.results):
        return
    root = index_of(reply).root
    where, name = named_place(reply.subject, root)
    out.line(name, "  ", where, "  ", references_shown(reply, offset, len(reply.results)))
    for path, sites in grouped(reply.results, lambda site: site.path).items():
        sites.sort(key=lambda site: (site.cell or 0, site.start_line, site.column))
        out.line()
        out.line(Span(paths.from_here(root, path), "bold magenta"))
        out.table([_reference(site, root) for site in sites], trailers=[*map(_verdict, sites)])


def _reference(site: CallHit, root: str) -> Parts:
    code = Span(" ".join((site.snippet or "").split()))
    if site.excluded_reason:
        code = Span("withheld: it holds a likely secret", "yellow")
    return ["", _line(site, site.start_line, root), site.role, Span(site.symbol or TOP_LEVEL, "bold"), code]


def _verdict(site: CallHit) -> Span:
    facts = [doubt(site) and f"{site.resolution}: {doubt(site)}", "unsaved" if site.source == "buffer" else ""]
    return Span(f"  [{', '.join(filter(None, facts))}]" if any(facts) else "", RESOLUTION_STYLES[site.resolution])


def _line(hit: Hit, line: int, root: str) -> Span:
    """A link that shows only its line, since a heading names the file."""
    return link(root, hit.path, line)._replace(text=f"cell {hit.cell}:{line}" if hit.cell else str(line), style="dim")


def render_impact(out: Output, reply: RelatedReply) -> None:
    if not reply.results:
        return
    root = index_of(reply).root
    changed, callers, tests = by_relation(reply)
    for title, relation, hits in (("Changed", "changed", changed), ("Callers", "caller", callers)):
        out.line(_title(as_to(reply, relation), title, len(hits)))
        out.table([_affected(hit, link(root, hit.path, hit.call_line or hit.start_line)) for hit in hits])
        out.line()
    out.line(_title(as_to(reply, "test"), "Tests", len(tests)))
    for path, hits in (shown := grouped(tests, lambda hit: hit.path)).items():
        out.line("  ", Span(paths.from_here(root, path), "bold magenta"))
        listed = [hit for rank, hit in enumerate(hits) if rank < _TESTS_A_FILE or hit.left_behind]
        out.table([["", *_affected(hit, _line(hit, hit.call_line or hit.start_line, root))] for hit in listed])
        if left := len(hits) - len(listed):
            out.line(Span(f"    ... {counted(left, 'more test')} with --json", "dim"))
    if left := len(files_to_test(reply)) - len(shown):
        out.line(Span(f"  ... {counted(left, 'more file')} with --tests", "dim"))


def _title(reply: RelatedReply, title: str, count: int) -> Span:
    some, none = (f"at least {count}", f"none found {LOOKED_AT}") if gap(reply) else (count, "none found")
    return Span(f"{title} ({some if count else none})", "bold")


def _affected(hit: RelatedHit, place: Span) -> Parts:
    row: Parts = ["", place, Span(hit.symbol or TOP_LEVEL, "bold")]
    if hit.relation == "changed":
        return [*row, hit.change or ""]
    return [*row, Span(why_affected(hit), "yellow" if hit.left_behind or hit.resolution == "ambiguous" else "dim")]


def render_test_files(out: Output, reply: RelatedReply) -> None:
    for path in files_to_test(reply):
        file = paths.from_here(index_of(reply).root, path)
        # A test runner would take such a name for an option, or for a file of options.
        out.line(os.path.join(os.curdir, file) if file.startswith(("-", "@")) else file)
