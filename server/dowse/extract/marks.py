"""Reads a language's query matches into plain records.

The captures that a query file may use:

    @function, @class, ...  a definition of that kind; a function directly in a type becomes a method
    @value                  a constant if its name is in capitals, else a variable
    @field, @enum_member    a member of what is around it
    @assigned               with @field: a method gives it to its own type, so only the first such place defines it
    @prototype              a function with no body
    @scope                  no definition, but it qualifies those in it (`impl Cart`)
    @unindented             with a definition: it counts only at the start of a line, unlike a misread function's locals
    @name                   the name, as written
    @symbol                 with @name: it is written as a symbol or a keyword (`:total`, `total:`)
    @quoted                 with @name: it is written as a string
    @path                   a name that may be qualified (`Cart<T>::total`)
    @owner                  a qualifier written apart from the name (a receiver)
    @end                    the last node of a definition that is several siblings
    @open                   with a definition: it runs on to the next such, or to the end of the block that holds it
    @absolute               with a definition: what holds it is no part of its name
    @attribute              belongs to the definition that follows it
    @doc                    documents the definition that follows it
    @docstring              documents the definition that holds it
    @error                  text that the grammar could not read

When several patterns capture one name, the first in the file wins.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from dowse.extract import grammars
from dowse.extract.fragments import symbol_name, unquoted
from dowse.extract.records import KINDS, NAME_BYTES
from dowse.languages.records import Language

_ROLES = frozenset((*KINDS, "value", "prototype", "scope"))
_MINIFIED_COLUMN = 5_000
_BRACKETED = re.compile(rb"<[^<>]*>|\[[^\[\]]*\]|\([^()]*\)")
_OPERATOR = re.compile(rb"\boperator\b\s*(?:\(\)|[^(]*)")
_SEGMENT = re.compile(rb"[\w$~#?!\x80-\xff]+")


class Mark(NamedTuple):
    """A definition or scope as matched, before it is nested. Lines are 1-based, columns in bytes."""

    start_byte: int
    end_byte: int
    start_line: int
    end_line: int
    role: str
    name: str
    name_line: int
    name_column: int
    broken: bool
    is_assigned: bool = False
    is_absolute: bool = False
    open_until: tuple[int, int] | None = None  # the last byte and line that it may run on to


@dataclass
class Marks:
    named: dict[int, Mark] = field(default_factory=dict)  # by the byte at which the name starts
    attributes: dict[int, int] = field(default_factory=dict)  # last line -> first line
    docs: dict[int, int] = field(default_factory=dict)  # last line -> first line
    docstrings: dict[int, tuple[int, int]] = field(default_factory=dict)  # first byte -> lines
    errors: list[tuple[int, int]] = field(default_factory=list)  # lines


def read_marks(language: Language, source: bytes, root: Node, deadline: float) -> Marks:
    marks = Marks()
    found = grammars.matches(language, f"{language.queries or language.name} errors", root, deadline)
    found.sort(key=lambda match: match[0])
    for _, captures in found:
        for role, nodes in captures.items():
            node = nodes[0]
            if role in _ROLES:
                _add_named(marks, language, source, role, captures)
            elif role == "attribute" or role == "doc":
                if _has_own_lines(source, node, nodes[-1]):
                    (marks.docs if role == "doc" else marks.attributes)[_lines(source, nodes[-1])[1]] = _lines(
                        source, node
                    )[0]
            elif role == "docstring":
                marks.docstrings[node.start_byte] = _lines(source, node)
            elif role == "error":
                marks.errors.append(_lines(source, node))
    return marks


def _has_own_lines(source: bytes, first: Node, last: Node) -> bool:
    """Whether an attribute stands apart from the statement that it belongs to."""
    column = first.start_point[1]
    if column > _MINIFIED_COLUMN or source[first.start_byte - column : first.start_byte].strip():
        return False
    return not source[last.end_byte : source.find(b"\n", last.end_byte)].rstrip().endswith((b";", b"}", b","))


def _add_named(marks: Marks, language: Language, source: bytes, role: str, captures: dict[str, list[Node]]) -> None:
    node = captures[role][0]
    is_path = "path" in captures
    name_node = captures["path" if is_path else "name"][0]
    if "symbol" in captures:
        name_node = symbol_name(source, name_node)
    elif "quoted" in captures:
        name_node = unquoted(source, name_node)
    name_byte = name_node.start_byte
    row, column = name_node.start_point
    if name_byte in marks.named or column > _MINIFIED_COLUMN or ("unindented" in captures and node.start_point[1]):
        return
    written = _text(source, name_node)
    segments, offset = _segments(written) if is_path else ([written], len(written) - len(written.lstrip()))
    if "owner" in captures:
        segments = _segments(_text(source, captures["owner"][0]))[0] + segments
    parts = [" ".join(segment.decode(errors="ignore").split()) for segment in segments]
    if not parts or not parts[-1] or (is_path and parts[-1] in language.unnamed_owners):
        return
    if role == "value":
        role = "constant" if parts[-1].isupper() else "variable"
    name = ".".join([part for part in parts[:-1] if part not in language.unnamed_owners] + parts[-1:])
    if line_breaks := written.count(b"\n", 0, offset):
        row, column = row + line_breaks, offset - written.rfind(b"\n", 0, offset) - 1
    else:
        column += offset
    mark = Mark(node.start_byte, node.end_byte, *_lines(source, node), role, name, row + 1, column, node.has_error)
    if "assigned" in captures:
        mark = mark._replace(is_assigned=True)
    if "absolute" in captures:
        mark = mark._replace(is_absolute=True)
    if "open" in captures:
        block = node.parent if node.parent and node.parent.type in ("block", "block_statement") else None
        until = (block.end_byte, _lines(source, block)[1]) if block else (len(source), source.count(b"\n"))
        mark = mark._replace(open_until=until)
    if "end" in captures:
        end = captures["end"][0]
        mark = mark._replace(
            end_byte=end.end_byte, end_line=_lines(source, end)[1], broken=mark.broken or end.has_error
        )
    marks.named[name_byte] = mark


def _segments(path: bytes) -> tuple[list[bytes], int]:
    """The parts of a qualified name without its type arguments, and the offset of the last part."""
    operator = _OPERATOR.search(path)
    plain = path[: operator.start()] if operator else path
    replaced = 1
    while replaced:
        plain, replaced = _BRACKETED.subn(lambda match: b" " * len(match[0]), plain)
    found = list(_SEGMENT.finditer(plain))
    segments = [match[0] for match in found]
    if operator:
        return [*segments, operator[0]], operator.start()
    return segments, found[-1].start() if found else 0


def _text(source: bytes, node: Node) -> bytes:
    start = node.start_byte
    return source[start : min(node.end_byte, start + NAME_BYTES)]


def _lines(source: bytes, node: Node) -> tuple[int, int]:
    first = node.start_point[0] + 1
    row, column = node.end_point
    # Where indentation closes a block, the node ends in the indentation of the next statement.
    end = node.end_byte
    reaches_row = not source[end - 1 : end].isspace() or source[end - column : end].strip()
    return first, max(first, row + 1 if reaches_row else row)
