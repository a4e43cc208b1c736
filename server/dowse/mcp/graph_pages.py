"""What the tools of the call graph say."""

from collections import Counter
from typing import Any

from dowse.api.replies import FramesReply, GraphReply, ReferencesReply, RelatedReply, TraceReply
from dowse.api.results import CallHit, RelatedHit
from dowse.client.wording import TOP_LEVEL, amount, doubt, gap, none_found, none_traced
from dowse.core.text import counted
from dowse.mcp.entries import caption, code_entry, entry, named
from dowse.mcp.page import Entry, Page


def candidates(reply: GraphReply[Any]) -> Page:
    entries = [Entry(f"{each.kind} {named(each)}") for each in reply.candidates or ()]
    return Page("Several definitions fit, so none was picked. Ask again with one of these.", entries, caption(reply))


def trace(reply: TraceReply) -> Page:
    if not (reply.subject and (sites := reply.results)):
        unseen = " Calls through reflection or a stored reference are not seen." if reply.direction == "callers" else ""
        return Page(none_traced(reply) + unseen)
    tally = ", ".join(f"{count} {name}" for name, count in Counter(site.resolution for site in sites).items())
    summary = f"{amount(reply, len(sites), 'call site')}: {tally}."
    if reply.goal:
        summary = f"{amount(reply, sites[-1].route or 1, 'route')}, {summary}"
        about = f"From {named(reply.subject)} to {named(reply.goal)}"
    else:
        about = f"{'Callers' if reply.direction == 'callers' else 'Callees'} of {named(reply.subject)}"
    entries = [_site(site, shows_target=reply.direction != "callers") for site in sites]
    return Page(summary.capitalize(), entries, f"{about}. {caption(reply)}")


def _site(site: CallHit, shows_target: bool) -> Entry:
    target = site.target
    if shows_target and site.candidates:
        target = " or ".join(map(named, site.candidates))
    elif shows_target and site.target_path:
        target += f" at {site.target_path}:{site.target_line}"
    position = f"route {site.route}" if site.route else (site.depth or 1) > 1 and f"depth {site.depth}"
    verdict = ": ".join(filter(None, [site.resolution, doubt(site)]))
    return _unindented(entry(site, f"{site.symbol or TOP_LEVEL} -> {target}", position, verdict))


def references(reply: ReferencesReply) -> Page:
    entries = [entry(site, site.symbol, site.role, site.resolution) for site in reply.results]
    return Page(f"{counted(reply.total, 'reference')}.", entries, caption(reply))


def impact(reply: RelatedReply) -> Page:
    if not reply.results:
        return Page(none_found(reply, "changed definitions"))
    counts, reason = Counter(hit.relation for hit in reply.results), gap(reply)
    summary = (
        f"{amount(reply, counts['changed'], 'changed definition')}, {amount(reply, counts['caller'], 'caller')} and "
        f"{amount(reply, counts['test'], 'test')}{f'; {reason}' if reason else ''}."
    )
    return Page(summary.capitalize(), [*map(_affected, reply.results)], caption(reply))


def _affected(hit: RelatedHit) -> Entry:
    title = hit.symbol or TOP_LEVEL
    if hit.relation == "changed":
        return entry(hit, title, f"changed: {hit.change}" if hit.change else "changed")
    call = hit.via and f"calls {hit.via} on line {hit.call_line or hit.start_line}"
    depth = (hit.depth or 1) > 1 and f"depth {hit.depth}"
    return _unindented(entry(hit, title, hit.relation, depth, call, hit.resolution))


def context(reply: RelatedReply) -> Page:
    entries = [code_entry(hit, hit.relation, hit.resolution != "exact" and hit.resolution) for hit in reply.results]
    if not entries:
        return Page(none_found(reply, "results", "No results."))
    return Page(f"{amount(reply, len(entries), 'result').capitalize()}, most useful first.", entries, caption(reply))


def frames(reply: FramesReply) -> Page:
    if not reply.results:
        return Page(none_found(reply, "frames", "No frame lies in the workspace."))
    has_several = len({frame.trace for frame in reply.results}) > 1
    entries = [
        entry(
            frame,
            frame.symbol or TOP_LEVEL,
            has_several and f"trace {frame.trace}",
            frame.repeats and f"{frame.repeats} times",
            frame.mismatch,
            frame.candidates and f"or in {', '.join(frame.candidates)}",
            frame.snippet_line and f"shown from line {frame.snippet_line}",
        )
        for frame in reply.results
    ]
    summary = f"{amount(reply, len(entries), 'frame')} in the workspace, innermost first."
    return Page(summary.capitalize(), entries, caption(reply))


def _unindented(found: Entry) -> Entry:
    return found if "\n" in found.snippet else found._replace(snippet=found.snippet.strip())
