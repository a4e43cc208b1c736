"""The shape of code: what stays when its names change."""

import re
import string

import numpy as np

from dowse.index.container import Array

_MARKS = string.punctuation.replace("_", "\n").encode()
_NOT_MARKS = bytes(set(range(256)) - set(_MARKS))
_MARK_NUMBERS = bytes.maketrans(_MARKS, bytes(range(len(_MARKS))))
_TOKEN = re.compile(r"\w+|\S")
_COMMENT = re.compile(r'(?s:""".*?"""|/\*.*?\*/)|(?:^|(?<=\s))(?://|# |-- ).*', re.MULTILINE)


def mark_counts(texts: list[bytes]) -> Array:
    """How often each punctuation mark occurs in each text: a sketch that can be compared across a workspace."""
    marks = [text.translate(_MARK_NUMBERS, _NOT_MARKS) for text in texts]
    cells = np.repeat(np.arange(len(texts)) * len(_MARKS), [len(found) for found in marks])
    counts = np.bincount(cells + np.frombuffer(b"".join(marks), np.uint8), minlength=len(texts) * len(_MARKS))
    return np.asarray(counts.clip(max=255).reshape(-1, len(_MARKS)))


def skeleton(text: str) -> list[str]:
    """Tokens without comments, each name replaced by the distance to its last use, which renaming leaves alone."""
    last_use: dict[str, int] = {}
    tokens = []
    for position, token in enumerate(_TOKEN.findall(_COMMENT.sub("", text))):
        if token[0].isalnum() or token[0] == "_":
            tokens.append("name")
            tokens.append(f"@{position - last_use.get(token, position)}")
            last_use[token] = position
        else:
            tokens += (token, token)
    return tokens
