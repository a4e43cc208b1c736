"""Terms: identifiers, whole and split, stemmed and hashed. The index never holds the words themselves."""

import string
import sys
import threading

import Stemmer
import xxhash

from dowse.core.words import IDENTIFIER, WORD_CHARACTER, split_words

TERM_BITS = 36
_LONGEST_WORD = 64
_CACHED_IDENTIFIERS = 400_000
_SEPARATORS = bytes(code for code in range(128) if chr(code) not in string.ascii_letters + string.digits + "_")
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


def stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(word))


def term(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode()) >> (64 - TERM_BITS)


def word_term(word: str) -> int:
    return term(stem(word[:_LONGEST_WORD]))


def stem_term(file_stem: str) -> int:
    """For look-ups of a file by its name without the ending, whatever its case and separators."""
    return word_term("".join(filter(str.isalnum, file_stem.lower())))


def name_term(name: str) -> int:
    """For exact look-ups: the last part of a qualified name, whatever its case and underscores."""
    return term(name.rpartition(".")[2].lower().replace("_", ""))


def _packed(word: str) -> bytes:
    return word_term(word).to_bytes(8, sys.byteorder)


class _Cache(dict[bytes, bytes]):
    """Bytes to bytes, so that a whole text's terms come from one `join` with no Python loop."""

    def __init__(self, with_whole: bool) -> None:
        self._with_whole = with_whole

    def __missing__(self, token: bytes) -> bytes:
        if len(self) > _CACHED_IDENTIFIERS:
            self.clear()
        text = token.decode(errors="ignore")
        if (token.isalpha() and token.islower()) or token.isdigit():
            packed = _packed(text)
        else:
            words, is_ascii = split_words(text), token.isascii()
            packed = b"".join([_parts[word.encode()] if word.isascii() else _packed(word) for word in words])
            if self._with_whole and len(words) > 1 and (is_ascii or IDENTIFIER.fullmatch(text)):
                packed += _packed("".join(words))
            if self._with_whole and not is_ascii:
                # A query may be one such character, though longer runs are split into pairs.
                alone = set(words)
                packed += b"".join([_packed(each) for each in WORD_CHARACTER.findall(text) if each not in alone])
        self[token] = packed
        return packed


_parts = _Cache(with_whole=False)
_parts_and_wholes = _Cache(with_whole=True)


def text_terms(text: bytes) -> bytes:
    """The terms of UTF-8 text, as 64-bit numbers."""
    return b"".join(map(_parts_and_wholes.__getitem__, text.translate(_TO_SPACES).split()))


def part_terms(text: str) -> bytes:
    """The same without whole identifiers, so that each word counts once."""
    return b"".join(map(_parts.__getitem__, text.encode().translate(_TO_SPACES).split()))
