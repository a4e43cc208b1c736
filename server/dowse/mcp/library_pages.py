"""What the tools for library docs say. A reply holds many passages, so each heading is as short as it can be."""

from textwrap import dedent

from dowse.api.replies import DocsReply, Reply
from dowse.api.results import DocHit, LibraryInfo
from dowse.client.wording import dependency_kind, index_of, lacks_signature, none_found
from dowse.core.text import counted
from dowse.mcp.entries import heading, lines_of, masking_of
from dowse.mcp.page import Entry, Page

_MOST_USERS = 5


def libraries(reply: Reply[LibraryInfo]) -> Page:
    found = reply.results
    return Page(f"{counted(len(found), 'result')}, best first. query-docs takes the id.", list(map(_library, found)))


def _library(library: LibraryInfo) -> Entry:
    facts = [dependency_kind(library)]
    if (users := library.used_by) and users != ["."]:
        more = f" and {len(users) - _MOST_USERS} more" if len(users) > _MOST_USERS else ""
        facts.append(f"used by {', '.join(users[:_MOST_USERS])}{more}")
    return Entry(f"## {library.id} ({'; '.join(facts)})", library.summary)


def docs(reply: DocsReply) -> Page:
    hits = reply.results
    if not hits:
        summary = none_found(reply, "results", "No results. Try other words, or a name in the library.", True)
        return Page(summary, [Entry(f"Looked in {reply.library.id}")])
    folders = {hit.library: hit.root or index_of(reply).root for hit in hits}
    caption = "; ".join(f"{library} is in {folder}" for library, folder in folders.items())
    entries = list(map(_passage, hits))
    if related := reply.related:
        entries.append(Entry(f"## Related public names: {', '.join(related)}", ""))
    return Page(f"{counted(len(hits), 'passage')}, best first.", entries, caption)


def _passage(hit: DocHit) -> Entry:
    # The caption has the whole id, and a Go module's host would be repeated in every heading.
    name = hit.library_name.split("/", 2)[-1] if hit.library.startswith("/go/") else hit.library_name
    marks = hit.deprecated and "deprecated", hit.public is False and "internal", masking_of(hit)
    title = heading(f"{name}@{hit.version} {lines_of(hit)}", hit.import_name or hit.symbol, *marks)
    return Entry(f"{title}: {hit.signature}" if lacks_signature(hit) else title, dedent(hit.snippet or ""))
