"""Parses an edited text again, reusing what has not changed in its last tree."""

import numpy as np
from tree_sitter import Node, Tree

from dowse.extract import grammars
from dowse.languages.records import Language


class Reparser:
    """Follows one buffer. Its trees are those that a fresh parse would give."""

    def __init__(self) -> None:
        # The last tree that had no error, told of every edit up to this source.
        self._last: tuple[Language, bytes, Tree] | None = None

    def parse(self, language: Language, source: bytes, deadline: float) -> Node:
        last, self._last = self._last, None
        if last and last[0] == language:
            _, earlier, tree = last
            _edit(tree, earlier, source)
            self._last = language, source, tree
            tree = grammars.parse_tree(language, source, deadline, earlier=tree)
            # How an error is recovered from depends on what was reused.
            if tree.root_node.has_error:
                tree = grammars.parse_tree(language, source, deadline)
        else:
            tree = grammars.parse_tree(language, source, deadline)
        if not tree.root_node.has_error:
            self._last = language, source, tree
        return tree.root_node


def _edit(tree: Tree, old: bytes, new: bytes) -> None:
    """Tells the tree of an edit, as one replacement of whole lines, which cannot split a character."""
    start = old.rfind(b"\n", 0, _shared_length(old, new)) + 1
    tail = _shared_length(old[start:][::-1], new[start:][::-1])
    line_end = old.find(b"\n", len(old) - tail)
    tail = len(old) - line_end - 1 if line_end >= 0 else 0
    old_end, new_end = len(old) - tail, len(new) - tail
    tree.edit(start, old_end, new_end, _point(old, start), _point(old, old_end), _point(new, new_end))


def _shared_length(one: bytes, other: bytes) -> int:
    length = min(len(one), len(other))
    differs = np.frombuffer(one, np.uint8, length) != np.frombuffer(other, np.uint8, length)
    return int(differs.argmax()) if differs.any() else length


def _point(source: bytes, offset: int) -> tuple[int, int]:
    return source.count(b"\n", 0, offset), offset - source.rfind(b"\n", 0, offset) - 1
