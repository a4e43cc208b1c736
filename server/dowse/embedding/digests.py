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
        doc = " ".join(_DOC_MARKUP.sub(" ", self.doc[:600]).split())
        doc = doc if len(doc) <= _DOC_CHARACTERS else doc[:_DOC_CHARACTERS].rpartition(" ")[0]
        place, name = split_words(self.place), split_words(self.name)
        # A class that is named after its file need not be named twice.
        title = name if name[: len(place)] == place else [*place, ":", *name]
        head = f"{' '.join(title)}. {doc}"
        said = set(split_words(head)) | _NOISE
        words = dict.fromkeys(split_words(self.body[:_LONGEST_BODY]))
        fresh = [word for word in words if word not in said and len(word) > 1 and not word.isdigit()]
        return f"{head} {' '.join(fresh[:_WORDS])}"
