"""The parts that every page of results is made of."""

from dowse.api.arguments import Json
from dowse.mcp.page import Entry


def caption(reply: Json) -> str:
    return "" if all("root" in hit for hit in reply["results"]) else f"Paths are relative to {reply['index']['root']}"


def named(definition: Json) -> str:
    return f"{definition['symbol']} ({definition['path']}:{definition.get('name_line') or definition['start_line']})"


def entry(hit: Json, title: str | None, *facts: object) -> Entry:
    """A result's place, a title, and those of the facts that are not empty."""
    path = f"{hit['root']}/{hit['path']}" if "root" in hit else hit["path"]
    start, end = hit["start_line"], hit["end_line"]
    usual = [
        hit.get("cell") and f"cell {hit['cell']}",
        hit.get("source") == "buffer" and "unsaved in an editor",
        hit.get("excluded_reason") and f"text withheld: {hit['excluded_reason']}",
    ]
    details = ", ".join(str(fact) for fact in (*facts, *usual) if fact)
    parts = [f"## {path}:{start}{f'-{end}' if end > start else ''}", title, details and f"({details})"]
    return Entry(" ".join(part for part in parts if part), hit.get("snippet") or "")


def code_entry(hit: Json, *facts: object) -> Entry:
    """A hit that shows all or a part of its range."""
    start, snippet = hit["start_line"], hit.get("snippet") or ""
    first = hit.get("snippet_line") or start
    is_part = snippet and (first > start or first + snippet.count("\n") < hit["end_line"])
    kind = hit.get("symbol") and hit.get("kind")
    found = entry(hit, hit.get("symbol"), *facts, kind, is_part and f"excerpt from line {first}")
    signature = hit.get("signature")
    if snippet and signature and _starts_below(hit, first, signature):
        return found._replace(heading=f"{found.heading}: {signature}")
    return found


def _starts_below(hit: Json, first: int, signature: str) -> bool:
    # The later parts of a long function start below its signature even when they are shown whole.
    opening = signature.partition("(")[0]
    return first > hit.get("name_line", 0) and opening not in " ".join(hit["snippet"].split())
