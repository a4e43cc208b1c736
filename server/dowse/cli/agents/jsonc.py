"""JSON with comments and trailing commas, edited by splicing so that every other byte stays."""

import json
import re
from collections.abc import Sequence
from typing import Any

from tree_sitter import Node, Query, QueryCursor
from tree_sitter_language_pack import get_language, get_parser

_CLOSING = re.compile(rb"\s*[}\]]")
_REST_OF_LINE = re.compile(rb"[ \t]*\r?\n")


def load(text: str) -> Any:
    return json.loads(_as_strict_json(text.encode()).rstrip() or "{}")


def put(text: str, path: Sequence[str], value: Any) -> str:
    source = text.encode()
    if not _as_strict_json(source).strip():
        source += b"\n{}\n" if source and not source.endswith(b"\n") else b"{}\n"
    node = top = _top(source)
    for depth, key in enumerate(path):
        pair = _pair(node, key)
        if pair is None:
            for inner in reversed(path[depth + 1 :]):
                value = {inner: value}
            return _insert(source, node, key, value, _indent_step(source, top)).decode()
        node = _field(pair, "value")
    return (source[: node.start_byte] + _compact(value).encode() + source[node.end_byte :]).decode()


def delete(text: str, path: Sequence[str]) -> str:
    """The text without a key. It repeats, since JSON lets a key appear twice."""
    source = text.encode()
    parent = _top(source)
    for key in path[:-1]:
        pair = _pair(parent, key)
        if pair is None:
            return text
        parent = _field(pair, "value")
    pair = _pair(parent, path[-1])
    return text if pair is None else delete(_cut(source, parent, pair).decode(), path)


def _as_strict_json(source: bytes) -> bytes:
    """The source with blanks for its comments and trailing commas, so offsets and line numbers hold."""
    # The JSON grammar takes a trailing comma for an error, and JavaScript's does not.
    tree = get_parser("javascript").parse(b"(" + source + b"\n)")
    found = QueryCursor(Query(get_language("javascript"), '(comment) @comment "," @comma')).captures(tree.root_node)
    strict = bytearray(source)
    for comment in found.get("comment", []):
        span = slice(comment.start_byte - 1, comment.end_byte - 1)
        strict[span] = re.sub(rb"[^\n]", b" ", strict[span])
    for end in [comma.start_byte for comma in found.get("comma", []) if _CLOSING.match(strict, comma.start_byte)]:
        strict[end - 1] = ord(" ")
    return bytes(strict)


def _top(source: bytes) -> Node:
    # The grammar also rejects `1e+5`; a digit in the sign's place keeps every offset.
    plain = re.sub(rb"(?<=\d[eE])\+", b"0", _as_strict_json(source))
    return get_parser("json").parse(plain).root_node.named_children[0]


def _pair(parent: Node, key: str) -> Node | None:
    """The last member with this key, as that is the one that counts."""
    pairs = reversed(parent.named_children)
    return next((pair for pair in pairs if json.loads(_field(pair, "key").text or b"") == key), None)


def _field(pair: Node, name: str) -> Node:
    node = pair.child_by_field_name(name)
    if node is None:
        raise ValueError(f"line {pair.start_point.row + 1} is not a key and a value")
    return node


def _insert(source: bytes, parent: Node, key: str, value: Any, step: str) -> bytes:
    """The source with a new member. It goes first, so that no other line needs a comma."""
    inside = parent.start_byte + 1
    members = parent.named_children
    comma = "," if members else ""
    if members and members[0].start_point.row == parent.start_point.row:
        return source[:inside] + f"{_compact(key)}: {_compact(value)}, ".encode() + source[inside:]
    outer = _indent_at(source, parent)
    indent = _indent_at(source, members[0]) if members else outer + step
    member = f"\n{_compact(key)}: {_spread(value, step)}{comma}".replace("\n", f"\n{indent}")
    # A comment beside the brace stays beside it.
    beside = re.compile(rb"(?:[ \t]*(?://[^\r\n]*|/\*.*?\*/))*[ \t]*", re.DOTALL).match(source, inside)
    at = beside.end() if beside else inside
    if rest := _REST_OF_LINE.match(source, at):
        at, member = rest.end(), f"{member[1:]}\n"
    else:
        member += f"\n{outer}"
    return source[:at] + member.encode() + source[at:]


def _cut(source: bytes, parent: Node, pair: Node) -> bytes:
    strict = _as_strict_json(source)
    start, end = pair.start_byte, pair.end_byte
    edited = bytearray(source)
    gap = re.compile(rb"(?:\s|//[^\n]*+|/\*(?:[^*]|\*(?!/))*\*/)*+,").match(source, end)
    if gap:
        del edited[gap.end() - 1]
    before = len(source[:start].rstrip(b" \t"))
    if source[:before].endswith(b"\n") and (rest := _REST_OF_LINE.match(edited, end)):
        start, end = before, rest.end()
    elif gap and edited[end : end + 1] == b" ":
        end += 1
    del edited[start:end]
    previous = len(strict[: pair.start_byte].rstrip()) - 1
    if not gap and strict[previous] == ord(","):
        del edited[previous]
    inside = slice(parent.start_byte + 1, parent.end_byte - 1 - (len(source) - len(edited)))
    if not edited[inside].strip():
        del edited[inside]
    return bytes(edited)


def _indent_at(source: bytes, node: Node) -> str:
    line = source[node.start_byte - node.start_point.column : node.start_byte]
    return line[: len(line) - len(line.lstrip())].decode()


def _indent_step(source: bytes, top: Node) -> str:
    return (_indent_at(source, top.named_children[0]) if top.named_children else "") or "  "


def _compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _spread(value: Any, step: str) -> str:
    """A line for each key, with lists kept on theirs."""
    if not isinstance(value, dict):
        return _compact(value)
    members = ",".join(f"\n{_compact(key)}: {_spread(inner, step)}" for key, inner in value.items())
    return "{" + members.replace("\n", f"\n{step}") + "\n}"
