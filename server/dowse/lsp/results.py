"""Gives a reply's results the URIs and ranges that an editor needs."""

import functools
from collections.abc import Callable
from pathlib import Path

from lsprotocol.types import SymbolKind

from dowse.core import limits
from dowse.core.decoding import decode
from dowse.core.operations import Json
from dowse.lsp import positions
from dowse.lsp.documents import Documents
from dowse.lsp.uris import Folder

_KINDS = {kind.name.lower(): kind for kind in SymbolKind} | {
    "type": SymbolKind.Class,
    "trait": SymbolKind.Interface,
    "macro": SymbolKind.Function,
    "heading": SymbolKind.String,
}


def locate(reply: Json, folders: list[Folder], documents: Documents) -> Json:
    """Add `uri` and `range` to each result, and `selectionRange` where its name's place is known."""

    @functools.cache
    def text_of(file: Path) -> str:
        text = documents.text_of(file)
        return _disk_text(file) if text is None else text

    for hit in reply["results"]:
        file = Path(hit.get("root") or reply["index"]["root"], hit["path"])
        hit["uri"] = next(filter(None, (folder.uri_of(file) for folder in folders)), None) or file.as_uri()
        if hit.get("cell") or "start_line" not in hit:
            # A notebook's lines count within a cell, which LSP cannot address.
            hit["range"] = _range(0, 0, 0, 0)
            continue
        hit["range"] = _range(hit["start_line"] - 1, 0, hit["end_line"], 0)
        if hit.get("name_line"):
            hit["selectionRange"] = _name_range(hit, functools.partial(text_of, file), documents.encoding)
    return reply


def symbol_information(hit: Json) -> Json:
    container, _, name = (hit.get("symbol") or "").rpartition(".")
    symbol = {
        "name": name or hit.get("symbol") or f"{hit['path'].rpartition('/')[2]}:{hit['start_line']}",
        "kind": _KINDS.get(hit.get("kind") or "", SymbolKind.Object if hit.get("symbol") else SymbolKind.File).value,
        "location": {"uri": hit["uri"], "range": hit.get("selectionRange", hit["range"])},
    }
    return symbol | {"containerName": container} if name and container else symbol


def _name_range(hit: Json, text: Callable[[], str], encoding: str) -> Json:
    line, column = hit["name_line"] - 1, hit["name_column"]
    if column:
        column = positions.column_in_units(text(), line, column, encoding)
    return _range(line, column, line, column + positions.width(hit["symbol"].rpartition(".")[2], encoding))


def _disk_text(file: Path) -> str:
    """Empty if columns need no converting, or cannot be converted; code points are then the best guess."""
    try:
        if not file.is_file() or file.stat().st_size > limits.FILE_BYTES:
            return ""
        content = file.read_bytes()
    except OSError:
        return ""
    return "" if content.isascii() else decode(content) or ""


def _range(start_line: int, start_column: int, end_line: int, end_column: int) -> Json:
    return {
        "start": {"line": start_line, "character": start_column},
        "end": {"line": end_line, "character": end_column},
    }
