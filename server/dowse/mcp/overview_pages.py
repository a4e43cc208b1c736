"""The page of `get_overview`."""

from dowse.api.overview import OverviewReply
from dowse.mcp.page import Entry, Page, lay_out


def render(reply: OverviewReply, budget: int) -> str:
    return lay_out(Page("An overview.", [Entry(hit.path) for hit in reply.results]), reply.notes, budget)
