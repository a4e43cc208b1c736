"""What the tools for library docs say. A reply holds many passages, so each heading is as short as it can be."""

from textwrap import dedent

from dowse.api.arguments import Json
from dowse.core.text import counted
from dowse.mcp.page import Entry, Page

_MOST_USERS = 5


def libraries(reply: Json) -> Page:
    found = reply["results"]
    return Page(f"{counted(len(found), 'result')}, best first. query-docs takes the id.", list(map(_library, found)))


def _library(library: Json) -> Entry:
    facts = ["added" if library["ecosystem"] == "docs" else "direct" if library["direct"] else "indirect"]
    if (users := library["used_by"]) and users != ["."]:
        more = f" and {len(users) - _MOST_USERS} more" if len(users) > _MOST_USERS else ""
        facts.append(f"used by {', '.join(users[:_MOST_USERS])}{more}")
    return Entry(f"## {library['id']} ({'; '.join(facts)})", library["summary"])


def docs(reply: Json) -> Page:
    hits = reply["results"]
    if not hits:
        return Page("No results. Try other words, or a name in the library.")
    folders = {hit["library"]: hit.get("root") or reply["index"]["root"] for hit in hits}
    caption = "; ".join(f"{library} is in {folder}" for library, folder in folders.items())
    entries = list(map(_passage, hits))
    if related := reply.get("related"):
        entries.append(Entry(f"## Related public names: {', '.join(related)}", ""))
    return Page(f"{counted(len(hits), 'passage')}, best first.", entries, caption)


def _passage(hit: Json) -> Entry:
    start, end, snippet = hit["start_line"], hit["end_line"], dedent(hit.get("snippet") or "")
    marks = [mark for mark, holds in [("deprecated", hit.get("deprecated")), ("internal", _is_internal(hit))] if holds]
    parts = [
        f"## {_short_name(hit)}@{hit['version']} {hit['path']}:{start}{f'-{end}' if end > start else ''}",
        hit.get("import_name") or hit.get("symbol"),
        marks and f"({', '.join(marks)})",
    ]
    heading, signature = " ".join(part for part in parts if part), hit.get("signature") or ""
    if "".join(signature.split()) not in "".join(snippet.split()):
        heading += f": {signature}"
    return Entry(heading, snippet)


def _is_internal(hit: Json) -> bool:
    return hit.get("public") is False


def _short_name(hit: Json) -> str:
    """The caption has the whole id, and a Go module's host would be repeated in every heading."""
    name: str = hit["library_name"]
    return name.split("/", 2)[-1] if hit["library"].startswith("/go/") else name
