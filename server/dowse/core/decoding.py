"""Bytes to text."""

import re
from itertools import filterfalse

import chardet

_ENCODINGS = ("ascii", "utf-8", "utf-16", "cp1252", "cp1251", "cp932", "euc_jp", "gb18030", "cp949")
_SAMPLE_LINES, _SAMPLE_BYTES = 100, 200_000
# A byte that stands alone, unless it may begin a Shift-JIS kana; or all that follows the byte order mark of UTF-16.
_NOISE = re.compile(rb"(?<![\x80-\xff])[\x80\x84-\xff](?![\x80-\xff])|(?<=\A[\xfe\xff]{2}).+", re.DOTALL)
_MOST_STRAY_BYTES = 2

_HEAD_CHARACTERS = 8_000
_NOT_TEXT = re.compile("[\x00-\x07\x0e-\x1a\x1c-\x1f\ufffd]")


def decode(data: bytes) -> str | None:
    """None if it is not text. A byte that does not fit the rest becomes U+FFFD."""
    found = chardet.detect(_sample(data), include_encodings=_ENCODINGS, prefer_superset=True, compat_names=False)
    text = data.decode(found["encoding"] or "utf-8", "replace").removeprefix("\ufeff")
    return None if is_binary(text) else text


def _sample(data: bytes) -> bytes:
    """The lines that tell encodings apart, since chardet weighs only the first 16 kB, and code is mostly ASCII.

    One stray byte would rule out the true encoding, and a NUL or a terminal's escape would pass for binary data.
    """
    lines = data.split(b"\n")
    declared = [line for line in lines[:2] if b"coding" in line and line.isascii()]
    telling = [*declared, *filterfalse(bytes.isascii, lines)]
    sample = b"".join(line + b"\n" for line in telling[:_SAMPLE_LINES])[:_SAMPLE_BYTES]
    return _NOISE.sub(b"", sample, _MOST_STRAY_BYTES).translate(None, b"\0\x1b")


def is_binary(text: str) -> bool:
    """Text may hold a few control characters, and fewer if one of them is a NUL."""
    head = text[:_HEAD_CHARACTERS]
    allowed = min(2 + len(head) // 100, len(head) // 8) if "\0" in head else 4 + len(head) // 20
    return head.startswith("%PDF-") or len(_NOT_TEXT.findall(head)) > allowed
