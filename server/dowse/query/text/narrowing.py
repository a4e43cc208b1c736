"""Rules out the files that lack a string which every match must hold. When in doubt, it keeps a file."""

import unicodedata
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from dowse.index import trigrams
from dowse.index.container import Array
from dowse.query.text.matching import Pattern


@dataclass
class _Group:
    """The files that may match a group's finished alternatives, and its present one as far as it has been read."""

    earlier: Array
    present: Array


def may_match(pattern: Pattern, sketches: Array) -> Array:
    """Which of some files, given by their sketches, may have a matching line."""
    ignores_case = pattern.ignore_case or any(
        kind in ("flags", "open") and "i" in text for kind, text in pattern.tokens
    )
    tokens = [token for token in pattern.tokens if token.kind != "flags"]
    every, none = np.ones(len(sketches), bool), np.zeros(len(sketches), bool)
    groups, string = [_Group(none, every)], ""
    for (kind, text), following in zip_longest([*tokens, ("end", "")], tokens[1:]):
        # What is repeated may be absent.
        is_needed = not (following and following.kind == "repeat")
        if kind == "character" and is_needed and not (ignores_case and _may_have_other_cases(text)):
            string += text
            continue
        # A blank line is in no chunk, and so in no sketch.
        if string.strip():
            groups[-1].present = groups[-1].present & trigrams.may_hold(sketches, string)
        string = ""
        if kind == "open":
            groups.append(_Group(none, every))
        elif kind == "or":
            groups[-1] = _Group(groups[-1].earlier | groups[-1].present, every)
        elif kind == "close":
            closed = groups.pop()
            groups[-1].present = groups[-1].present & (closed.earlier | closed.present if is_needed else every)
    return np.asarray(groups[0].earlier | groups[0].present)


def _may_have_other_cases(character: str) -> bool:
    """Whether it may match bytes that a sketch does not take for the same."""
    return not character.isascii() and unicodedata.category(character) != "Lo"
