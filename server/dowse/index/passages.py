"""Cutting a file's text into the passages that are embedded, the same way when indexing and when embedding."""

import posixpath
import re

from dowse.embedding.digests import Passage
from dowse.index.segment import Form, Segment

_MOST_NAMES = 60
_GENERIC_STEMS = {"__init__", "index", "mod", "init", "lib", "main"}
_LEADING_COMMENT = re.compile(r'(?:#!.*\n)?\s*(?:(?s:""".*?"""|/\*.*?\*/|\{-.*?-\})|(?:(?://|# |#$|--).*\n?)+)', re.M)


def stem_of(path: str) -> str:
    """A file's name without its ending, or for the likes of `index.ts` its folder's."""
    folder, name = posixpath.split(path)
    stem = posixpath.splitext(name)[0]
    return posixpath.basename(folder) if folder and stem in _GENERIC_STEMS else stem


def unit_passage(stem: str, name: str, text: str, first_line: int, doc_start: int, doc_end: int) -> Passage:
    if doc_start < first_line:
        return Passage(stem, name, "", text)
    lines = text.split("\n", doc_end - first_line + 1)
    doc = slice(doc_start - first_line, doc_end - first_line + 1)
    return Passage(stem, name, "\n".join(lines[doc]), "\n".join(lines[: doc.start] + lines[doc.stop :]))


def file_passage(path: str, head: str, names: list[str]) -> Passage:
    comment = _LEADING_COMMENT.match(head)
    body = " ".join(names[:_MOST_NAMES]) or head
    return Passage(posixpath.splitext(path)[0], "", comment[0] if comment else "", body)


def passage_at(segment: Segment, row: int, text: str) -> Passage:
    """The passage behind a row of a segment's vectors, given its file's text."""
    file = segment.vector_files[row]
    path = segment.paths[file]
    if row >= len(segment.units):
        first, names = segment.units[segment.unit_starts[file]], segment.definition_range(file)
        head = "" if first["secret"] else text[first["start"] : first["end"]]
        return file_passage(path, head, segment.names[names.start : names.stop])
    unit, number = segment.units[row], segment.definition_of(row)
    name, doc = "", (0, 0)
    if number is not None:
        name = segment.names[number]
        if unit["form"] in (Form.FUNCTION, Form.TYPE):
            doc = int(segment.definitions["doc_start"][number]), int(segment.definitions["doc_end"][number])
    return unit_passage(stem_of(path), name, text[unit["start"] : unit["end"]], int(unit["start_line"]), *doc)
