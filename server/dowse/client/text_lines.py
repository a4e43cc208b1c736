"""What the command line and the MCP server show alike of a text search."""

from dowse.api.replies import TextReply
from dowse.api.results import TextHit
from dowse.client.wording import LOOKED_AT, amount, none_found


def none_matched(reply: TextReply) -> str:
    if reply.total:
        return f"No lines are on this page, of {reply.total:,} in all."
    return none_found(reply, "matching lines", f"No matching lines found {LOOKED_AT}.")


def lines_shown(reply: TextReply, offset: int, shown: int) -> str:
    """The total, and which of them are shown."""
    total = amount(reply, reply.total, "matching line")
    if shown == reply.total:
        return total
    return f"{offset + 1:,}-{offset + shown:,} of {total}" if shown else f"none of {total}"


def definition_of(hit: TextHit) -> tuple[object, ...]:
    """What the lines of one definition have in common."""
    return hit.root, hit.path, hit.cell, hit.symbol, hit.symbol_line


def shown_parts(hit: TextHit) -> tuple[str, str, str]:
    """A line before, in and after its first match, without indentation, and with … where a long one is cut."""
    text, start = (hit.snippet or "").replace("\t", " "), (hit.name_column or 0) - hit.snippet_column
    end, is_cut = start + hit.match_length, hit.snippet_column + len(text) < (hit.line_length or 0)
    return "…" * bool(hit.snippet_column) + text[:start].lstrip(), text[start:end], text[end:] + "…" * is_cut
