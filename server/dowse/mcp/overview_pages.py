"""The page of `get_overview`."""

from collections import Counter

from dowse.api.overview import TITLES, OverviewReply, Section
from dowse.client.wording import index_of
from dowse.mcp.page import Entry, Page, lay_out


def render(reply: OverviewReply, budget: int) -> str:
    # The daemon has fitted the rows. If notes on the index have since taken their room, each section loses its last.
    sizes, seen, entries = Counter(row.section for row in reply.results), Counter[Section](), []
    for row in reply.results:
        rank = 100 * seen[row.section] // sizes[row.section]
        entries.append(Entry(row.row, group=f"{TITLES[row.section]}:", rank=rank))
        seen[row.section] += 1
    return lay_out(Page(reply.summary, entries, f"In {index_of(reply).root}"), reply.notes, budget)
