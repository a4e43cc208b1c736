"""Turns a file or an editor's buffer into text, or says why not. Worker processes import this: keep it light."""

import os
import re
import stat
import time
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from dowse.api import limits
from dowse.core.cells import is_notebook
from dowse.core.decoding import decode
from dowse.core.errors import raise_if_passing
from dowse.core.sharing import is_held, open_to_read
from dowse.sources.contents import BINARY, content_refusal
from dowse.sources.notebooks import BROKEN, cell_text
from dowse.sources.opening import LinkError, change_time_ns, open_inside

HELD = "held by another program"
LINK = "link"
NOT_REGULAR = "not a regular file"
TOO_LARGE = f"too large (over {limits.FILE_BYTES // 1_000_000} MB)"

# A file could change again within its clock's resolution, and keep the same time.
_UNSETTLED_NS = 2_000_000_000
# What editors read a file as when they are not told.
_EDITORS_ENCODINGS = ("utf-8", "latin-1", "cp1252")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Stamp(NamedTuple):
    """What tells, without reading a file, that it has not changed."""

    size: int
    # A hash of its times and its inode. 0 proves nothing, and the file must be read.
    signature: int

    @classmethod
    def of(cls, status: os.stat_result, file: str | os.PathLike[str] | int) -> "Stamp":
        """`file` is the path or the descriptor whose status this is."""
        now, changed = time.time_ns(), change_time_ns(status, file)
        if min(abs(now - status.st_mtime_ns), abs(now - changed)) < _UNSETTLED_NS:
            return cls(status.st_size, 0)
        # Files of one size that were written in one tick of the clock differ only by inode, which counts once a
        # folder is moved over another. A listing on Windows gives none.
        inode = 0 if os.name == "nt" else status.st_ino
        return cls(status.st_size, xxh3_64_intdigest(b"%d %d %d" % (status.st_mtime_ns, changed, inode)))


class Source(NamedTuple):
    """Text with no BOM and only `\\n` line ends. A buffer and a file with the same text have the same hash.

    A notebook's text is that of its source cells (see `core.cells`).
    """

    text: str
    content_hash: int
    stamp: Stamp


class Refusal(NamedTuple):
    reason: str
    stamp: Stamp


_NO_STAMP = Stamp(0, 0)


def read_source(root: Path, path: str, keeps_generated: bool = False) -> Source | Refusal | None:
    """A file's text if it is worth indexing; None if the file is gone. A library's API is often generated."""
    source = read_any_kind(root, path)
    return _checked(path, source, keeps_generated) if isinstance(source, Source) else source


def read_text(root: Path, path: str, length: int | None = None) -> Source | None:
    """The text of a file of any kind, or of its first `length` bytes; None if it has none that is safe to read."""
    source = read_any_kind(root, path, length)
    return source if isinstance(source, Source) else None


def read_unchanged(root: Path, path: str, size: int, content_hash: int) -> bytes | None:
    """A file's bytes, if they are exactly the UTF-8 of the text with this hash. That spares decoding them."""
    data = _read_bytes(root, path, size + 1)
    return data if data is not None and xxh3_64_intdigest(data) == content_hash else None


def is_on_disk(file: Path, text: str) -> bool:
    """Whether an editor's text is its file's, though the editor may have taken the file for another encoding."""
    data = _read_bytes(file.parent, file.name, limits.FILE_BYTES + 1)
    if data is None or not isinstance(shown := admit_any_kind(file.name, text), Source):
        return False
    readings = (data.decode(name, "replace") if name else decode(data) for name in (*_EDITORS_ENCODINGS, None))
    saved = (admit_any_kind(file.name, reading) for reading in readings if reading is not None)
    return any(isinstance(each, Source) and each.content_hash == shown.content_hash for each in saved)


def _read_bytes(root: Path, path: str, length: int) -> bytes | None:
    try:
        descriptor = open_inside(root, path)
        try:
            return os.read(descriptor, length) if stat.S_ISREG(os.fstat(descriptor).st_mode) else b""
        finally:
            os.close(descriptor)
    except (OSError, UnicodeEncodeError):
        return None


def admit_text(path: str, text: str) -> Source | Refusal:
    """An editor's buffer, under the rules for files. Its stamp has no signature."""
    source = admit_any_kind(path, text)
    return _checked(path, source) if isinstance(source, Source) else source


def admit_any_kind(path: str, text: str) -> Source | Refusal:
    """The same, whether or not it is worth indexing."""
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        text = _SURROGATE.sub("\ufffd", text)
        size = len(text.encode())
    stamp = Stamp(size, 0)
    return Refusal(TOO_LARGE, stamp) if size > limits.FILE_BYTES else _source(path, text, stamp)


def read_any_kind(root: Path, path: str, length: int | None = None) -> Source | Refusal | None:
    """As `read_text`, but with the reason when there is no text."""
    try:
        descriptor = open_inside(root, path)
        try:
            return _read(path, descriptor, length)
        finally:
            os.close(descriptor)
    except (FileNotFoundError, NotADirectoryError, UnicodeEncodeError):
        return None
    except LinkError:
        return Refusal(LINK, _NO_STAMP)
    except OSError as error:
        # Windows refuses to open a folder, with the error that it gives for a forbidden file.
        if isinstance(error, PermissionError) and os.path.isdir(root / path):
            return Refusal(NOT_REGULAR, _NO_STAMP)
        # With no stamp it is tried again at the next scan: a change of permissions leaves the stamp as it was.
        return Refusal(unreadable(error), _NO_STAMP)


def unreadable(error: OSError) -> str:
    """The reason to give for a file or folder that cannot be read."""
    raise_if_passing(error)
    return HELD if is_held(error) else f"unreadable ({(error.strerror or 'unknown cause').lower()})"


def is_still_held(location: Path) -> bool:
    try:
        os.close(open_to_read(location, seconds=0))
    except OSError as error:
        return is_held(error)
    return False


def _read(path: str, descriptor: int, length: int | None) -> Source | Refusal:
    status = os.fstat(descriptor)
    stamp = Stamp.of(status, descriptor)
    if not stat.S_ISREG(status.st_mode):
        return Refusal(NOT_REGULAR, stamp)
    if (length := stamp.size if length is None else length) > limits.FILE_BYTES:
        return Refusal(TOO_LARGE, stamp)
    data = b""
    while len(data) < length and (more := os.read(descriptor, length - len(data))):
        data += more
    if (text := decode(data)) is None:
        return Refusal(BINARY, stamp)
    return _source(path, text, stamp)


def _source(path: str, text: str, stamp: Stamp) -> Source | Refusal:
    text = text.removeprefix("\ufeff")
    if is_notebook(path):
        if (sources := cell_text(text)) is None:
            return Refusal(BROKEN, stamp)
        text = _SURROGATE.sub("\ufffd", sources)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Source(text, xxh3_64_intdigest(text.encode()), stamp)


def _checked(path: str, source: Source, keeps_generated: bool = False) -> Source | Refusal:
    # A notebook's outputs do not count towards its size.
    size = len(source.text) if is_notebook(path) else source.stamp.size
    reason = content_refusal(path, source.text, 0 if keeps_generated else size)
    return Refusal(reason, source.stamp) if reason else source
