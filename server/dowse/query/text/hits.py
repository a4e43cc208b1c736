"""The matching lines of a file as results."""

from bisect import bisect_left
from functools import cached_property

import numpy as np

from dowse.api.results import TextHit
from dowse.core import cells
from dowse.extract.records import FIRST_MEMBER_KIND
from dowse.index.container import Array
from dowse.languages.table import language_of
from dowse.query.search.symbols import Symbol
from dowse.query.text.matching import LineMatch
from dowse.query.text.scanning import SearchedFile
from dowse.sources.masking import count_masks

_LONGEST_SNIPPET = 300
_SHOWN_BEFORE_MATCH = 80


class FileHits:
    """Makes one file's results. It looks up the file's definitions and cells once, when the first is asked for."""

    def __init__(self, file: SearchedFile, root: str | None) -> None:
        self._file, self._root = file, root

    def hit(self, line: LineMatch) -> TextHit:
        file, symbol = self._file, self._definition_around(line.number)
        cell = bisect_left(self._cells, line.number, key=lambda each: each[0])
        above, language = self._cells[cell - 1] if cell else (0, self._language)
        first = max(0, min(line.start - _SHOWN_BEFORE_MATCH, len(line.text) - _LONGEST_SNIPPET))
        snippet = line.text[first : first + _LONGEST_SNIPPET]
        _, masks = file.text.masked.get(line.number, ("", 0))
        return TextHit(
            path=file.path,
            root=self._root,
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
            snippet=snippet,
            masked=count_masks(snippet, masks),
            snippet_column=first,
            line_length=len(line.text) if len(line.text) > _LONGEST_SNIPPET else None,
        )

    def _definition_around(self, line: int) -> Symbol | None:
        if not (place := self._file.place) or line >= len(self._owners) or self._owners[line] < 0:
            return None
        return Symbol(place.segment, int(self._owners[line]))

    @cached_property
    def _owners(self) -> Array:
        """For each line, the row of the innermost definition whose body or doc comment holds it, or else -1."""
        assert self._file.place
        segment, file = self._file.place
        rows = segment.definition_range(file)
        table = segment.definitions[rows.start : rows.stop]
        owners = np.full(table["end_line"].max(initial=0) + 1, -1)
        for number in np.argsort(table["start_line"] - table["end_line"], kind="stable").tolist():
            start, end, _, _, doc_start, doc_end, _, kind = table[number].item()
            # A field's line is listed under its type.
            if kind < FIRST_MEMBER_KIND:
                owners[start : end + 1] = owners[doc_start : doc_end + 1] = rows[number]
        return owners

    @cached_property
    def _cells(self) -> list[tuple[int, str]]:
        """For each cell of a notebook, the number of lines above its source, and its language."""
        text = self._file.text.data.decode() if cells.is_notebook(self._file.path) else ""
        return [(above, cells.language_at(marker, 1)) for marker, _, above in cells.split(text)]

    @cached_property
    def _language(self) -> str:
        file = self._file
        return file.place.language if file.place else language_of(file.path, file.text.data.decode())
