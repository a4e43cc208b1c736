"""Terms: identifiers, whole and split, stemmed and hashed. The index never holds the words themselves."""

import string
import threading
from array import array

import Stemmer
import xxhash

from dowse.core.words import HAN, IDENTIFIER, split_words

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


def name_term(name: str) -> int:
    """For exact look-ups: the last part of a qualified name, whatever its case and underscores."""
    return term(name.rpartition(".")[2].lower().replace("_", ""))


class _Cache(dict[bytes, bytes]):
    """Bytes to bytes, so that a whole text's terms come from one `join` with no Python loop."""

    def __init__(self, with_whole: bool) -> None:
        self._with_whole = with_whole

    def __missing__(self, token: bytes) -> bytes:
        if len(self) > _CACHED_IDENTIFIERS:
            self.clear()
        text, terms = token.decode(errors="ignore"), array("Q")
        if text.isascii() and text.islower() and text.isalpha():
            terms.append(word_term(text))
        else:
            words = split_words(text)
            terms.frombytes(b"".join([_parts[word.encode()] for word in words if word.isascii() and word.isalpha()]))
            terms.extend(word_term(word) for word in words if not (word.isascii() and word.isalpha()))
            if self._with_whole and len(words) > 1 and IDENTIFIER.fullmatch(text):
                terms.append(word_term("".join(words)))
            if self._with_whole and not text.isascii():
                # One Han character is often a word, though longer runs are split into pairs.
                alone = set(words)
                terms.extend(word_term(character) for character in HAN.findall(text) if character not in alone)
        self[token] = packed = terms.tobytes()
        return packed


_parts = _Cache(with_whole=False)
_parts_and_wholes = _Cache(with_whole=True)


def text_terms(text: bytes) -> bytes:
    """The terms of UTF-8 text, as 64-bit numbers."""
    return b"".join(map(_parts_and_wholes.__getitem__, text.translate(_TO_SPACES).split()))


def part_terms(text: str) -> bytes:
    """The same without whole identifiers, so that each word counts once."""
    return b"".join(map(_parts.__getitem__, text.encode().translate(_TO_SPACES).split()))
