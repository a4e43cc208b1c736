"""Cuts long documentation into paragraphs, so that one option among fifty can be found and shown by itself."""

import re
from collections.abc import Iterator

from dowse.extract.records import Chunk, Outline

_LONG_LINES = 16
_FEWEST_CHARACTERS = 120
_BLANK = re.compile(r"[\s*/#!]*")
# An entry in a list of parameters, as Sphinx, Google, Markdown and JSDoc styles start one.
_ENTRY = re.compile(r"[\s*/#]*(?::param |@param |@property |[-*] \**`?\w+`?\** ?[-:(]|\w+ \([^()]+\):)")
_FENCE = re.compile(r"[\s*/#!]*```")
_LONGEST_EXAMPLE = 25


def by_paragraph(outline: Outline, text: str, is_prose: bool) -> Outline:
    lines = text.split("\n")
    chunks: list[Chunk] = []
    for chunk in outline.chunks:
        first, last = chunk.start_line, chunk.end_line
        if not is_prose:
            owner = outline.definitions[chunk.definition] if chunk.definition >= 0 else None
            first, last = (max(first, owner.doc_start), min(last, owner.doc_end)) if owner else (0, 0)
        starts = [chunk.start_line, *(_paragraph_starts(lines, first, last) if last - first >= _LONG_LINES else ())]
        for start, following in zip(starts, [*starts[1:], chunk.end_line + 1], strict=True):
            end = next(end for end in range(following - 1, start - 1, -1) if lines[end - 1].strip())
            chunks.append(Chunk(start, end, chunk.definition))
    return outline._replace(chunks=chunks)


def _paragraph_starts(lines: list[str], first: int, last: int) -> Iterator[int]:
    """The lines that open a paragraph. An example stays with the sentence that introduces it, unless it is long."""
    held, fence_line, depth = 0, 0, _indent(lines[first - 1])
    for number in range(first, last):
        line = lines[number - 1]
        is_fence = _FENCE.match(line) is not None
        in_example = is_fence or (fence_line and number - fence_line < _LONGEST_EXAMPLE and _is_short(lines, number))
        follows_blank = number > first and _BLANK.fullmatch(lines[number - 2]) and not _BLANK.fullmatch(line)
        opens_paragraph = _ENTRY.match(line) or (follows_blank and (fence_line or _indent(line) <= depth))
        if opens_paragraph and held >= _FEWEST_CHARACTERS and not in_example:
            yield number
            held = 0
        if is_fence:
            fence_line = 0 if fence_line else number
        held += len(line.strip())


def _is_short(lines: list[str], number: int) -> bool:
    return any(map(_FENCE.match, lines[number - 1 : number + _LONGEST_EXAMPLE]))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
