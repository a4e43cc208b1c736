"""A repository's commits, trees and blobs, loose or packed. What is not in its own folder is missing."""

import contextlib
import io
import os
import stat
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, BinaryIO, NamedTuple

from dulwich.object_format import get_object_format
from dulwich.objects import Blob, Commit, ObjectID, ShaFile, Tag, Tree, parse_tree
from dulwich.pack import FilePackIndex, Pack, PackData, load_pack_index_file

from dowse.api import limits
from dowse.core.spelling import EXACT, Naming
from dowse.sources.git.folder import GitError, GitFolder
from dowse.sources.opening import split_inside

_OBJECT_BYTES = 32_000_000
# A mapped file holds a descriptor, and a partial clone can have hundreds of small packs.
_UNMAPPED_BYTES = 256_000
_MOST_TREE_ENTRIES = 2_000_000


class MissingObjectError(GitError):
    """An object is not in the repository's own folder, or is too large to read."""


class TreeEntry(NamedTuple):
    """A file, link or submodule of a commit."""

    mode: int
    id: bytes


class _BoundedPackData(PackData):
    """A pack that looks at the size of each object and delta before unpacking it."""

    file: BinaryIO
    on_read: Callable[[], None]

    def get_object_at(self, offset: int) -> tuple[int, Any]:
        self.on_read()
        self.file.seek(offset)
        _read_size(self.file, first_bits=4)
        kind, content = super().get_object_at(offset)
        if isinstance(content, tuple):
            # A delta starts with the sizes of its base and its result.
            delta = io.BytesIO(b"".join(content[1]))
            _read_size(delta), _read_size(delta)
        return kind, content


def _read_size(file: BinaryIO, first_bits: int = 7) -> int:
    byte = file.read(1)[0]
    size, shift = byte & ((1 << first_bits) - 1), first_bits
    while byte & 0x80:
        byte = file.read(1)[0]
        size, shift = size | (byte & 0x7F) << shift, shift + 7
        if size > _OBJECT_BYTES or shift > 64:
            raise MissingObjectError("The repository holds an object that is too large to read.")
    return size


class Objects:
    """The objects of one git folder, by their ids in hexadecimal. `files` closes what is opened for them."""

    def __init__(self, folder: GitFolder, files: contextlib.ExitStack, check: Callable[[], None]) -> None:
        self._folder, self._files, self.check = folder, files, check
        named = folder.settings((b"extensions",), b"objectformat")
        self.format = get_object_format(named[-1].decode() if named else None)
        self._packs: dict[str, Pack] = {}
        self._open_new_packs()

    def peeled(self, object_id: bytes) -> bytes | None:
        """The commit that an id or a chain of tags leads to; None if it leads to something else."""
        while (found := self._read(object_id))[0] == Tag.type_num:
            object_id = found[1].partition(b"\n")[0].removeprefix(b"object ")
        return object_id if found[0] == Commit.type_num else None

    def commit(self, object_id: bytes) -> Commit:
        commit = Commit()
        commit.set_raw_string(self._content(object_id, Commit.type_num))
        return commit

    def blob(self, object_id: bytes) -> bytes:
        return self._content(object_id, Blob.type_num)

    def files(self, tree: bytes, folder: str = "", naming: Naming = EXACT) -> dict[str, TreeEntry]:
        """The files, links and submodules of a tree, or of one folder in it, by their paths from the tree's top."""
        found, pending, inside, seen = {}, [("", tree)], naming.key(f"{folder}/") if folder else "", 0
        while pending:
            prefix, tree = pending.pop()
            for name, mode, object_id in parse_tree(self._content(tree, Tree.type_num), self.format.oid_length):
                path, seen = prefix + os.fsdecode(name), seen + 1
                if seen > _MOST_TREE_ENTRIES or len(path) > limits.PATH_CHARACTERS:
                    raise GitError("The commit has too many files or folders to compare.")
                key = naming.key(path)
                if not (key.startswith(inside) or inside.startswith(f"{key}/")) or split_inside(path) is None:
                    continue
                if stat.S_ISDIR(mode):
                    pending.append((f"{path}/", object_id))
                elif key.startswith(inside):
                    found[path] = TreeEntry(mode, object_id)
        return found

    def starting_with(self, prefix: str) -> Iterator[bytes]:
        """The ids that start with four or more hexadecimal digits. One may come twice."""
        ids = [prefix[:2] + name for name in self._folder.names_in(f"objects/{prefix[:2]}")]
        whole_bytes = bytes.fromhex(prefix[: len(prefix) // 2 * 2])
        for pack in self._packs.values():
            if isinstance(pack.index, FilePackIndex):
                ids += (each.hex() for each in pack.index.iter_prefix(whole_bytes))
        return (each.encode() for each in ids if each.startswith(prefix) and len(each) == self.format.hex_length)

    def _content(self, object_id: bytes, wanted: int) -> bytes:
        kind, content = self._read(object_id)
        if kind != wanted:
            raise ValueError("An object of another kind")
        return content

    def _read(self, object_id: bytes) -> tuple[int, bytes]:
        self.check()
        if found := self._packed(object_id) or self._loose(object_id):
            return found
        # Git may have just packed it.
        self._open_new_packs()
        if found := self._packed(object_id):
            return found
        raise MissingObjectError(f"The repository lacks a part of its history. {self._why_missing()}")

    def _packed(self, object_id: bytes) -> tuple[int, bytes] | None:
        for pack in self._packs.values():
            with contextlib.suppress(KeyError):
                return pack.get_raw(ObjectID(object_id))
        return None

    def _loose(self, object_id: bytes) -> tuple[int, bytes] | None:
        name = bytes.fromhex(object_id.decode()).hex()
        if not (packed := self._folder.read(f"objects/{name[:2]}/{name[2:]}")):
            return None
        try:
            found = ShaFile.from_file(io.BytesIO(packed), object_format=self.format, max_size=_OBJECT_BYTES)
        except zlib.error:
            raise MissingObjectError("The repository holds an object that is damaged, or too large to read.") from None
        return found.type_num, found.as_raw_string()

    def _open_new_packs(self) -> None:
        names = set(self._folder.names_in("objects/pack"))
        for name in (each.removesuffix(".idx") for each in sorted(names) if each.endswith(".idx")):
            self.check()
            if name not in self._packs and f"{name}.pack" in names:
                with contextlib.suppress(KeyError):
                    index = partial(load_pack_index_file, name, self._open(f"{name}.idx"), self.format)
                    self._packs[name] = Pack.from_lazy_objects(partial(self._pack_data, name), index)
                    self._files.callback(self._packs[name].close)

    def _pack_data(self, name: str) -> PackData:
        file = self._open(f"{name}.pack")
        data = _BoundedPackData(name, self.format, file, delta_base_cache_limit=_OBJECT_BYTES)
        data.file, data.on_read = file, self.check
        return data

    def _open(self, name: str) -> BinaryIO:
        """One of a pack's files. A `KeyError` says that git has just removed it."""
        if (file := self._folder.open(f"objects/pack/{name}")) is None:
            raise KeyError(name)
        if os.fstat(file.fileno()).st_size > _UNMAPPED_BYTES:
            return self._files.enter_context(file)
        with file:
            return io.BytesIO(file.read())

    def _why_missing(self) -> str:
        if self._folder.read("objects/info/alternates").strip():
            return "It borrows from another repository (alternates), which is not read: `git repack -a` makes copies."
        if any(name.endswith(".promisor") for name in self._folder.names_in("objects/pack")):
            return "It is a partial clone, and nothing is fetched: `git diff` with that revision fetches the rest."
        return "`git fsck` tells whether it is damaged."
