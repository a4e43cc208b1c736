"""The code in a Vue, Svelte or Astro component's markup.

Its expressions are copied into a blank text, each as a block in its own place, which the script's grammar can parse.
Tags, directives and the variables of loops have no such spelling, and are kept beside it.
"""

import re
from bisect import bisect_right
from typing import TypeVar

import msgspec

from dowse.extract.astro import Template
from dowse.extract.expressions import INDEX, chain_of
from dowse.extract.facts import DEFAULT_EXPORT, Binding, Call, Facts, Import, Use, line_of, point
from dowse.extract.outline import SPACES, component_name
from dowse.extract.records import NAME_BYTES

# Nuxt's name for the module of all that a component may use without importing it.
_AUTOMATIC = "#imports"

_NOT_MARKUP = rb"<!--.*?(?:-->|\Z)|<script\b.*?(?:</script|\Z)|<style\b.*?(?:</style|\Z)"
_VUE = re.compile(
    _NOT_MARKUP + rb"|\{\{(?P<code>.*?)(?:\}\}|\Z)|</(?P<end>[\w.-]+)|<(?P<tag>[A-Za-z][\w.-]*)", re.DOTALL
)
_ATTRIBUTE = re.compile(rb"""\s*([^\s=<>"'/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|[^\s>]*))?""")
_VUE_LOOP = re.compile(rb"\s(?:in|of)\s")
_SVELTE = re.compile(
    _NOT_MARKUP + rb"|(?P<brace>\{)|<(?P<tag>[A-Z][\w.]*|\w+\.[\w.]+)"
    rb"|\s(?:use|transition|in|out|animate):(?P<call>[A-Za-z_$][\w$.]*)"
    rb"|\s(?:bind|class|style):(?P<use>[\w$]+)(?=[\s/>])|\slet:(?P<let>[\w$]+)(?=[\s/>])",
    re.DOTALL,
)
_BRACES = re.compile(rb""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[{}]""")
_KEYWORD = re.compile(rb"\s*(?:(?P<word>:else\s+if|[#:@]\w+|/\w+(?=\s*\}))|\.\.\.)?")
_SVELTE_PATTERN = {
    b"#each": re.compile(rb"\s(as)\s(?!const\b)([^(]*)"),
    b"#await": re.compile(rb"\s(then|catch)\s(.*)", re.DOTALL),
}
_BOUND = re.compile(rb"(?<![\w$])[A-Za-z_$][\w$]*+(?!\s*:)")
_COMPOSABLE = re.compile(r"use[A-Z]")
_FARTHEST_COLUMN = 2_000

# The bytes of a pattern that binds names, and the chain of what a lone name gets.
_Pattern = tuple[int, int, str]
_Occurrence = TypeVar("_Occurrence", Call, Use)


class Markup:
    """One component's markup. `code` is the text to parse."""

    def __init__(self, language: str, source: bytes) -> None:
        self._source, self.code = source, bytearray(source.translate(SPACES))
        self._line_starts = [0, *(found.end() for found in re.finditer(b"\n", source))]
        self._named: list[tuple[str, Call | Use]] = []
        self._bindings: list[tuple[str, Binding]] = []
        self._tags: set[str] = set()
        self._is_vue = language == "vue"
        {"vue": self._read_vue, "svelte": self._read_svelte, "astro": self._read_astro}[language]()

    def add_bindings(self, facts: Facts) -> None:
        for name, binding in self._bindings:
            facts.bindings.setdefault(name, []).append(binding)

    def add_occurrences(self, facts: Facts, defined: set[str]) -> None:
        """Completes facts that have the occurrences of the script and of `code`."""
        for name, each in self._named:
            if isinstance(each, Call):
                facts.calls.setdefault(name, []).append(each)
            else:
                facts.uses.setdefault(name, []).append(each)
        known = defined | facts.bindings.keys() | facts.imports.keys()
        if not self._is_vue:
            # `$count` reads the store `count`.
            for name in sorted((facts.uses.keys() | facts.calls.keys()) - known):
                if name[0] == "$" and name[1:] in known:
                    points = [it.at for it in facts.uses.pop(name, ())] + [it.at for it in facts.calls.pop(name, ())]
                    facts.uses.setdefault(name[1:], []).extend(Use(at + 1) for at in points)
            return
        options = {key for it in facts.entries.values() for key in it} if DEFAULT_EXPORT in facts.bindings else set()
        for name in options & (facts.calls.keys() | facts.uses.keys()):
            self._make_members(facts, name)
        for name in sorted(facts.calls.keys() - known - options):
            if name in self._tags or _COMPOSABLE.match(name):
                facts.imports[name] = [Import(_AUTOMATIC, name)]

    def _make_members(self, facts: Facts, name: str) -> None:
        """The markup of a component that is written as options names its members without `this`."""
        tags = {each.at for named, each in self._named if named == name}
        scopes = [each.scope for bound, each in self._bindings if bound == name]

        def as_member(each: _Occurrence) -> _Occurrence:
            is_free = not each.receiver and not any(start <= each.at < end for start, end in scopes)
            is_member = is_free and (each.at in tags or self._is_code(each.at))
            return msgspec.structs.replace(each, receiver="this") if is_member else each

        if name in facts.calls:
            facts.calls[name] = [as_member(each) for each in facts.calls[name]]
        if name in facts.uses:
            facts.uses[name] = [as_member(each) for each in facts.uses[name]]

    def _is_code(self, at: int) -> bool:
        start = self._line_starts[line_of(at) - 1]
        return not self.code[start : self.code.find(b"\n", start)].isspace()

    def _read_astro(self) -> None:
        template = Template(self._source)
        self.code = template.code
        for found in template.components:
            self._add_call(found, "tag")

    def _read_vue(self) -> None:
        source, position = self._source, 0
        # For each name, the patterns of the elements that are open, with where each starts and where its tag ends.
        opened: dict[bytes, list[tuple[list[_Pattern], int, int]]] = {}
        while found := _VUE.search(source, position):
            position = found.end()
            if found["code"] is not None and position > found.end("code"):
                self._keep(found.start("code") - 1, *found.span("code"), found.end("code"))
            elif found["end"] and opened.get(found["end"]):
                self._bind(*opened[found["end"]].pop()[:2], position)
            elif tag := found["tag"]:
                if not tag.islower() or b"-" in tag or b"." in tag:
                    self._add_call(found, "tag")
                patterns: list[_Pattern] = []
                while attribute := _ATTRIBUTE.match(source, position):
                    patterns += self._read_attribute(attribute)
                    position = attribute.end()
                if source[position : position + 200].lstrip().startswith(b"/"):
                    self._bind(patterns, found.start(), position)
                else:
                    opened.setdefault(tag, []).append((patterns, found.start(), position))
        for elements in opened.values():
            for element in elements:
                self._bind(*element)

    def _read_attribute(self, attribute: re.Match[bytes]) -> list[_Pattern]:
        name, (start, end) = attribute[1], attribute.span(attribute.lastindex or 1)
        if attribute.lastindex == 1:
            # `:title` is short for `:title="title"`.
            if name[:1] == b":" and name[1:].isalnum() and attribute.end() == end:
                self._add_use(start + 1, end)
        elif name.startswith((b"#", b"v-slot", b"slot-scope")):
            return [(start, end, "")]
        elif name == b"v-for" and (word := _VUE_LOOP.search(self._source, start, end)):
            self._keep(start - 1, word.end(), end, end)
            return [(start, word.start(), f"{self._chain(word.end(), end)} {INDEX}")]
        elif name.startswith((b":", b"@", b"v-")):
            self._keep(start - 1, start, end, end)
        elif name == b"ref":
            self._add_use(start, end)
        return []

    def _read_svelte(self) -> None:
        source, position = self._source, 0
        blocks: list[tuple[list[_Pattern], int]] = [([], 0)]
        while found := _SVELTE.search(source, position):
            position = found.end()
            if found.lastgroup in ("tag", "call"):
                self._add_call(found, found.lastgroup)
            elif found["use"]:
                self._add_use(*found.span("use"))
            elif found["let"]:
                self._bind([(*found.span("let"), "")], position, len(source))
            elif found["brace"]:
                if (end := self._closing(position)) is None:
                    break
                keyword = _KEYWORD.match(source, position)
                word, start = (keyword["word"] or b"", keyword.end()) if keyword else (b"", position)
                if word[:1] == b"#":
                    blocks.append(([], position))
                if word[:1] != b"/":
                    blocks[-1][0].extend(self._read_block(word, position - 1, start, end))
                elif len(blocks) > 1:
                    self._bind(*blocks.pop(), end)
                position = end + 1
        for block in blocks:
            self._bind(*block, len(source))

    def _read_block(self, word: bytes, opening: int, start: int, end: int) -> list[_Pattern]:
        if word in (b":then", b":catch"):
            return [(start, end, "")]
        if word == b"#snippet":
            name_end = max(self._source.find(b"(", start, end), start)
            self._bind([(start, name_end, "")], 0, len(self._source))
            return [(name_end, end, "")]
        if word == b"@const" and (sign := self._source.find(b"=", start, end)) > 0:
            self._keep(opening, sign + 1, end, end)
            return [(start, sign, self._chain(sign + 1, end))]
        if word in _SVELTE_PATTERN and (found := _SVELTE_PATTERN[word].search(self._source, start, end)):
            self._keep(opening, start, found.start(), end)
            # What follows the pattern is the key of a loop.
            self.code[found.start(1)] = ord(";")
            self.code[found.end() : end] = self._source[found.end() : end]
            steps = {b"as": f" {INDEX}", b"then": ""}.get(found[1])
            return [(*found.span(2), "" if steps is None else self._chain(start, found.start()) + steps)]
        self._keep(opening, start, end, end)
        return []

    def _closing(self, start: int) -> int | None:
        depth = 1
        for found in _BRACES.finditer(self._source, start):
            depth += (found[0] == b"{") - (found[0] == b"}")
            if not depth:
                return found.start()
        return None

    def _keep(self, opening: int, start: int, end: int, closing: int) -> None:
        self.code[start:end] = self._source[start:end]
        self.code[opening], self.code[closing] = b"{}"

    def _bind(self, patterns: list[_Pattern], start: int, end: int) -> None:
        for first, last, value in patterns:
            is_lone = not self._text(first, last).lstrip("( \t\n").startswith(("{", "["))
            for place, found in enumerate(_BOUND.finditer(self._source, first, last)):
                scope, chain = (self._point(start), self._point(end)), value if is_lone and not place else ""
                self._bindings.append(
                    (self._text(*found.span()), Binding(self._point(found.start()), scope, "", chain))
                )

    def _add_call(self, found: re.Match[bytes], group: str) -> None:
        receiver, dot, name = self._text(*found.span(group)).rpartition(".")
        at = self._point(found.start(group) + len(receiver + dot))
        if group == "tag" and not receiver:
            self._tags.add(name := component_name(name))
        self._named.append((name, Call(at, receiver.replace(".", " "))))

    def _add_use(self, start: int, end: int) -> None:
        if _BOUND.fullmatch(self._source, start, end):
            self._named.append((self._text(start, end), Use(self._point(start))))

    def _text(self, start: int, end: int) -> str:
        return self._source[start : min(end, start + NAME_BYTES)].decode(errors="ignore")

    def _chain(self, start: int, end: int) -> str:
        return chain_of(self._source[start:end].decode(errors="ignore").strip())

    def _point(self, byte: int) -> int:
        line = bisect_right(self._line_starts, byte)
        column = byte - self._line_starts[line - 1]
        if column < _FARTHEST_COLUMN:
            column = len(self._source[byte - column : byte].decode(errors="ignore"))
        return point(line, column)
