"""The page of `search_text`."""

from dowse.api.arguments import SearchText
from dowse.api.replies import TextReply
from dowse.mcp.page import Entry, Page, lay_out


def render(reply: TextReply, arguments: SearchText, budget: int) -> str:
    entries = [Entry(f"{hit.path}:{hit.start_line}", hit.snippet or "") for hit in reply.results]
    return lay_out(Page(f"{reply.total} lines.", entries), reply.notes, budget)
