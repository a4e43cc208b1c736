"""Which lines of a snippet to show, when there is no room for all."""

import re

from dowse.api.results import FrameHit, Hit, RelatedHit

# Ten whole functions would scroll the best one far out of sight.
PREVIEW_LINES = 12
_LINES_BEFORE_MATCH = 2
_FEWEST_LINES = 3


def preview(lines: list[str], query: str) -> range:
    """The first lines, unless a later stretch holds more of the query's words."""
    if len(lines) <= PREVIEW_LINES + 1:
        return range(len(lines))
    found = _words_by_line(lines, query)
    starts = [max(0, number - _LINES_BEFORE_MATCH) for number, line_roots in enumerate(found) if line_roots]
    best = max([0, *starts], key=lambda start: len(set().union(*found[start : start + PREVIEW_LINES])))
    start = min(best, len(lines) - PREVIEW_LINES)
    return range(start, start + PREVIEW_LINES)


def best_lines(hit: Hit, query: str, count: int) -> list[int]:
    """The offsets of the `count` neighbouring lines that say most about a hit. Blank lines are passed over."""
    lines = (hit.snippet or "").split("\n")
    offsets = [offset for offset, line in enumerate(lines) if line.strip()]
    if not offsets:
        return []
    use = hit.start_line if isinstance(hit, FrameHit) else hit.call_line if isinstance(hit, RelatedHit) else None
    focus = (use or hit.name_line or 0) - (hit.snippet_line or hit.start_line)
    start = offsets.index(focus) if focus in offsets else 0
    if use and focus in offsets:
        start = max(0, start - count // 2)
    else:
        found = _words_by_line([lines[offset] for offset in offsets], query)
        starts = [start, *(number for number, words in enumerate(found) if words)]
        start = max(starts, key=lambda start: (len(set().union(*found[start : start + count])), len(found[start])))
    return offsets[max(0, min(start, len(offsets) - count)) :][:count]


def _words_by_line(lines: list[str], query: str) -> list[set[str]]:
    # A word's first letters stand for its other forms.
    roots = {word[:5] for word in re.findall(r"[^\W_]{3,}", query.lower())}
    return [{root for root in roots if root in line} for line in map(str.lower, lines)]


def line_count(hit: Hit) -> int:
    """How many lines of its snippet are not blank."""
    return sum(bool(line.strip()) for line in (hit.snippet or "").split("\n"))


def growing_shares(lengths: list[int], head_start: int) -> list[list[int]]:
    """Ever larger ways to share a screen: each lists the hits that are shown, by their numbers of lines of code.

    The best hit gets a few lines, and `head_start` more. Then every hit gets its heading. After that all grow,
    each a line behind the one before it.
    """
    shares = [0]
    steps = [[0]]
    while shares[0] < min(lengths[0], _FEWEST_LINES + head_start):
        shares = [shares[0] + 1]
        steps.append(shares)
    steps += [shares + [0] * more for more in range(1, len(lengths))]
    shares = steps[-1]
    for most in range(_FEWEST_LINES + 1, max(lengths) + len(lengths) + _FEWEST_LINES):
        for rank, length in enumerate(lengths[: most - _FEWEST_LINES + 1]):
            if (share := min(length, most - rank + (0 if rank else head_start))) > shares[rank]:
                shares = [*shares[:rank], share, *shares[rank + 1 :]]
                steps.append(shares)
    return steps
