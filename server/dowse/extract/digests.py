"""Digests: the few words of a function or a file that are worth embedding. Raw code costs six times as much."""

import re
from typing import NamedTuple

import xxhash

from dowse.core.words import digest_words

# Part of every key. Raise it when a digest's wording changes, so that old and new vectors never mix.
_RECIPE = 1
_LONGEST_DOC = 600
_LONGEST_BODY = 6_000
_NOISE = frozenset(
    "a an and are as at be bool boolean by case char class const def define do elif else end endif false final fn for "
    "from fun func function if ifdef ifndef import in include int is it let local long mut new nil none not null of on "
    "or override param private protected pub public return returns self static str string struct that the then this "
    "to true typedef unsigned val var void with".split()
)
_DOC_MARKUP = re.compile(r"<[^<>\n]{1,40}>|[@\\]\w+|[^\w\s.,'()]+")
# Comments, and strings of three words or more: what a body says in a person's own words.
_REMARKS = re.compile(r'\s(?://+|#|--) (.*)|/\*(.{1,300}?)\*/|"([^"\n ]*+ [^"\n ]*+ [^"\n]*+)"')


class Size(NamedTuple):
    """How much of a passage goes into its digest. Embedding time is in proportion to it."""

    sentence_characters: int
    words: int


FULL = Size(160, 50)
BRIEF = Size(80, 22)
PROSE = Size(260, 56)


class Passage(NamedTuple):
    """All that a digest is made from."""

    place: str
    name: str
    doc: str
    body: str
    size: Size = FULL

    def key(self) -> int:
        """Stands for the digest, which is too slow to make for every chunk before the first answer."""
        seed = _RECIPE << 32 | self.size.sentence_characters << 16 | self.size.words
        return xxhash.xxh3_64_intdigest("\0".join(self[:4]).encode(), seed=seed) >> 1 or 1

    def digest(self) -> str:
        body, longest = self.body[:_LONGEST_BODY], self.size.sentence_characters
        remarks = " ".join(map("".join, _REMARKS.findall(body)))
        sentences = " ".join(_DOC_MARKUP.sub(" ", f"{self.doc} {remarks}"[:_LONGEST_DOC]).split())
        if len(sentences) > longest:
            sentences = sentences[:longest].rpartition(" ")[0] or sentences[:longest]
        place, name = digest_words(self.place), digest_words(self.name)
        # A class that is named after its file need not be named twice.
        title = name if name[: len(place)] == place else [*place, ":", *name] if name else place
        head = f"{' '.join(title)}. {sentences}"
        said = digest_words(head)
        needless = _NOISE.union(said)
        fresh = [word for word in dict.fromkeys(digest_words(body)) if word not in needless and _tells(word)]
        return f"{head} {' '.join(fresh[: max(0, self.size.words - len(said))])}"


def _tells(word: str) -> bool:
    # Of numbers, only the likes of status codes mean something to a model.
    return len(word) == 3 if word.isdigit() else len(word) > 1
