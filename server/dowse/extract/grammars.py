"""Grammars and queries, loaded on first use, and parsing with a bound on time."""

import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, cast

import tree_sitter
from tree_sitter_language_pack import SupportedLanguage, get_language

from dowse.languages import table
from dowse.languages.records import Language

Match = tuple[int, dict[str, list[tree_sitter.Node]]]

_QUERIES = Path(table.__file__).with_name("queries")
_READ_BYTES = 16_384


class OutOfTime(Exception):
    """The file's time for parsing is spent."""


def parse(
    language: Language, source: bytes, deadline: float, ranges: Sequence[tree_sitter.Range] = ()
) -> tree_sitter.Node:
    """The root of the tree of `source`, or of only its `ranges`. `deadline` is a `time.thread_time()`."""
    return parse_tree(language, source, deadline, ranges).root_node


def parse_tree(
    language: Language,
    source: bytes,
    deadline: float,
    ranges: Sequence[tree_sitter.Range] = (),
    earlier: tree_sitter.Tree | None = None,
) -> tree_sitter.Tree:
    """The tree of `source`. `earlier` is a tree to reuse, which has been told of the edits that led to `source`."""
    parser = tree_sitter.Parser(_grammar(language), included_ranges=list(ranges) or None)
    reuse: dict[str, Any] = {"old_tree": earlier} if earlier else {}  # The binding refuses None.
    try:
        return parser.parse(
            lambda offset, _point: source[offset : offset + _READ_BYTES],
            progress_callback=lambda _offset, _has_error: time.thread_time() > deadline,
            **reuse,
        )
    except ValueError as error:
        raise OutOfTime from error


def matches(language: Language, queries: str, root: tree_sitter.Node, deadline: float) -> list[Match]:
    """The matches of the query files whose stems `queries` lists."""
    cursor = tree_sitter.QueryCursor(_query(language, queries))
    cursor.set_max_start_depth(language.depth)
    found = cursor.matches(root)
    if time.thread_time() > deadline:
        raise OutOfTime
    return found


@cache
def _grammar(language: Language) -> tree_sitter.Language:
    return get_language(cast(SupportedLanguage, language.grammar or language.name))


@cache
def _query(language: Language, queries: str) -> tree_sitter.Query:
    text = "\n".join((_QUERIES / f"{stem}.scm").read_text(encoding="utf-8") for stem in queries.split())
    return tree_sitter.Query(_grammar(language), text)
