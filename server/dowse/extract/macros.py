"""Finds the calls among a macro's arguments, which a grammar leaves as nested lists of bare tokens."""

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
    pending = [tree]
    while pending:
        tokens = [token for token in pending.pop().children if not token.is_extra]
        # A nested list goes by its opening bracket. The padding also serves as the token before the first.
        kinds = [chr(source[it.start_byte]) + "…" if it.type == "token_tree" else it.type for it in tokens] + ["", ""]
        for position, token in enumerate(tokens):
            if token.type in ("token_tree", "token_repetition"):
                if kinds[position - 1] != "#":
                    pending.append(token)
            elif token.type != "identifier" or kinds[position - 1] in _DECLARING:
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
