"""A reply's results as an editor needs them: with URIs, and ranges in its own units."""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from lsprotocol.types import SymbolKind

from dowse.api.arguments import Json
from dowse.api.overview import TITLES, OverviewEntry
from dowse.api.replies import CallsAtReply, GraphReply, RelatedReply, Reply
from dowse.api.results import CallHit, FileStatus, Hit, Location, TextHit
from dowse.client.wording import index_of
from dowse.lsp import positions
from dowse.lsp.documents import Documents
from dowse.lsp.uris import Folder
from dowse.lsp.wording import as_json_for_editor

# The first line and column, then the last, all from 0.
Range = tuple[int, int, int, int]
TOP_OF_FILE = (0, 0, 0, 0)

_KINDS = {kind.name.lower(): kind for kind in SymbolKind} | {
    "type": SymbolKind.Class,
    "trait": SymbolKind.Interface,
    "component": SymbolKind.Class,
    "macro": SymbolKind.Function,
    "enum_member": SymbolKind.EnumMember,
    "heading": SymbolKind.String,
}


class Locator:
    """Finds the URIs and ranges of one reply's results, reading each file at most once.

    A range holds whole lines. If `tight`, it leaves out the last line's break, which takes reading the file.
    """

    def __init__(self, reply: Reply[Any], folders: list[Folder], documents: Documents, tight: bool = False) -> None:
        self._reply, self._folders, self._encoding, self._tight = reply, folders, documents.encoding, tight
        self._lines = cache(lambda file: positions.lines(documents.text_of(file)))
        # A long list names each file many times.
        self._joined, self._uri = cache(Path), cache(self._uri_of)

    def located_reply(self) -> Json:
        """The reply as JSON, in which each place has `uri`, `range` and, if its name's is known, `selectionRange`."""
        reply = self._reply
        data = as_json_for_editor(reply)
        pairs = [*zip(reply.results, data["results"], strict=True)]
        pairs += [(site.peer, entry["peer"]) for site, entry in pairs if isinstance(site, CallHit) and site.peer]
        if isinstance(reply, GraphReply | CallsAtReply):
            pairs += [(reply.subject, data.get("subject"))]
            pairs += zip(reply.candidates or (), data.get("candidates", ()), strict=True)
        for place, entry in pairs:
            if isinstance(place, OverviewEntry):
                entry |= self._row(place)
            elif isinstance(place, Location | FileStatus):
                entry |= {"uri": self.uri(place), "range": as_json(self.whole(place))}
            if isinstance(place, Hit) and (name := self._name(place)):
                entry["selectionRange"] = as_json(name)
        if isinstance(reply, RelatedReply) and reply.test_files:
            data["testUris"] = [self._uri(Path(index_of(reply).root, path)) for path in reply.test_files]
        return data

    def uri(self, place: Location | FileStatus) -> str:
        return self._uri(self._file(place))

    def whole(self, place: Location | FileStatus) -> Range:
        # A notebook's lines count within a cell, which LSP cannot address.
        if isinstance(place, FileStatus) or (isinstance(place, Hit | OverviewEntry) and place.cell):
            return TOP_OF_FILE
        first, last = place.start_line - 1, place.end_line - 1
        return (first, 0, last, self._width(self._line(place, last))) if self._tight else (first, 0, last + 1, 0)

    def selection(self, hit: Hit) -> Range:
        return self._name(hit) or self.whole(hit)

    def location(self, hit: Hit) -> Json:
        return {"uri": self.uri(hit), "range": as_json(self.selection(hit))}

    def symbol_information(self, hit: Hit) -> Json:
        container, _, name = (hit.symbol or "").rpartition(".")
        title = name or hit.symbol or f"{hit.path.rpartition('/')[2]}:{hit.start_line}"
        symbol = {"name": title, "kind": _kind(hit), "location": self.location(hit)}
        return symbol | {"containerName": container} if name and container else symbol

    def symbol(self, hit: Hit, name: str) -> Json:
        """What a document symbol and an item of a hierarchy share."""
        whole, selection = self.whole(hit), self.selection(hit)
        # Editors refuse a symbol whose name lies outside its range, as one that is not spelled as in the text may.
        both = min(whole[:2], selection[:2]) + max(whole[2:], selection[2:])
        return {"name": name, "kind": _kind(hit), "range": as_json(both), "selectionRange": as_json(selection)}

    def _row(self, row: OverviewEntry) -> Json:
        """What an overview's row gains. A folder's `uri` is the file that stands for it, since editors open files."""
        opened = msgspec.structs.replace(row, path=row.file or row.path)
        keys = {"uri": self.uri(opened), "range": as_json(self.whole(row)), "sectionTitle": TITLES[row.section]}
        return keys | {"folderUri": self.uri(row).removesuffix("/.")} if row.kind == "folder" else keys

    def _name(self, hit: Hit) -> Range | None:
        """The range of a line's first match, of the name that a site uses, or of a definition's own."""
        if hit.cell:
            return None
        if isinstance(hit, TextHit):
            line, column = hit.start_line - 1, hit.name_column or 0
            text = self._line(hit, line)
            return line, self._width(text[:column]), line, self._width(text[: column + hit.match_length])
        if isinstance(hit, CallHit):
            line, column, name = hit.start_line - 1, hit.column, hit.name
        elif hit.symbol and hit.name_line and hit.name_column is not None:
            line, column, name = hit.name_line - 1, hit.name_column, hit.symbol.rpartition(".")[2]
        else:
            return None
        before = self._line(hit, line)[:column] if column else ""
        column += self._width(before) - len(before)
        return line, column, line, column + self._width(name)

    def _file(self, place: Location | FileStatus) -> Path:
        return self._joined((isinstance(place, Location) and place.root) or index_of(self._reply).root, place.path)

    def _uri_of(self, file: Path) -> str:
        return next(filter(None, (folder.uri_of(file) for folder in self._folders)), None) or file.as_uri()

    def _line(self, place: Location, line: int) -> str:
        lines = self._lines(self._file(place))
        return lines[line] if 0 <= line < len(lines) else ""

    def _width(self, text: str) -> int:
        return positions.width(text, self._encoding)


def as_json(span: Range) -> Json:
    return {"start": {"line": span[0], "character": span[1]}, "end": {"line": span[2], "character": span[3]}}


def _kind(hit: Hit) -> int:
    return _KINDS.get(hit.kind, SymbolKind.Object if hit.symbol else SymbolKind.File).value
