"""Gives a reply's results the URIs and ranges that an editor needs."""

from pathlib import Path

from lsprotocol.types import SymbolKind

from dowse.api.arguments import Json
from dowse.lsp import positions
from dowse.lsp.documents import Documents
from dowse.lsp.texts import Texts
from dowse.lsp.uris import Folder

_KINDS = {kind.name.lower(): kind for kind in SymbolKind} | {
    "type": SymbolKind.Class,
    "trait": SymbolKind.Interface,
    "macro": SymbolKind.Function,
    "heading": SymbolKind.String,
}


def locate(reply: Json, folders: list[Folder], documents: Documents, tight: bool = False) -> Json:
    """Add `uri` and `range` to each place, and `selectionRange` where that of its name, or the called one, is known.

    A range holds whole lines. If `tight`, it leaves out the last line's break, which takes reading the file.
    """
    texts = Texts(documents)
    peers = [hit.get("peer") for hit in reply["results"]]
    for hit in filter(None, [*reply["results"], *peers, *reply.get("candidates", ()), reply.get("subject")]):
        if "path" not in hit:
            continue
        file = Path(hit.get("root") or reply["index"]["root"], hit["path"])
        hit["uri"] = next(filter(None, (folder.uri_of(file) for folder in folders)), None) or file.as_uri()
        if hit.get("cell") or "start_line" not in hit:
            # A notebook's lines count within a cell, which LSP cannot address.
            hit["range"] = span(0, 0, 0, 0)
            continue
        first, last = hit["start_line"] - 1, hit["end_line"] - 1
        hit["range"] = span(first, 0, last, texts.width(file, last)) if tight else span(first, 0, last + 1, 0)
        if "column" in hit and "name" in hit:
            hit["selectionRange"] = _name_range(texts, file, first, hit["column"], hit["name"])
        elif "name_column" in hit:
            name = hit["symbol"].rpartition(".")[2]
            hit["selectionRange"] = _name_range(texts, file, hit["name_line"] - 1, hit["name_column"], name)
    return reply


def kind_of(hit: Json) -> int:
    return _KINDS.get(hit.get("kind") or "", SymbolKind.Object if hit.get("symbol") else SymbolKind.File).value


def location(hit: Json) -> Json:
    return {"uri": hit["uri"], "range": hit.get("selectionRange", hit["range"])}


def symbol_information(hit: Json) -> Json:
    container, _, name = (hit.get("symbol") or "").rpartition(".")
    symbol = {
        "name": name or hit.get("symbol") or f"{hit['path'].rpartition('/')[2]}:{hit['start_line']}",
        "kind": kind_of(hit),
        "location": location(hit),
    }
    return symbol | {"containerName": container} if name and container else symbol


def span(start_line: int, start_column: int, end_line: int, end_column: int) -> Json:
    return {
        "start": {"line": start_line, "character": start_column},
        "end": {"line": end_line, "character": end_column},
    }


def _name_range(texts: Texts, file: Path, line: int, code_points: int, name: str) -> Json:
    column = texts.units(file, line, code_points)
    return span(line, column, line, column + positions.width(name, texts.encoding))
