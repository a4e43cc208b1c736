"""Choosing the lines of a hit to show, when not all of them fit."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from dowse.api import limits
from dowse.api.results import Hit
from dowse.index.terms import stem
from dowse.query.reader import Finding

_FEWEST_CHARACTERS = 60
# What a result takes of a reply's text besides its own words, and what the reply takes besides results.
_RESULT_OVERHEAD = 60
_REPLY_OVERHEAD = 450
# The same in parts: a heading's marks, lines and kind, and the words that say where an excerpt starts.
_HEADING_OVERHEAD = 24
_EXCERPT_OVERHEAD = 24


class Excerpt(NamedTuple):
    text: str
    # Lines left out above it.
    skipped: int


def room_in(max_tokens: int) -> int:
    """The characters that a budget leaves for results."""
    return max_tokens * limits.CHARACTERS_PER_TOKEN - _REPLY_OVERHEAD


def cost_of(result: Hit) -> int:
    """The characters that a result takes of a reply's text."""
    return _RESULT_OVERHEAD + sum(
        len(part or "") for part in (result.path, result.symbol, result.signature, result.snippet)
    )


def add_snippets(findings: Sequence[Finding[Hit]], wanted: Sequence[str], max_tokens: int | None) -> list[str]:
    """Gives each result as much of its text as fits, and returns notes on what was cut."""
    lengths = [min(len(finding.text), limits.SNIPPET_CHARACTERS) for finding in findings]
    if max_tokens is not None:
        room = max(0, room_in(max_tokens))
        # However long the list, its best hits get some text. The client then leaves out the last ones.
        room = max(room // 4, room - sum(_heading_cost(finding.result) for finding in findings))
        if sum(lengths) > room:
            _add_within(room, findings, wanted, lengths)
            return ["Snippets were shortened or left out to fit the token budget."]
    for finding, length in zip(findings, lengths, strict=True):
        add_snippet(finding, wanted, length)
    is_cut = any(len(finding.text) > limits.SNIPPET_CHARACTERS for finding in findings)
    return [f"A snippet was cut to {limits.SNIPPET_CHARACTERS:,} characters."] if is_cut else []


def _heading_cost(result: Hit) -> int:
    return _HEADING_OVERHEAD + sum(len(part or "") for part in (result.root, result.path, result.symbol))


def _add_within(room: int, findings: Sequence[Finding[Hit]], wanted: Sequence[str], lengths: list[int]) -> None:
    """Each snippet takes its share of the room. Snippets are whole lines, so each leaves a little to the next."""
    spare = 0
    for finding, length, share in zip(findings, lengths, _share_budget(lengths, room), strict=True):
        spare, result = spare + share, finding.result
        if length <= spare:
            add_snippet(finding, wanted, length)
            spare -= length
            continue
        # An excerpt that starts below the signature has it in its heading.
        signature = len(result.signature or "")
        if (allowance := spare - _EXCERPT_OVERHEAD - signature) >= _FEWEST_CHARACTERS:
            add_snippet(finding, wanted, allowance)
            is_below = (result.snippet_line or 0) > (result.name_line or 0)
            spare -= len(result.snippet or "") + _EXCERPT_OVERHEAD + signature * is_below


def add_snippet(finding: Finding[Hit], wanted: Sequence[str], allowance: int) -> None:
    if allowance > 0:
        text, skipped = excerpt(finding.text, () if finding.is_literal else wanted, allowance, finding.name_offset)
        finding.show(text, finding.first_line + skipped)


def _share_budget(lengths: list[int], budget: int) -> list[int]:
    """Characters for each snippet. Better hits get more, and what a short one leaves goes to the others."""
    allowances, weights = [0] * len(lengths), [1 / (rank + 1.5) for rank in range(len(lengths))]
    # A small budget goes to the first few, since scraps of every hit help nobody.
    shown = range(min(len(lengths), 1 + budget // (3 * _FEWEST_CHARACTERS)))
    weight_left = sum(weights[: len(shown)])
    for rank in sorted(shown, key=lambda rank: lengths[rank] / weights[rank]):
        allowance = min(lengths[rank], int(budget * weights[rank] / weight_left + 1e-6))
        if allowance >= min(_FEWEST_CHARACTERS, lengths[rank]):
            allowances[rank] = allowance
            budget -= allowance
        weight_left -= weights[rank]
    return allowances


def needles(words: list[str]) -> list[str]:
    """What to look for in lower-case text: the part of each word that its other forms share."""
    roots = (stem(word) for word in words)
    return [root.removesuffix("i") if len(root) > 3 else root for root in roots if len(root) > 1]


def excerpt(text: str, wanted: Sequence[str], allowance: int, anchor: int) -> Excerpt:
    """The run of whole lines that holds most of what is wanted; failing that, the one from line `anchor`, from 0."""
    if len(text) <= allowance:
        return Excerpt(text, 0)
    lines, lowered = text.split("\n"), text.lower()
    gains = [0.0] * len(lines)
    gains[anchor] = 0.3
    for needle in wanted:
        if count := lowered.count(needle):
            line = position = 0
            for _ in range(count):
                found = lowered.find(needle, position)
                line += lowered.count("\n", position, found)
                gains[line] += count**-0.75
                position = found + len(needle)

    ends, totals = [0, *accumulate(len(line) + 1 for line in lines)], [0.0, *accumulate(gains)]
    best, best_gain, last = (0, 0), 0.0, 0
    for first, gain in enumerate(gains):
        if gain:
            last = max(last, first + 1)
            while last < len(lines) and ends[last + 1] - ends[first] <= allowance + 1:
                last += 1
            if totals[last] - totals[first] > best_gain + 1e-9:
                best, best_gain = (first, last), totals[last] - totals[first]
    first, last = best
    while first and ends[last] - ends[first - 1] <= allowance + 1:
        first -= 1
    while first < last - 1 and not lines[first].strip():
        first += 1
    return Excerpt("\n".join(lines[first:last]).rstrip("\n")[:allowance], first)
