"""The code in an Astro template, where expressions hold elements and elements hold expressions.

The template is HTML, which a grammar for JSX cannot read. So each element is spelt as an array of the expressions in
it, each in its own place: `a.map(x => <b>{x}</b>)` becomes `a.map(x => [  ,x    ])`.
"""

import re
from dataclasses import dataclass

from dowse.extract.outline import SPACES
from dowse.languages.families.web import ASTRO_OPENING

_FRONT_MATTER = re.compile(rb"(?ms)" + ASTRO_OPENING + rb".*?(?:^---|\Z)")
_TEXT = re.compile(rb"(?s)<!--.*?(?:-->|\Z)|[{}]|</[\w.:-]*\s*>|<(?P<tag>[A-Za-z][\w.:-]*|(?=>))")
_TAG = re.compile(rb"""=\s*(?:"[^"]*"?|'[^']*'?|(?P<template>`[^`]*`?))|\{|/?>|is:raw""")
_CODE = re.compile(
    rb"""(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?|`(?:\\.|[^`\\])*+`?"""
    rb"|[(,=]\s*+/(?![/*])(?:\\.|[^/\\\n]){1,200}+/|[{}]|<(?=[A-Za-z>!])"
)
# After a value, `<` compares or starts type arguments.
_VALUE_END = re.compile(rb"[\w$)\]](?<!return)\s*\Z")
_SIBLING = re.compile(rb"\s*<[A-Za-z!]")
# No real template nests its expressions so deep, and the parser is slow on one that does.
_DEEPEST = 200
_VOID = frozenset(b"area base br col embed hr img input link meta source track wbr".split())


@dataclass
class _Level:
    """An expression or a run of elements that is being read."""

    pattern: re.Pattern[bytes]
    depth: int = 0  # of braces in an expression, or of elements
    tag: bytes = b""
    is_raw: bool = False  # whether the element's content is no markup


class Template:
    """`code` is the text to parse, and `components` are the tags that name one."""

    def __init__(self, source: bytes) -> None:
        self._source, self.code = source, bytearray(source.translate(SPACES))
        self.components: list[re.Match[bytes]] = []
        self._levels, self._is_started = [_Level(_TEXT)], False
        position = front.end() if (front := _FRONT_MATTER.match(source)) else 0
        while found := (level := self._levels[-1]).pattern.search(source, position):
            if len(self._levels) > _DEEPEST:
                break
            if level.pattern is _CODE:
                position = self._read_code(level, found, position)
            else:
                position = self._read_markup(level, found)
        self.code += b"]" * self._is_started

    def _read_code(self, level: _Level, found: re.Match[bytes], position: int) -> int:
        start, token = found.start(), found[0]
        self.code[position : found.end()] = self._source[position : found.end()]
        if token == b"<" and not _VALUE_END.search(self._source, max(position, start - 40), start):
            self.code[start] = ord("[")
            self._levels.append(_Level(_TEXT))
            return start
        level.depth += (token == b"{") - (token == b"}")
        if level.depth < 0:
            self.code[start] = ord(" ")
            self._levels.pop()
        return found.end()

    def _read_markup(self, level: _Level, found: re.Match[bytes]) -> int:
        token, end, is_nested = found[0], found.end(), len(self._levels) > 1
        if token == b"{":
            self._separate(found.start())
            self._levels.append(_Level(_CODE))
        elif token == b"}" and is_nested:  # An element was never closed.
            self._close(found.start() - 1)
            return found.start()
        elif found.lastgroup == "template":
            self._separate(found.start())
            self.code[found.start("template") : end] = found["template"]
        elif found.lastgroup == "tag":
            level.pattern, level.tag, level.is_raw = _TAG, found["tag"], found["tag"] in (b"script", b"style")
            if level.tag[:1].isupper() or b"." in level.tag:
                self.components.append(found)
        elif token == b"is:raw":
            level.is_raw = True
        elif token.endswith(b">"):
            level.pattern = _TEXT
            level.depth += (token == b">" and level.tag not in _VOID) - token.startswith(b"</")
            if token == b">" and level.is_raw:
                closing = self._source.find(b"</" + level.tag, end)
                return closing if closing >= 0 else len(self._source)
            if is_nested and level.depth <= 0 and not _SIBLING.match(self._source, end):
                self._close(end - 1)
        return end

    def _separate(self, byte: int) -> None:
        self.code[byte], self._is_started = ord("," if self._is_started else "["), True

    def _close(self, byte: int) -> None:
        self._levels.pop()
        if self._source[byte] != ord("\n"):
            self.code[byte] = ord("]")
