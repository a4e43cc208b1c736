"""Finds the calls and members among a macro's arguments, which a grammar leaves as nested lists of bare tokens."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

_SEPARATORS = (".", "::")
_DECLARING = ("fn", "struct")
_OPERANDS = ("identifier", "self", "super", "crate", "metavariable", "primitive_type", "string_literal")
_LONGEST_CHAIN = 60


class TokenCall(NamedTuple):
    name: Node
    # The bytes of what stands before the name, if anything does.
    receiver: slice | None = None
    is_macro: bool = False


def calls_among(tree: Node, source: bytes) -> Iterator[TokenCall]:
    for tokens, kinds, _ in _lists(tree, source):
        for position, token in enumerate(tokens):
            if token.type != "identifier" or kinds[position - 1] in _DECLARING:
                continue
            elif kinds[position + 1] == "!" and kinds[position + 2].endswith("…"):
                yield TokenCall(token, is_macro=True)
            elif kinds[_past_generics(kinds, position + 1)] != "(…":
                continue
            elif kinds[position - 1] in _SEPARATORS:
                start = tokens[_chain_start(kinds, position - 1)].start_byte
                yield TokenCall(token, slice(start, tokens[position - 1].start_byte))
            else:
                yield TokenCall(token)


def members_among(tree: Node, source: bytes) -> Iterator[tuple[Node, tuple[int, int]]]:
    """The names of members, each with the bytes of its receiver, and the strings, which may name variables."""
    for tokens, kinds, holder in _lists(tree, source):
        for position, token in enumerate(tokens):
            if token.type == "string_literal":
                yield token, token.byte_range
            elif token.type != "identifier":
                continue
            elif kinds[position - 1] in _SEPARATORS:
                start, separator = tokens[_chain_start(kinds, position - 1)], tokens[position - 1]
                yield token, separator.byte_range if start == separator else (start.start_byte, separator.start_byte)
            elif holder and kinds[position - 1] in ("{", ",") and kinds[position + 1] in (":", ",", "}"):
                yield token, holder


def _lists(tree: Node, source: bytes) -> Iterator[tuple[list[Node], list[str], tuple[int, int] | None]]:
    """Each list's tokens and their kinds; for the braces of a struct, also the bytes of its type."""
    pending: list[tuple[Node, tuple[int, int] | None]] = [(tree, None)]
    while pending:
        node, holder = pending.pop()
        tokens = [token for token in node.children if not token.is_extra]
        # A nested list goes by its opening bracket. The padding also serves as the token before the first.
        kinds = [chr(source[it.start_byte]) + "…" if it.type == "token_tree" else it.type for it in tokens] + ["", ""]
        for position, token in enumerate(tokens):
            if token.type in ("token_tree", "token_repetition") and kinds[position - 1] != "#":
                name, path = tokens[position - 1], None
                if kinds[position] == "{…" and name.type == "identifier" and chr(source[name.start_byte]).isupper():
                    first = tokens[_chain_start(kinds, position - 2)] if kinds[position - 2] == "::" else name
                    path = first.start_byte, name.end_byte
                pending.append((token, path))
        yield tokens, kinds, holder


def _past_generics(kinds: list[str], start: int) -> int:
    if kinds[start : start + 2] == ["::", "<"]:
        depth = 0
        for position in range(start + 1, min(start + _LONGEST_CHAIN, len(kinds) - 1)):
            depth += kinds[position].count("<") - kinds[position].count(">")
            if depth <= 0:
                return position + 1
    return start


def _chain_start(kinds: list[str], separator: int) -> int:
    """Where the chain before a separator starts; the separator itself if it cannot be read."""
    position = separator
    while separator - position < _LONGEST_CHAIN:
        position -= 1
        if kinds[position] in ("(…", "[…", "?"):
            continue
        if kinds[position] not in _OPERANDS:
            return position + 1 if kinds[position + 1] == "(…" and kinds[position] not in ("!", ">") else separator
        if kinds[position - 1] not in _SEPARATORS:
            return position
        position -= 1
    return separator
