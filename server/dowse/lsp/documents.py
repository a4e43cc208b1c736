"""The text of the editor's open files, mirrored to the daemon as buffers."""

from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types

from dowse.api import limits
from dowse.client.connection import Client
from dowse.core.decoding import decode
from dowse.lsp import positions
from dowse.lsp.uris import path_of, resolved


@dataclass
class _Document:
    file: Path
    text: str
    edited: bool = False


class Documents:
    """The open files. It replaces pygls's copy, which splits lines at form feeds too and so misplaces edits."""

    def __init__(self, client: Client, encoding: str) -> None:
        self._client = client
        self.encoding = encoding
        self._open: dict[Path | None, _Document] = {}

    def open(self, params: types.DidOpenTextDocumentParams) -> None:
        if path := path_of(params.text_document.uri):
            self._open[path] = _Document(resolved(path), params.text_document.text)
            self._share(self._open[path])

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        if document := self._open.get(path_of(params.text_document.uri)):
            for change in params.content_changes:
                document.text = positions.apply_change(document.text, change, self.encoding)
            document.edited = True
            self._share(document)

    def save(self, params: types.DidSaveTextDocumentParams) -> None:
        if document := self._open.get(path_of(params.text_document.uri)):
            document.edited = False
            self._share(document)

    def close(self, params: types.DidCloseTextDocumentParams) -> None:
        if document := self._open.pop(path_of(params.text_document.uri), None):
            # The same file may still be open through a link.
            if twin := self._showing(document.file):
                self._share(twin)
            else:
                self._client.close_buffer(str(document.file))

    def share_within(self, folder: Path) -> None:
        """Offer again the buffers that were out of bounds until this folder was added."""
        for document in self._open.values():
            if document.file.is_relative_to(folder):
                self._share(document)

    def text_of(self, file: Path) -> str:
        """A file's text as the editor has it, or would have on opening it."""
        if document := self._showing(file):
            return document.text
        try:
            is_readable = file.is_file() and file.stat().st_size <= limits.FILE_BYTES
            return (decode(file.read_bytes()) or "") if is_readable else ""
        except OSError:
            return ""

    def column_at(self, file: Path, position: types.Position) -> int:
        """A position's column in code points, as the daemon counts."""
        text = self.text_of(file)
        return positions.offset_at(text, position, self.encoding) - positions.line_span(text, position.line)[0]

    def _showing(self, file: Path) -> _Document | None:
        return next((document for document in self._open.values() if document.file == file), None)

    def _share(self, document: _Document) -> None:
        self._client.set_buffer(str(document.file), document.text, edited=document.edited)
