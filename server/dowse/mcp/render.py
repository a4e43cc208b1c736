"""What each tool's reply says. A tool is one function and one row of `_PAGES`."""

from collections.abc import Callable

from dowse.api.arguments import Json
from dowse.core.text import counted
from dowse.mcp import graph_pages, library_pages
from dowse.mcp.entries import caption, code_entry
from dowse.mcp.page import Entry, Page, lay_out


def render(tool: str, reply: Json, budget: int) -> str:
    page = graph_pages.candidates if reply.get("candidates") else _PAGES.get(tool, _hits)
    return lay_out(page(reply), reply["notes"], budget)


def _hits(reply: Json) -> Page:
    hits = reply["results"]
    if not hits:
        return Page("No results.")
    return Page(f"{counted(len(hits), 'result')}, best first.", [code_entry(hit) for hit in hits], caption(reply))


def _status(reply: Json) -> Page:
    indexes = reply.get("indexes") or [reply["index"]]
    labels = [f"Folder {number}" for number in range(1, len(indexes) + 1)] if len(indexes) > 1 else ["The folder"]
    sentences, entries = [], []
    for label, index in zip(labels, indexes, strict=True):
        sentences.append(f"{label} {_condition(index)}")
        # The cause of a failure may name files.
        entries.append(Entry(f"{label}: {index['root']}", index.get("error") or ""))
    return Page("\n".join(sentences), entries)


def _condition(index: Json) -> str:
    if index["state"] == "not_found":
        return "is not indexed. A search starts indexing it."
    if index["state"] == "indexfailed":
        return "could not be indexed; the cause is below. index_codebase tries again."
    facts = [
        counted(index["files"], "file"),
        counted(index["chunks"], "chunk"),
        f"{index['skipped']:,} skipped",
        f"{counted(index['pending_files'], 'file')} behind the disk",
        f"keyword search {index['keyword']}",
        f"semantic search {index['semantic']}",
    ]
    if index.get("paused"):
        facts.append("embedding paused")
    if download := index.get("download"):
        facts.append(f"fetching the model ({download['done'] / 1e6:.0f} MB so far)")
    if index["state"] == "indexed":
        return f"is fully indexed and ready for search: {', '.join(facts)}."
    return f"is being indexed ({index.get('phase') or 'starting'}, {index['progress']}%): {', '.join(facts)}."


def _accepted(reply: Json) -> Page:
    page = _status(reply)
    return page._replace(summary=f"Indexing runs in the background; get_indexing_status follows it.\n{page.summary}")


def _cleared(reply: Json) -> Page:
    return Page("The index is deleted. A search or index_codebase builds it again.", [Entry(reply["index"]["root"])])


_PAGES: dict[str, Callable[[Json], Page]] = {
    "search_code": _hits,
    "find_symbol": _hits,
    "find_similar": _hits,
    "trace_calls": graph_pages.trace,
    "analyze_impact": graph_pages.impact,
    "get_context": graph_pages.context,
    "debug_context": graph_pages.frames,
    "resolve-library-id": library_pages.libraries,
    "query-docs": library_pages.docs,
    "index_codebase": _accepted,
    "get_indexing_status": _status,
    "clear_index": _cleared,
}
