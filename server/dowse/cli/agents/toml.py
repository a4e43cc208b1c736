"""TOML, edited so that every other byte stays."""

import contextlib
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any

import tomlkit
from tree_sitter_language_pack import get_parser


def load(text: str) -> Any:
    return tomllib.loads(text)


def put(text: str, path: Sequence[str], value: Any) -> str:
    with contextlib.suppress(tomllib.TOMLDecodeError):  # The key is there already, or its table is inline.
        if extended := _extended(text, path, value):
            load(extended)
            return extended
    document = _document(text)
    _parent(document, path)[path[-1]] = _inline(value)
    return document.as_string()


def delete(text: str, path: Sequence[str]) -> str:
    text = _without_tables(text, path)
    if not _holds(load(text), path):
        return text
    document = _document(text)
    del _parent(document, path)[path[-1]]
    return document.as_string()


def _extended(text: str, path: Sequence[str], value: Any) -> str | None:
    """The text with a new key or table. tomlkit would put it below the comments that introduce the next table."""
    source = text.encode()
    for header, _, end in _tables(source):
        if header == list(path[:-1]) and len(path) > 2:
            above = source[:end].removesuffix(b"\n").decode()
            return f"{above}\n{_line(path[-1], value)}{source[end:].decode()}"
    if len(path) > 2:
        return None
    table = f"[{'.'.join(path)}]\n" + "".join(_line(key, inner) for key, inner in value.items())
    return f"{text}\n{table}" if text else table


def _without_tables(text: str, path: Sequence[str]) -> str:
    source = text.encode()
    for header, start, end in reversed([*_tables(source)]):
        if header[: len(path)] == list(path):
            above, below = source[:start].rstrip(b" \t"), source[end:]
            if above.endswith(b"\n\n") and below[:1] in (b"", b"\n"):
                above = above[:-1]
            source = above + below
    return source.decode()


def _tables(source: bytes) -> Iterator[tuple[list[str], int, int]]:
    """Each table's name, where it starts, and where the line of its last value ends."""
    for table in get_parser("toml").parse(source).root_node.named_children:
        if table.type == "table":
            parts = [child for child in table.named_children if child.type != "comment"]
            header = [key.key for key in tomlkit.key_value(f"{(parts[0].text or b'').decode()} = 0")[0]]
            yield header, table.start_byte, source.find(b"\n", parts[-1].end_byte) + 1 or len(source)


def _line(key: str, value: Any) -> str:
    return f"{key} = {_inline(value).as_string()}\n"


def _holds(values: Any, path: Sequence[str]) -> bool:
    return not path or (isinstance(values, dict) and path[0] in values and _holds(values[path[0]], path[1:]))


def _document(text: str) -> tomlkit.TOMLDocument:
    document = tomlkit.parse(text)
    if document.as_string() != text:
        raise ValueError("an edit would reorder its tables")
    return document


def _parent(table: Any, path: Sequence[str]) -> Any:
    for key in path[:-1]:
        table = table[key]
    return table


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return tomlkit.item(value)
    table = tomlkit.inline_table()
    table.update({key: _inline(inner) for key, inner in value.items()})
    return table
