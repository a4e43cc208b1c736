"""`\\w`, `\\d` and `\\s` as Unicode defines them (UTS #18) and ripgrep reads them. RE2's own know only ASCII."""

import re
import sys
import unicodedata
from functools import cache
from itertools import groupby

_WORD_CATEGORIES = frozenset({"Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Me", "Nd", "Nl", "Pc"})
# The joiners, and the circled and squared letters, which count as alphabetic although they are symbols.
_OTHER_WORD = re.compile("[\u200c\u200d\u24b6-\u24e9\U0001f130-\U0001f149\U0001f150-\U0001f169\U0001f170-\U0001f189]")
# Between these planes nothing is assigned, and after them there is only private use.
_PLANES = (range(0x40000), range(0xE0000, 0xE1000))
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


def is_word(character: str) -> bool:
    category = unicodedata.category(character)
    return category in _WORD_CATEGORIES or (category in ("So", "Cf") and bool(_OTHER_WORD.match(character)))


def _is_space(character: str) -> bool:
    return character.isspace() and character not in "\x1c\x1d\x1e\x1f"


_MEMBERSHIP = {"w": is_word, "d": str.isdecimal, "s": _is_space}


def spelled_out(character_set: str, only_ascii: bool) -> str:
    """A set such as `\\w` or `[^\\s,]`, with ranges for those classes. For ASCII text, few of them are needed."""

    def ranges(escape: re.Match[str]) -> str:
        return _ranges(escape[1], only_ascii) if escape[1] in "wWdDsS" else escape[0]

    return _ESCAPE.sub(ranges, f"[{character_set}]" if character_set.startswith("\\") else character_set)


@cache
def _ranges(letter: str, only_ascii: bool) -> str:
    edges = []
    for codes in [range(128)] if only_ascii else _PLANES:
        start = codes.start
        for is_member, run in groupby(map(_MEMBERSHIP[letter.lower()], map(chr, codes))):
            end = start + len(list(run))
            edges += [start, end] if is_member else []
            start = end
    if letter.isupper():
        edges = [0, *edges, 128 if only_ascii else sys.maxunicode + 1]
    pairs = zip(edges[::2], edges[1::2], strict=True)
    return "".join(f"\\x{{{start:x}}}-\\x{{{end - 1:x}}}" for start, end in pairs)
