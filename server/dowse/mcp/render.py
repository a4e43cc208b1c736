"""What each tool's reply says. A tool is one function and one row of `_PAGES`."""

from collections.abc import Callable

from dowse.core.operations import Json
from dowse.core.text import counted
from dowse.mcp.page import Entry, Page, lay_out


def render(tool: str, reply: Json, budget: int) -> str:
    return lay_out(_PAGES[tool](reply), reply["notes"], budget)


def _hits(reply: Json) -> Page:
    hits = reply["results"]
    if not hits:
        return Page("No results.")
    caption = "" if all("root" in hit for hit in hits) else f"Paths are relative to {reply['index']['root']}"
    return Page(f"{counted(len(hits), 'result')}, best first.", [_hit(hit) for hit in hits], caption)


def _hit(hit: Json) -> Entry:
    path = f"{hit['root']}/{hit['path']}" if "root" in hit else hit["path"]
    start, end, snippet = hit["start_line"], hit["end_line"], hit.get("snippet") or ""
    first = hit.get("snippet_line") or start
    last = first + snippet.count("\n")
    facts = [
        hit.get("symbol") and hit.get("kind"),
        hit.get("cell") and f"cell {hit['cell']}",
        hit.get("source") == "buffer" and "unsaved in an editor",
        hit.get("excluded_reason") and f"text withheld: {hit['excluded_reason']}",
        snippet and (first > start or last < end) and f"excerpt from line {first}",
    ]
    details = ", ".join(fact for fact in facts if fact)
    parts = [f"## {path}:{start}-{end}", hit.get("symbol"), details and f"({details})"]
    return Entry(" ".join(part for part in parts if part), snippet)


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
    "index_codebase": _accepted,
    "get_indexing_status": _status,
    "clear_index": _cleared,
}
