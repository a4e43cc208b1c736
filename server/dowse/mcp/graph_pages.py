"""What the tools of the call graph say."""

from collections import Counter

from dowse.api.arguments import Json
from dowse.core.text import counted
from dowse.mcp.entries import caption, code_entry, entry, named
from dowse.mcp.page import Entry, Page

_TOP_LEVEL = "(top level)"
_NOTHING_TRACED = {
    "callers": "No callers found. Calls through reflection or a stored reference are not seen.",
    "callees": "It makes no calls.",
    "path": "No call path found.",
}


def candidates(reply: Json) -> Page:
    entries = [Entry(f"{each['kind']} {named(each)}") for each in reply["candidates"]]
    summary = "Several definitions fit, so none was picked. Ask again with one of these."
    return Page(summary, entries, f"Paths are relative to {reply['index']['root']}")


def trace(reply: Json) -> Page:
    sites, direction = reply["results"], reply["direction"]
    if not sites:
        return Page(_NOTHING_TRACED[direction])
    summary = f"{counted(len(sites), 'call site')}: {_tally(sites, 'resolution')}."
    if direction == "path":
        summary = f"{counted(sites[-1]['route'], 'route')}, {summary}"
        about = f"From {named(reply['subject'])} to {named(reply['goal'])}"
    else:
        about = f"{direction.capitalize()} of {named(reply['subject'])}"
    return Page(summary, [_site(site, direction) for site in sites], f"{about}. {caption(reply)}")


def _site(site: Json, direction: str) -> Entry:
    target = site["target"]
    if others := direction != "callers" and site.get("candidates"):
        target = " or ".join(map(named, others))
    elif direction != "callers" and site.get("target_path"):
        target += f" at {site['target_path']}:{site['target_line']}"
    position = f"route {site['route']}" if "route" in site else site["depth"] > 1 and f"depth {site['depth']}"
    doubt = site["resolution"] in ("likely", "ambiguous") and "; ".join(site["reasons"])
    verdict = f"{site['resolution']}: {doubt}" if doubt else site["resolution"]
    return _unindented(entry(site, f"{site['symbol'] or _TOP_LEVEL} -> {target}", position, verdict))


def impact(reply: Json) -> Page:
    results = reply["results"]
    if not results:
        return Page("No changed definitions found.")
    counts = Counter(result["relation"] for result in results)
    summary = (
        f"{counted(counts['changed'], 'changed definition')}, {counted(counts['caller'], 'caller')} and "
        f"{counted(counts['test'], 'test')}{'; the list is cut' if reply.get('truncated') else ''}."
    )
    return Page(summary, [_affected(result) for result in results], caption(reply))


def _affected(result: Json) -> Entry:
    title = result["symbol"] or _TOP_LEVEL
    if result["relation"] == "changed":
        return entry(result, title, f"changed: {result['change']}" if result.get("change") else "changed")
    call = result.get("via") and f"calls {result['via']} on line {result.get('call_line') or result['start_line']}"
    depth = result.get("depth", 1) > 1 and f"depth {result['depth']}"
    return _unindented(entry(result, title, result["relation"], depth, call, result.get("resolution")))


def context(reply: Json) -> Page:
    results = reply["results"]
    if not results:
        return Page("No results.")
    entries = [
        code_entry(each, each["relation"], each.get("resolution") != "exact" and each.get("resolution"))
        for each in results
    ]
    return Page(f"{counted(len(results), 'result')}, most useful first.", entries, caption(reply))


def frames(reply: Json) -> Page:
    results = reply["results"]
    if not results:
        return Page("No frame lies in the workspace.")
    has_several = len({frame["trace"] for frame in results}) > 1
    entries = [
        entry(
            frame,
            frame["symbol"] or _TOP_LEVEL,
            has_several and f"trace {frame['trace']}",
            frame.get("repeats") and f"{frame['repeats']} times",
            frame.get("mismatch"),
            frame.get("candidates") and f"or in {', '.join(frame['candidates'])}",
            frame.get("snippet_line") and f"shown from line {frame['snippet_line']}",
        )
        for frame in results
    ]
    return Page(f"{counted(len(results), 'frame')} in the workspace, innermost first.", entries, caption(reply))


def _tally(results: list[Json], key: str) -> str:
    return ", ".join(f"{count} {value}" for value, count in Counter(result[key] for result in results).items())


def _unindented(found: Entry) -> Entry:
    return found if "\n" in found.snippet else found._replace(snippet=found.snippet.strip())
