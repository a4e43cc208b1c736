"""A string with holes, such as `user %d not found`, and how it lines up with what a user has pasted."""

import re
from typing import NamedTuple

from dowse.core.words import UNSPACED

HOLE = "{}"

_MOST_TOKENS = 200
_MOST_TOKENS_IN_A_HOLE = 40
_HOLES = (
    r"%(?:\(\w{1,40}\)|\[\d\]|\d\$)?[-+#0]?[\d*]{0,3}(?:\.[\d*]{1,2})?(?:ll|[lzh](?=[dux]))?[a-zA-Z@]"
    r"|[$#%]?\{\{?[^{}]{0,100}+\}\}?|\\\((?:[^()]|\([^()]{0,60}+\)){0,100}+\)|\$\w++(?:->\w++)?"
    r"|(?<![\w:]):[a-zA-Z_]\w*+|(?<=/)(?:<[\w:]{1,40}+>|\[[\w.]{1,40}+\]|\*\w*+)"
)
# Quotes, escapes and markup differ between a string and what is printed of it.
_UNSEEN = r"""\\[nrt]|[\\'"`‘’“”«»„]|</?[a-z0-9]{1,10}+ ?/?>"""
_TOKEN = re.compile(rf"({_HOLES})|{_UNSEEN}|([{UNSPACED}]|\d+|[^\W\d{UNSPACED}]+|\S)")
_CLOSING = frozenset(".!?:;,…。！？：")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match


class Overlap(NamedTuple):
    """The tokens of the pasted text that a template spells out, and how much of each text lies outside the overlap."""

    fixed: list[int]
    before: int
    after: int
    # Of the characters that the template spells out, the share that was pasted.
    share: float


def tokens_of(text: str) -> list[str]:
    """Words in lower case, numbers, marks and holes."""
    tokens: list[str] = []
    for hole, token in _TOKEN.findall(text):
        if token or (hole and tokens[-1:] != [HOLE]):
            tokens.append(token.casefold() or HOLE)
    return tokens


def template_of(text: str) -> list[str]:
    """The tokens of a whole string, less the marks that end a sentence, which people seldom copy."""
    tokens = tokens_of(text)[:_MOST_TOKENS]
    while tokens and tokens[-1] in _CLOSING:
        tokens.pop()
    return tokens


def count_words(tokens: list[str]) -> float:
    """In a script without spaces, two characters count as a word."""
    return sum(0.5 if _IS_UNSPACED(token) else token[0].isalpha() or token[0] == "_" for token in tokens)


def overlap(pasted: list[str], template: list[str], is_route: bool) -> Overlap | None:
    """The longest stretch in which the two agree. At each of its ends, one of them ends."""
    starts = [(0, at) for at, token in enumerate(template) if token == pasted[0]]
    if first := next((at + 1 for at, token in enumerate(template) if token != HOLE), 0):
        starts += [(at, first - 1) for at, token in enumerate(pasted) if at and token == template[first - 1]]
    best: Overlap | None = None
    for start, at in starts:
        fixed, end = _follow(pasted, start, template, at, is_route)
        if fixed and (best is None or len(fixed) > len(best.fixed)):
            spelt = sum(len(token) for token in template if token != HOLE)
            before = 0 if at and template[at - 1] == HOLE else start
            best = Overlap(fixed, before, len(pasted) - end, sum(len(pasted[each]) for each in fixed) / spelt)
    return best


def _follow(pasted: list[str], position: int, template: list[str], at: int, is_route: bool) -> tuple[list[int], int]:
    """The tokens that are spelt out from here on, and where the template ends. None are if the two part ways."""
    fixed = []
    while position < len(pasted) and at < len(template):
        if template[at] != HOLE:
            if pasted[position] != template[at]:
                return [], 0
            fixed.append(position)
            position += 1
        else:
            # A hole ends where the template's next tokens are found, and in a route at the next slash.
            following = ["/"] if is_route else template[at + 1 : at + 3]
            following = following[: following.index(HOLE)] if HOLE in following else following
            ends = range(position + 1, min(position + _MOST_TOKENS_IN_A_HOLE, len(pasted))) if following else ()
            position = next((end for end in ends if pasted[end : end + len(following)] == following), len(pasted))
        at += 1
    return fixed, position
