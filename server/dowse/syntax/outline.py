"""From a file's text to its definitions and units."""

import re
import time
from collections.abc import Callable

from tree_sitter import Node

from dowse.syntax import grammars
from dowse.syntax.definitions import nest
from dowse.syntax.languages import Language, parsed_language
from dowse.syntax.marks import read_marks
from dowse.syntax.records import Outline
from dowse.syntax.recovery import recover
from dowse.syntax.units import cut

# Processor time, so that a busy machine gives the same outline as an idle one.
_BASE_SECONDS = 1.0
_SECONDS_PER_BYTE = 2e-6


def outline(path: str, text: str, parse: Callable[[Language, bytes, float], Node] = grammars.parse) -> Outline:
    """Outlines `text`, whose lines end in "\\n" only. With no grammar, or too slow a parse, it goes by lines."""
    language = parsed_language(path, text)
    if language is None:
        return outline_by_lines(text)
    source = _source(language, text)
    deadline = time.thread_time() + _BASE_SECONDS + len(source) * _SECONDS_PER_BYTE
    try:
        root = parse(language, source, deadline)
        marks = read_marks(language, source, root, deadline)
    except grammars.OutOfTime:
        return outline_by_lines(text)
    if root.has_error:
        recover(language, source, marks, deadline)
    lines = text.split("\n")
    definitions, roots = nest(language, marks, lines)
    return Outline(definitions, cut(lines, roots))


def outline_by_lines(text: str) -> Outline:
    """Even units and no definitions."""
    return Outline([], cut(text.split("\n"), []))


def _source(language: Language, text: str) -> bytes:
    """The bytes to parse. Blanking keeps every position, and some grammars need the last line ended."""
    source = text.encode(errors="replace")
    if language.noise:
        source = re.sub(b"|".join(language.noise), _blanked, b"\n" + source)[1:]
    return source if source.endswith(b"\n") else source + b"\n"


def _blanked(match: re.Match[bytes]) -> bytes:
    if match.lastindex is None:
        return match[0]
    return match[0][: match.start(match.lastindex) - match.start()].ljust(len(match[0]))
