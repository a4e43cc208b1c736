"""The lines of files as the editor has them, for turning the daemon's code points into the editor's columns."""

from pathlib import Path

from lsprotocol import types

from dowse.api import limits
from dowse.core.decoding import decode
from dowse.lsp import positions
from dowse.lsp.documents import Documents


class Texts:
    """For one request: each file is read and split once. Lines count from 0."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self.encoding = documents.encoding
        self._lines: dict[Path, list[str]] = {}

    def units(self, file: Path, line: int, code_points: int) -> int:
        return code_points and positions.column_in_units(self._line(file, line), 0, code_points, self.encoding)

    def code_points(self, file: Path, line: int, units: int) -> int:
        return positions.offset_at(self._line(file, line), types.Position(0, units), self.encoding)

    def width(self, file: Path, line: int) -> int:
        return positions.width(self._line(file, line), self.encoding)

    def _line(self, file: Path, line: int) -> str:
        if file not in self._lines:
            text = self._documents.text_of(file)
            self._lines[file] = positions.lines(_disk_text(file) if text is None else text)
        lines = self._lines[file]
        return lines[line] if 0 <= line < len(lines) else ""


def _disk_text(file: Path) -> str:
    try:
        if not file.is_file() or file.stat().st_size > limits.FILE_BYTES:
            return ""
        return decode(file.read_bytes()) or ""
    except OSError:
        return ""
