"""Which clients get a reply's JSON beside its text."""

import re
from typing import Literal

Replies = Literal["text", "both"]

# These show their model the JSON in place of the text, which loses the fence, the caveats and the budget.
# VS Code sends its product's name, so each of its builds has its own, and may add an edition such as " - Insiders".
_HIDES_TEXT = re.compile(
    r"(claude-code|codex-mcp-client|codex_cli_rs"
    r"|visual studio code|code - oss|code-server|vscodium|openvscode server|positron)($|[ /])",
    re.IGNORECASE,
)


def replies_for(client: str) -> Replies:
    """What suits the client with this name or `User-Agent`."""
    return "text" if _HIDES_TEXT.match(client) else "both"
