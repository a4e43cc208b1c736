"""Docs that the user has added. They are copies in the data folder, which no upkeep of the cache touches.

Each has a folder with a record and the copy that the record names. A new copy is written before the record and the old
one removed after it, so a crash leaves one of them whole.
"""

import os
import re
import threading
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
import xxhash

from dowse.core import places, sharing
from dowse.core.errors import DowseError
from dowse.core.text import counted, visible_line
from dowse.sources.gate import Gate
from dowse.sources.libraries import locked
from dowse.sources.libraries.library import Inventory, Library, Project
from dowse.sources.masking import mask
from dowse.sources.reading import Source, read_source

_FORMAT = 1
_RECORD = "docs.json"
_UNVERSIONED = "latest"
_LABEL = re.compile(r"[^\W_][\w.+-]{0,99}")
_DOCS = re.compile(r"(?i:\.(?:md|mdx|markdown|rst))$|(?:^|/)llms[\w-]*\.txt$")
_writing = threading.Lock()


class _Record(msgspec.Struct):
    format: int
    name: str
    version: str
    copy: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]+$")]
    files: int


class Added(NamedTuple):
    library: Library
    files: int
    # Docs that the gate refused.
    skipped: int


def find_added(_: Project | None = None) -> Inventory:
    """The docs that were added. They belong to the user, so every workspace has them."""
    inventory = Inventory()
    for file in sorted(_store().glob(f"*/{_RECORD}")):
        record = locked.read(file.parent, _RECORD, _parse)
        if record and record.format == _FORMAT and (file.parent / record.copy).is_dir():
            inventory.libraries.append(_library(record, file.parent))
        else:
            inventory.notes = ["Some added docs are damaged or from a later release of Dowse: add them again."]
    return inventory


def add(name: str, folder: Path, version: str = "") -> Added:
    """Copies a folder's docs, in place of what was added under the same name and version."""
    version = version or _UNVERSIONED
    for what, label in (("name", name), ("version", version)):
        if not _LABEL.fullmatch(label):
            raise DowseError(
                f"The {what} must start with a letter or digit, and hold at most 100 of those and of . _ + -."
            )
    if not folder.is_dir():
        raise DowseError(visible_line(f"{folder} is not a folder."))
    if (gate := Gate(folder)).blocked:
        raise DowseError(gate.blocked)
    listing = gate.scan()
    paths = sorted(filter(_DOCS.search, listing.files))
    places.make_private(places.data_folder())
    home = places.make_private(_store()) / xxhash.xxh3_64_hexdigest(f"{name.lower()}/{version}".encode())
    record = _Record(_FORMAT, name, version, os.urandom(8).hex(), 0)
    with _writing:
        unwanted = [home / record.copy if home.exists() else home]
        try:
            record.files = sum(_copy(folder, path, home / record.copy) for path in paths)
            if not record.files:
                kinds = "Markdown, MDX, reStructuredText or llms.txt"
                raise DowseError(visible_line(f"{folder} holds no {kinds} file that may be indexed."))
            places.write_whole(home / _RECORD, msgspec.json.encode(record), sync=True)
            unwanted = [copy for copy in home.glob("*/") if copy.name != record.copy]
        except OSError as error:
            raise DowseError(f"The docs could not be copied ({error.strerror}).") from error
        finally:
            for copy in unwanted:
                sharing.remove_tree(copy)
    skipped = len(paths) - record.files + sum(1 for path in listing.skipped if _DOCS.search(path))
    return Added(_library(record, home), record.files, skipped)


def remove(name: str, version: str = "") -> list[Library]:
    """Deletes the docs added under a name: every version, unless one is named."""
    with _writing:
        added = find_added().libraries
        named = [each for each in added if each.name.lower() == name.lower() and version in ("", each.version)]
        if not (gone := named or [each for each in added if each.id == name]):
            wanted, listed = f"{name} {version}".strip()[:200], ", ".join(each.id for each in added[:12]) or "none"
            raise DowseError(visible_line(f"No docs were added as {wanted}. Added: {listed}."))
        for library in gone:
            try:
                sharing.remove(library.folder.parent / _RECORD)
            except OSError as error:
                raise DowseError(f"The docs could not be removed ({error.strerror}).") from error
            sharing.remove_tree(library.folder.parent)
    return gone


def _store() -> Path:
    return places.data_folder().resolve() / "added-docs"


def _copy(folder: Path, path: str, destination: Path) -> bool:
    if not isinstance(source := read_source(folder, path), Source):
        return False
    (destination / path).parent.mkdir(parents=True, exist_ok=True)
    (destination / path).write_bytes(mask(path, source.text).text.encode())
    return True


def _parse(text: str) -> _Record:
    return msgspec.json.decode(text, type=_Record)


def _library(record: _Record, home: Path) -> Library:
    summary = f"Docs that you added ({counted(record.files, 'file')})"
    return Library("docs", record.name, record.version, home / record.copy, summary=summary, is_direct=True)
