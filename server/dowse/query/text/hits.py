"""A matching line as a result."""

import numpy as np

from dowse.api.results import TextHit
from dowse.core import cells
from dowse.extract.records import FIRST_MEMBER_KIND
from dowse.index.segment import IndexedFile
from dowse.languages.table import language_of
from dowse.query.search.symbols import Symbol
from dowse.query.text.matching import LineMatch
from dowse.query.text.scanning import SearchedFile

_LONGEST_SNIPPET = 300
_SHOWN_BEFORE_MATCH = 80


def text_hit(file: SearchedFile, line: LineMatch) -> TextHit:
    language, cell, above = file.place.language if file.place else language_of(file.path, ""), 0, 0
    if cells.is_notebook(file.path):
        text = file.text.data.decode()
        offset = len(text) - len(text.split("\n", line.number - 1)[-1])
        (cell, above), language = cells.locate(text, offset), cells.language_at(text, offset)
    symbol = _definition_around(file.place, line.number) if file.place else None
    first = max(0, min(line.start - _SHOWN_BEFORE_MATCH, len(line.text) - _LONGEST_SNIPPET))
    return TextHit(
        path=file.path,
        start_line=line.number - above,
        end_line=line.number - above,
        symbol=symbol.name if symbol else None,
        kind=symbol.kind if symbol else "code",
        symbol_line=int(symbol.segment.definitions["name_line"][symbol.row]) - above if symbol else None,
        language=language,
        source="buffer" if file.is_unsaved else "disk",
        cell=cell or None,
        name_column=line.start,
        match_length=line.end - line.start,
        snippet=line.text[first : first + _LONGEST_SNIPPET],
        snippet_column=first,
        line_length=len(line.text) if len(line.text) > _LONGEST_SNIPPET else None,
    )


def _definition_around(place: IndexedFile, line: int) -> Symbol | None:
    """The innermost definition that holds a line, in its body or its doc comment. A field counts as its type's."""
    rows = place.segment.definition_range(place.file)
    table = place.segment.definitions[rows.start : rows.stop]
    holds = (table["start_line"] <= line) & (line <= table["end_line"])
    holds |= (table["doc_start"] <= line) & (line <= table["doc_end"])
    if not len(around := np.flatnonzero(holds & (table["kind"] < FIRST_MEMBER_KIND))):
        return None
    sizes = table["end_line"][around] - table["start_line"][around]
    return Symbol(place.segment, rows[around[sizes.argmin()]])
