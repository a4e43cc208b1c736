"""Names for which a grammar has no node of their own, and captures that a query cannot express.

They are turned into the plain captures of `occurrences.py` and `uses.py`:

    @symbol      with another capture of the node: the name is what the node holds, as in `:total` or `total:`
    @dotted      with a use: one token holds both the receiver and the name, as in `Shop.Cart`
    @own         with a use: it names a member of the enclosing type, even where a parameter has the name too
    @label       the label of an argument, which is no use unless another pattern gives it a receiver
    @no.uses     a node that holds no uses
    @setter      a name that is assigned to, which calls the method whose name ends in `=`
    @attribute   the name of a class, written without its ending `Attribute`
    @accessor    `_total`, `$total` or `setTotal`, which stand for the property `total` of Objective-C or Swift
    @selector    an Objective-C selector, which names a method by its first part
    @text        code that is left as text, as a C macro's body is; with @parameters, the names that are its own
    @quoted      a Python type that is written as a string
    @use.tokens  a Rust macro's arguments, left as bare tokens

Names in what was blanked before parsing, such as the condition of an `#if`, are read as those of a @text are.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple, cast

from tree_sitter import Node

from dowse.extract.macros import members_among
from dowse.extract.nodes import Captures
from dowse.languages.records import Language

_SYMBOL = re.compile(rb"[^\s:`$]+")
_SELECTOR = re.compile(rb"\(\s*(\w+)")
_NAME = re.compile(rb"[A-Za-z_]\w*")
# Comments, literals and pasted tokens come first, so that no name is taken from them.
_CODE = re.compile(
    rb"""//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d\w*|\#\#?\s*\w+|\w+(?=\s*\#\#)|defined\b"""
    rb"|(?P<tag>(?:struct|union|enum)\s+)?(?P<separator>(?:\.|->|::)\s*)?(?P<name>[A-Za-z_]\w*)(?P<call>(?=\s*\())?"
)
_PLACEHOLDER = re.compile(rb"\{\{|\{([A-Za-z_]\w*)[:}]")
_DOTTED = re.compile(rb"[A-Za-z_][\w.]*")
_ROLES = frozenset("symbol dotted own label no.uses setter attribute accessor selector text quoted use.tokens".split())


class _Fragment(NamedTuple):
    """A run of bytes, with what the readers of captures ask of a node."""

    start_byte: int
    end_byte: int
    start_point: tuple[int, int]
    end_point: tuple[int, int]

    @property
    def byte_range(self) -> tuple[int, int]:
        return self.start_byte, self.end_byte


def symbol_name(source: bytes, node: Node) -> Node:
    """The name in a symbol or a keyword."""
    found = _SYMBOL.search(source, node.start_byte, node.end_byte)
    return _part(source, node, *found.span()) if found else node


def unquoted(source: bytes, node: Node) -> Node:
    """What lies between a string's quotes."""
    return _part(source, node, node.start_byte + 1, node.end_byte - 1)


def _part(source: bytes, holder: Node, start: int, end: int) -> Node:
    row, column = holder.start_point
    if breaks := source.count(b"\n", holder.start_byte, start):
        row, column = row + breaks, start - source.rfind(b"\n", 0, start) - 1
    else:
        column += start - holder.start_byte
    return cast(Node, _Fragment(start, end, (row, column), (row, column + end - start)))


def with_fragments(
    language: Language, text: str, source: bytes, matches: list[Captures]
) -> tuple[bytes, list[Captures]]:
    """The bytes to read names from, and the matches in plain captures. `source` is what was parsed."""
    expander = _Expander(text.encode(errors="replace") + b"\n" if language.noise else source, language, matches)
    plain = [it for each in matches for it in ((each,) if _ROLES.isdisjoint(each) else expander.expand(each))]
    if language.noise:
        plain += expander.blanked(source)
    return expander.source + expander.unwritten, plain


