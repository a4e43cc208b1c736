"""What every outline must satisfy, and the one way that languages are checked."""

from textwrap import dedent

from dowse.extract.chunks import CHUNK_LINES, CLOSING_LINES
from dowse.extract.outline import outline
from dowse.extract.records import KINDS, Outline

MARKER = "«"


def checked_outline(path: str, text: str) -> Outline:
    result = outline(path, text)
    lines = text.split("\n")
    covered = [line for chunk in result.chunks for line in range(chunk.start_line, chunk.end_line + 1)]
    assert covered == sorted(set(covered))
    assert {number for number, line in enumerate(lines, 1) if line.strip()} <= set(covered)
    for start, end, definition in result.chunks:
        assert lines[start - 1].strip() and lines[end - 1].strip()
        assert 0 <= end - start < CHUNK_LINES + CLOSING_LINES
        assert -1 <= definition < len(result.definitions)
    for found in result.definitions:
        assert found.kind in KINDS
        assert 1 <= found.start_line <= found.name_line <= found.end_line <= len(lines)
        if found.kind != "component":  # It is named after its file.
            assert lines[found.name_line - 1][found.name_column] in found.name + "\ud800", found
        assert 0 <= found.doc_start <= found.doc_end <= len(lines)
    return result


def unmarked(sample: str) -> str:
    return "\n".join(line.partition(MARKER)[0].rstrip() for line in dedent(sample).split("\n"))


def check(path: str, sample: str) -> None:
    """The definitions are exactly those that `sample` marks, each after the line of its name: `« kind name`."""
    lines = enumerate(sample.split("\n"), 1)
    expected = [(number, mark.strip()) for number, line in lines for mark in line.split(MARKER)[1:]]
    definitions = checked_outline(path, unmarked(sample)).definitions
    actual = [(found.name_line, f"{found.kind} {found.name}") for found in definitions if found.kind != "component"]
    assert actual == expected, actual
