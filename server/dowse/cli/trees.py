"""How call sites and the impact of a change look as text."""

from collections import defaultdict

from dowse.api.arguments import Json
from dowse.cli.hits import place
from dowse.cli.output import Output, Span, remark

TOP_LEVEL = "(top level)"
NOTHING_TRACED = {"callers": "No callers found.", "callees": "It makes no calls.", "path": "No call path found."}
_STYLES = {"exact": "dim", "likely": "green", "ambiguous": "yellow", "unresolved": "dim"}

Parts = list[str | Span]


def render_candidates(out: Output, reply: Json) -> None:
    root = reply["index"]["root"]
    out.table(
        [
            [place(root, each["path"], each["name_line"]), Span(each["symbol"], "bold"), Span(each["kind"], "dim")]
            for each in reply["candidates"]
        ]
    )


def render_trace(out: Output, reply: Json) -> None:
    root, subject, direction = reply["index"]["root"], reply["subject"], reply["direction"]
    if not reply["results"]:
        remark(NOTHING_TRACED[direction])
        return
    out.line(Span(subject["symbol"], "bold"), "  ", place(root, subject["path"], subject["name_line"]))
    below = _merged_routes(reply["results"]) if direction == "path" else _branches(reply["results"])
    fork, last, trunk = ("├─ ", "└─ ", "│  ") if out.can_write("├─└│") else ("|- ", "`- ", "|  ")

    def draw(parent: object, indent: str) -> None:
        for position, (key, site) in enumerate(below[parent], 1):
            is_last = position == len(below[parent])
            out.line(Span(indent + (last if is_last else fork), "dim"), *_site(site, direction, root))
            draw(key, indent + ("   " if is_last else trunk))

    draw(None, "")


def _branches(sites: list[Json]) -> dict[object, list[tuple[object, Json]]]:
    below: dict[object, list[tuple[object, Json]]] = defaultdict(list)
    known = {site["id"] for site in sites}
    for site in sites:
        below[site["parent"] if site["parent"] in known else None].append((site["id"], site))
    return below


def _merged_routes(sites: list[Json]) -> dict[object, list[tuple[object, Json]]]:
    """Routes that start alike share their first branches."""
    below: dict[object, list[tuple[object, Json]]] = defaultdict(list)
    ends: dict[int, object] = {}
    for site in sites:
        parent = ends.get(site["route"])
        key = ends[site["route"]] = (parent, site["start_line"], site["column"], site["target_path"], site["target"])
        if all(key != other for other, _ in below[parent]):
            below[parent].append((key, site))
    return below


def _site(site: Json, direction: str, root: str) -> Parts:
    name = (site["symbol"] or TOP_LEVEL) if direction == "callers" else site["target"]
    if direction == "callees" and site.get("candidates"):
        name = " or ".join(dict.fromkeys(each["symbol"] for each in site["candidates"]))
    style = "dim" if site["resolution"] == "unresolved" else "bold"
    return [Span(name, style), "  ", place(root, site["path"], site["start_line"]), "  ", _verdict(site)]


def _verdict(site: Json) -> Span:
    resolution = site.get("resolution") or ""
    doubt = resolution in ("likely", "ambiguous") and "; ".join(site.get("reasons", ()))
    unsaved = ", unsaved" if site.get("source") == "buffer" else ""
    return Span(f"{resolution}{f' ({doubt})' if doubt else ''}{unsaved}", _STYLES.get(resolution, ""))


def render_impact(out: Output, reply: Json) -> None:
    root, results = reply["index"]["root"], reply["results"]
    if not results:
        remark("No changed definitions found.")
        return
    for relation, title in (("changed", "Changed"), ("caller", "Callers"), ("test", "Tests")):
        rows = [_affected(result, root) for result in results if result["relation"] == relation]
        if relation != "changed":
            out.line()
        out.line(Span(f"{title} ({len(rows) or 'none found'})", "bold"))
        out.table(rows)


def _affected(result: Json, root: str) -> Parts:
    where = place(root, result["path"], result.get("call_line") or result["start_line"])
    row: Parts = ["", where, Span(result["symbol"] or TOP_LEVEL, "bold")]
    if result["relation"] == "changed":
        return [*row, result.get("change") or ""]
    facts = [
        result.get("via") and f"calls {result['via']}",
        result.get("depth", 1) > 1 and f"depth {result['depth']}",
        result.get("resolution"),
    ]
    return [*row, Span(", ".join(filter(None, facts)), "yellow" if result.get("resolution") == "ambiguous" else "dim")]
