"""What a package says about itself, made fit to appear in ids, lists and error messages."""

import re

from dowse.core.text import visible_line

_SUMMARY_CHARACTERS = 200
_VERSION = re.compile(r"v?[0-9][0-9A-Za-z.+!_-]{0,99}")
_REPOSITORY = re.compile(
    r"(?:^|^(?:github|gitlab|bitbucket):|\b(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)[:/])"
    r"(?!sponsors/|orgs/)([\w-]{1,60}/[\w.-]{1,100}?)(?:\.git)?(?:[/#?]|$)",
    re.ASCII,
)


def is_version(value: object) -> bool:
    return isinstance(value, str) and bool(_VERSION.fullmatch(value))


def summary(value: object) -> str:
    words = value[: 4 * _SUMMARY_CHARACTERS].split() if isinstance(value, str) else []
    line = visible_line(" ".join(words))
    return line if len(line) <= _SUMMARY_CHARACTERS else f"{line[: _SUMMARY_CHARACTERS - 1]}…"


def repository(address: object) -> str:
    """A repository as "owner/name", from an address or npm's short forms."""
    found = _REPOSITORY.search(address[:500].strip()) if isinstance(address, str) else None
    return found[1] if found else ""
