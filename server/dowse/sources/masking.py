"""Puts a marker in place of each likely secret. All text passes through here before it is indexed, sent or shown."""

import re
import threading
from typing import NamedTuple

from cachetools import LRUCache, cached
from xxhash import xxh3_64_intdigest

from dowse.languages.table import follows_calls, language_of
from dowse.sources.secrets import Span, find_secrets

_MARKER, _SHORT_MARKER = "MASKED_SECRET", "MASKED"
_ANY_MARKER = re.compile(rf"{_SHORT_MARKER}|\*{{2,}}")
_REMEMBERED_FILES = 20_000
_BARE_LINE_END = re.compile(r"(?:\\n|[^\w\n]){0,20}(?:\n|\Z)")
# Their programs set variables to bare words, as settings do.
_SHELLS = frozenset({"bash", "shell", "powershell"})


class Mask(NamedTuple):
    """Where a marker stands in masked text: its line from 1, and its offsets in characters."""

    line: int
    start: int
    end: int


class Masked(NamedTuple):
    text: str
    masks: tuple[Mask, ...] = ()


def mask(path: str, text: str) -> Masked:
    """Every word keeps its line and column. The marker is a word too, so the text parses as before."""
    language = language_of(path)
    parts, masks = [], []
    line, position, length = 1, 0, 0
    for start, end in _secrets_of(text, follows_calls(language) and language not in _SHELLS):
        # The value's length shows only where the columns of later words depend on it.
        marker = _MARKER if _BARE_LINE_END.match(text, end) else _marker_of_width(end - start)
        line += text.count("\n", position, start)
        length += start - position + len(marker)
        parts += [text[position:start], marker]
        masks.append(Mask(line, length - len(marker), length))
        position = end
    return Masked("".join([*parts, text[position:]]), tuple(masks))


def count_masks(snippet: str, on_its_lines: int) -> int | None:
    """How many masked values a snippet shows. It may be a part of a line, which leaves some out."""
    return min(on_its_lines, len(_ANY_MARKER.findall(snippet))) or None if on_its_lines else None


def _marker_of_width(width: int) -> str:
    fitting = (marker.ljust(width, "_") for marker in (_MARKER, _SHORT_MARKER) if len(marker) <= width)
    return next(fitting, "*" * width)


@cached(
    LRUCache(_REMEMBERED_FILES),
    key=lambda text, is_code: (xxh3_64_intdigest(text.encode(errors="replace")), is_code),
    lock=threading.Lock(),
)
def _secrets_of(text: str, is_code: bool) -> list[Span]:
    """Remembered, since finding them takes far longer than reading or searching a file."""
    return find_secrets(text, is_code=is_code)
