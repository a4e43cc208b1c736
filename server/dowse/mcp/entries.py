"""The parts that every page of results is made of."""

from typing import Any

from dowse.api.replies import GraphReply, Reply
from dowse.api.results import Hit, Location
from dowse.client.wording import full_path, index_of
from dowse.core.text import counted
from dowse.mcp.page import Entry


def caption(reply: Reply[Any]) -> str:
    is_rooted = reply.results and all(isinstance(hit, Location) and hit.root for hit in reply.results)
    return "" if is_rooted else f"Paths are relative to {index_of(reply).root}"


def looked_at(reply: Reply[Any]) -> list[Entry]:
    """What an empty reply is about, since the model may have meant another definition or folder."""
    if isinstance(reply, GraphReply) and reply.subject:
        return [Entry(f"Asked about {named(reply.subject)}")]
    return [Entry(f"Looked in {index.root}") for index in reply.indexes or [index_of(reply)]]


def named(definition: Location) -> str:
    return f"{definition.symbol} ({full_path(definition)}:{definition.name_line or definition.start_line})"


def lines_of(hit: Hit) -> str:
    return f"{hit.path}:{hit.start_line}{f'-{hit.end_line}' if hit.end_line > hit.start_line else ''}"


def heading(place: str, title: str | None, *facts: object, mark: str = "## ") -> str:
    """A place, a title, and those of the facts that are not empty."""
    details = ", ".join(str(fact) for fact in facts if fact)
    return " ".join(filter(None, [mark + place, title, details and f"({details})"]))


def entry(hit: Hit, title: str | None, *facts: object) -> Entry:
    place = f"{hit.root}/{lines_of(hit)}" if hit.root else lines_of(hit)
    return Entry(heading(place, title, *facts, *_usual_facts(hit)), hit.snippet or "")


def row(hit: Hit, line: int, title: str, *facts: object) -> Entry:
    """A hit as one line under its file's name, for lists that are long."""
    return Entry(
        heading(str(line), title, *facts, *_usual_facts(hit), mark=""), hit.snippet or "", f"## {full_path(hit)}"
    )


def _usual_facts(hit: Hit) -> list[object]:
    return [
        hit.cell and f"cell {hit.cell}",
        hit.source == "buffer" and "unsaved in an editor",
        masking_of(hit),
    ]


def masking_of(*hits: Hit) -> str | None:
    """Keeps a model from taking a marker for the file's own text."""
    count = sum(hit.masked or 0 for hit in hits)
    return f"{counted(count, 'value')} MASKED as secret; the file differs, so never write the marker" if count else None


def code_entry(hit: Hit, *facts: object) -> Entry:
    """A hit that shows all or a part of its range."""
    snippet, first = hit.snippet or "", hit.snippet_line or hit.start_line
    is_part = snippet and (first > hit.start_line or first + snippet.count("\n") < hit.end_line)
    facts += (hit.approximate and "approximate name", hit.copies and f"{hit.copies} more like it")
    facts += (hit.symbol and hit.kind,)
    found = entry(hit, hit.symbol, *facts, is_part and f"excerpt from line {first}")
    found = found._replace(bare_heading=entry(hit, hit.symbol, *facts).heading)
    # The later parts of a long function start below its signature even when they are shown whole.
    is_below = snippet and first > (hit.name_line or 0)
    if is_below and hit.signature and hit.signature.partition("(")[0] not in " ".join(snippet.split()):
        return found._replace(heading=f"{found.heading}: {hit.signature}")
    return found
