"""Splitting identifiers and prose into words, in any script."""

import re
import unicodedata

IDENTIFIER = re.compile(r"\w+")
_ASCII_PARTS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
# Thai, kana, Han and Hangul: no spaces mark their words, so pairs of characters stand in.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_RUNS = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])")


def split_words(text: str) -> list[str]:
    """`parseHTTPHeader2` gives parse, http, header and 2. Case and accents are dropped."""
    if text.isascii():
        return [part.lower() for part in _ASCII_PARTS.findall(text)]
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    words: list[str] = []
    for unspaced, spaced in _RUNS.findall(plain):
        if unspaced:
            words += [unspaced[start : start + 2] for start in range(max(1, len(unspaced) - 1))]
        elif spaced.isascii():
            words += split_words(spaced)
        else:
            words += [part.casefold() for part in _CASE_CHANGE.split(spaced)]
    return words