class _Expander:
    def __init__(self, source: bytes, language: Language, matches: list[Captures]) -> None:
        self.source, self._language = source, language
        # Names that the file only implies are read from past its end.
        self.unwritten = bytearray()
        self._implied_at: dict[tuple[int, bytes], Node] = {}
        self._members = {it["use.write"][0].start_byte for it in matches if "use.write" in it and len(it) > 1}

    def expand(self, captures: Captures) -> Iterator[Captures]:
        role = min(_ROLES.intersection(captures))
        node, source = captures[role][0], self.source
        rest = {key: nodes for key, nodes in captures.items() if key != role}
        written = source[node.start_byte : node.end_byte]
        if role == "symbol":
            yield {key: [symbol_name(source, node)] if nodes[0] == node else nodes for key, nodes in rest.items()}
        elif role == "dotted":
            yield from self._dotted(node, rest)
        elif role == "own":
            yield rest | {"receiver": [self._implied(node, self._language.dialect.self_names[0].encode())]}
        elif role == "label" and node.start_byte not in self._members:
            yield {"not.use": [node]}
        elif role == "no.uses":
            yield from ({"not.use": [self._within(node, it)]} for it in _NAME.finditer(source, *node.byte_range))
        elif role == "setter":
            yield rest
            # The call is put on the sign, or on the space before it, since the name is a use of its own.
            after = _part(source, node, node.end_byte, node.end_byte)
            yield {"call": [self._implied(after, written + b"=")], "receiver": rest["receiver"]}
        elif role == "attribute":
            yield {"use.type": [node]}
            yield {"use.type": [self._implied(node, written + b"Attribute")]}
        elif role == "accessor":
            name = written[1:] if written.startswith((b"_", b"$")) else written[3:4].lower() + written[4:]
            # It is put where the property's name starts, since the whole may be a use or a call of its own.
            inner = _part(source, node, node.end_byte - len(name), node.end_byte)
            receiver = rest.get("receiver") or [self._implied(node, b"self")]
            yield {key: [self._implied(inner, name)] for key in rest if key.startswith("use")} | {"receiver": receiver}
        elif role == "selector" and (found := _SELECTOR.search(source, *node.byte_range)):
            yield {"call": [self._within(node, found, 1)], "receiver": [self._implied(node, b"?")], "passed": [node]}
        elif role == "text":
            own = _NAME.findall(source, *rest["parameters"][0].byte_range) if "parameters" in rest else []
            yield from self._code(node, own)
        elif role == "quoted" and self._is_type(node):
            for path in _DOTTED.finditer(source, *node.byte_range):
                yield from self._dotted(part := self._within(node, path), {"use": [part]})
        elif role == "use.tokens":
            yield from self._tokens(node)

    def blanked(self, parsed: bytes) -> Iterator[Captures]:
        start = 0
        for row, (line, kept) in enumerate(zip(self.source.split(b"\n"), parsed.split(b"\n"), strict=False)):
            if line != kept:
                whole = cast(Node, _Fragment(start, start + len(line), (row, 0), (row, len(line))))
                for captures in self._code(whole, []):
                    name = next(iter(captures.values()))[0]
                    if parsed[name.start_byte : name.end_byte].isspace():
                        yield captures
            start += len(line) + 1

    def _within(self, holder: Node, found: re.Match[bytes], group: int | str = 0) -> Node:
        return _part(self.source, holder, *found.span(group))

    def _implied(self, place: Node, name: bytes) -> Node:
        # Uses are told apart by their first bytes, so two patterns that imply one name must share it.
        if known := self._implied_at.get((place.start_byte, name)):
            return known
        row, column = place.start_point
        # What precedes it on its line comes along, since a column is counted in characters.
        before = self.source[place.start_byte - column : place.start_byte] if column < 2_000 else b""
        start = len(self.source) + len(self.unwritten) + len(before)
        self.unwritten += before + name
        implied = cast(Node, _Fragment(start, start + len(name), place.start_point, (row, column + 1)))
        self._implied_at[place.start_byte, name] = implied
        return implied

    def _is_type(self, content: Node) -> bool:
        """Whether a string in a type is one itself, unlike those of `Literal["a"]` and `Annotated[int, "a"]`."""
        node = content
        while (parent := node.parent) and parent.type in ("string", "type", "type_parameter"):
            node = parent
        if parent is None or parent.type not in ("generic_type", "subscript"):
            return b"Literal" not in self.source[content.start_byte : content.end_byte]
        head = self.source[parent.start_byte : content.start_byte]
        return not re.match(rb"[\w.]*(Literal\[|Annotated\[[^,]*,)", head)

    def _dotted(self, node: Node, rest: Captures) -> Iterator[Captures]:
        dot = self.source.rfind(b".", *node.byte_range)
        if dot < 0:
            yield rest
        else:
            name = _part(self.source, node, dot + 1, node.end_byte)
            receiver = _part(self.source, node, node.start_byte, dot)
            yield {role: [name] for role in rest if role.startswith("use")} | {"receiver": [receiver]}

    def _code(self, node: Node, own: list[bytes]) -> Iterator[Captures]:
        for found in _CODE.finditer(self.source, *node.byte_range):
            if found["name"] and (found["separator"] or found["name"] not in own):
                role = "use.type" if found["tag"] else "use" if found["call"] is None else "call"
                captures = {role: [self._within(node, found, "name")]}
                yield (
                    captures | {"receiver": [self._within(node, found, "separator")]}
                    if found["separator"]
                    else captures
                )

    def _tokens(self, tree: Node) -> Iterator[Captures]:
        for token, before in members_among(tree, self.source):
            if token.type == "string_literal":
                placeholders = _PLACEHOLDER.finditer(self.source, *token.byte_range)
                yield from ({"use": [self._within(token, each, 1)]} for each in placeholders if each[1])
            else:
                yield {"use": [token], "receiver": [cast(Node, _Fragment(*before, (0, 0), (0, 0)))]}
