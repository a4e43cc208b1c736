"""What each tool's reply says. A tool is one function and, unless it has pages, one row of `_PAGES`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from dowse.api import operations
from dowse.api.arguments import FindReferences, SearchText
from dowse.api.operations import Answer, Given, Operation
from dowse.api.overview import OverviewReply
from dowse.api.replies import GraphReply, IndexStatus, ReferencesReply, Reply, TextReply, next_page_note
from dowse.api.results import Hit, Result
from dowse.client.wording import index_of, none_found
from dowse.core.text import counted
from dowse.mcp import graph_pages, library_pages, overview_pages, text_pages
from dowse.mcp.entries import caption, code_entry, looked_at
from dowse.mcp.page import Entry, Page, lay_out


def render(operation: Operation[Given, Answer], reply: Answer, budget: int, arguments: Given | None = None) -> str:
    if isinstance(reply, GraphReply) and reply.candidates:
        return lay_out(graph_pages.candidates(reply), reply.notes, budget)
    if isinstance(reply, ReferencesReply) and isinstance(arguments, FindReferences):
        # The daemon's offset of the next page would skip the rows that do not fit, so the page gives its own.
        paging = next_page_note(len(reply.results), reply.total, arguments.offset)
        notes = [note for note in reply.notes if note != paging]
        return lay_out(graph_pages.references(reply, arguments), notes, budget)
    if isinstance(reply, TextReply) and isinstance(arguments, SearchText):
        return text_pages.render(reply, arguments, budget)
    if isinstance(reply, OverviewReply):
        return overview_pages.render(reply, budget)
    page = _PAGES[operation.name](reply)._replace(is_adjustable=hasattr(arguments, "max_tokens"))
    return lay_out(page, reply.notes, budget)


def _hits(reply: Reply[Hit], by_meaning: bool = True) -> Page:
    if not (hits := reply.results):
        return Page(none_found(reply, "results", "No results.", by_meaning), looked_at(reply))
    return Page(f"{counted(len(hits), 'result')}, best first.", [*map(code_entry, hits)], caption(reply), leaders=3)


def _status(reply: Reply[Result]) -> Page:
    indexes = reply.indexes or [index_of(reply)]
    labels = [f"Folder {number}" for number in range(1, len(indexes) + 1)] if len(indexes) > 1 else ["The folder"]
    sentences, entries = [], []
    for label, index in zip(labels, indexes, strict=True):
        sentences.append(f"{label} {_condition(index)}")
        # The cause of a failure may name files.
        entries.append(Entry(f"{label}: {index.root}", index.error or ""))
    return Page("\n".join(sentences), entries)


def _condition(index: IndexStatus) -> str:
    if index.state == "not_found":
        return "is not indexed. A search starts indexing it."
    if index.state == "indexfailed":
        return "could not be indexed; the cause is below. index_codebase tries again."
    facts = [
        counted(index.files, "file"),
        counted(index.chunks, "chunk"),
        f"{index.skipped:,} skipped",
        f"{counted(index.pending_files, 'file')} behind the disk",
        f"keyword search {index.keyword}",
        f"semantic search {index.semantic}",
    ]
    if index.occurrences == "building":
        facts.append("calls and references still being stored")
    if index.paused:
        facts.append("embedding paused")
    if download := index.download:
        facts.append(f"fetching the model ({download.done / 1e6:.0f} MB so far)")
    if index.state == "indexed":
        return f"is fully indexed and ready for search: {', '.join(facts)}."
    return f"is being indexed ({index.phase or 'starting'}, {index.progress}%): {', '.join(facts)}."


def _accepted(reply: Reply[Result]) -> Page:
    page = _status(reply)
    return page._replace(summary=f"Indexing runs in the background; get_indexing_status follows it.\n{page.summary}")


def _cleared(reply: Reply[Result]) -> Page:
    return Page("The index is deleted. A search or index_codebase builds it again.", [Entry(index_of(reply).root)])


def _row(operation: Operation[Any, Answer], page: Callable[[Answer], Page]) -> tuple[str, Callable[[Any], Page]]:
    """A row of `_PAGES`. The type checker sees here that the page takes the operation's reply."""
    return operation.name, page


_PAGES = dict(
    [
        _row(operations.SEARCH_CODE, _hits),
        _row(operations.FIND_SYMBOL, partial(_hits, by_meaning=False)),
        _row(operations.FIND_SIMILAR, _hits),
        _row(operations.TRACE_CALLS, graph_pages.trace),
        _row(operations.ANALYZE_IMPACT, graph_pages.impact),
        _row(operations.GET_CONTEXT, graph_pages.context),
        _row(operations.DEBUG_CONTEXT, graph_pages.frames),
        _row(operations.RESOLVE_LIBRARY_ID, library_pages.libraries),
        _row(operations.QUERY_DOCS, library_pages.docs),
        _row(operations.INDEX_CODEBASE, _accepted),
        _row(operations.GET_INDEXING_STATUS, _status),
        _row(operations.CLEAR_INDEX, _cleared),
    ]
)
