"""JSON files that exist to hold credentials. Any of their values may be one, so text search reads none of them."""

import re
from posixpath import basename

CREDENTIALS = "likely credentials"

_NAME = re.compile(
    r"\.?(?:auth|token|creds|local\.settings)\.json|.*(?:credential|secret|service[_-]?account|adminsdk).*\.json"
)
# Key files are often saved under any name. The length keeps translations and most placeholders out.
_FIELD = re.compile(
    r'"(?:private_?key|refresh_?token|client_?secret|secret_?access_?key)"\s*:\s*"(?:-----BEGIN|[\w/+=.~-]{20})'
    r'|"auths"\s*:\s*\{',
    re.IGNORECASE,
)


def holds_credentials(path: str, text: str) -> bool:
    name = basename(path).lower()
    return name.endswith(".json") and bool(_NAME.fullmatch(name) or _FIELD.search(text))
