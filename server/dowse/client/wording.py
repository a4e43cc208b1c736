"""What the command line and the MCP server say alike about a reply. Above all, a partial one never sounds sure."""

from typing import Any

from dowse.api.replies import FramesReply, GraphReply, IndexStatus, Reply, TraceReply
from dowse.api.results import CallHit, DocHit, LibraryInfo
from dowse.core.text import counted

TOP_LEVEL = "(top level)"
LOOKED_AT = "in what was looked at"


def index_of(reply: Reply[Any]) -> IndexStatus:
    """The status of the index that answered. Only operations on all workspaces have none."""
    assert reply.index is not None
    return reply.index


def gap(reply: Reply[Any], by_meaning: bool = False) -> str | None:
    """Why the results may not be all that there is. Missing vectors count only for a search `by_meaning`."""
    indexes = reply.indexes or [index_of(reply)]
    if any(index.state == "indexfailed" for index in indexes):
        return "indexing failed"
    for index in indexes:
        if index.keyword != "ready" or index.pending_files or (by_meaning and index.state == "indexing"):
            return "the index is not complete yet"
    return "the list is cut" if isinstance(reply, GraphReply | FramesReply) and reply.truncated else None


def none_found(reply: Reply[Any], things: str, sure: str = "", by_meaning: bool = False) -> str:
    """The sentence for a reply with no results. `sure` replaces the usual one, if nothing can have been missed."""
    if reason := gap(reply, by_meaning):
        return f"No {things} found {LOOKED_AT}, but {reason}."
    return sure or f"No {things} found."


def none_traced(reply: TraceReply) -> str:
    if reply.direction == "callees":
        return none_found(reply, "calls", "It makes no calls.")
    return none_found(reply, "call path" if reply.direction == "path" else "callers")


def amount(reply: Reply[Any], number: int, noun: str) -> str:
    """A count of results, which in a partial reply is only a lower bound."""
    if not gap(reply):
        return counted(number, noun)
    return f"at least {counted(number, noun)}" if number else f"no {noun}s {LOOKED_AT}"


def doubt(site: CallHit) -> str:
    """The reasons for a resolution that is neither sure nor absent."""
    return "; ".join(site.reasons) if site.resolution in ("likely", "ambiguous") else ""


def dependency_kind(library: LibraryInfo) -> str:
    return "added" if library.ecosystem == "docs" else "direct" if library.direct else "indirect"


def lacks_signature(hit: DocHit) -> bool:
    return "".join((hit.signature or "").split()) not in "".join((hit.snippet or "").split())
