"""Digests: the few words of a function or a file that are worth embedding. Raw code costs six times as much."""

import re
from typing import NamedTuple

import xxhash

from dowse.core.words import split_words

# Part of every key. Raise it when a digest's wording changes, so that old and new vectors never mix.
_RECIPE = 1
_DOC_CHARACTERS = 160
_WORDS = 80
_LONGEST_BODY = 6_000
_NOISE = frozenset(
    "a an and are as at be bool boolean by case char class const def define do elif else end endif false final fn "
    "for from fun func function if ifdef ifndef import in include int is it let local long mut new nil none not "
    "null of on or override param private protected pub public return returns self static str string struct that "
    "the then this to true typedef unsigned val var void with".split()
)
_DOC_MARKUP = re.compile(r"<[^<>\n]{1,40}>|[@\\]\w+|[^\w\s.,'()]+")
_LICENCE = re.compile(r"(?i)copyright|licen[cs]e|spdx")


class Passage(NamedTuple):
    """All that a digest is made from."""

    place: str
    name: str
    doc: str
    body: str

    def key(self) -> int:
        """Stands for the digest, which is too slow to make for every unit before the first answer."""
        return xxhash.xxh3_64_intdigest("\0".join(self).encode(), seed=_RECIPE) >> 1 or 1

    def digest(self) -> str:
        doc = "" if _LICENCE.search(self.doc[:600]) else " ".join(_DOC_MARKUP.sub(" ", self.doc[:600]).split())
        head = f"{' '.join(split_words(self.place))}: {' '.join(split_words(self.name))}. {doc[:_DOC_CHARACTERS]}"
        said = set(split_words(head)) | _NOISE
        words = dict.fromkeys(split_words(self.body[:_LONGEST_BODY]))
        fresh = [word for word in words if word not in said and len(word) > 1 and not word.isdigit()]
        return f"{head} {' '.join(fresh[:_WORDS])}"
