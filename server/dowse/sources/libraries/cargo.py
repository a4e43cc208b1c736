"""The crates that a `Cargo.lock` names, in `vendor/` or in Cargo's home."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from dowse.client import environments
from dowse.core.paths import folders_upward, join
from dowse.sources.libraries import fields, locked
from dowse.sources.libraries.library import Inventory, Library, Project

_NAME = re.compile(r"\w[\w-]{0,99}", re.ASCII)
_VERSION = re.compile(r"\d+\.\d+\.\d+[\w.+-]{0,100}", re.ASCII)
_GIT_SOURCE = re.compile(r"git\+[^?#]*/([^/?#]+?)(?:\.git)?/?(?:\?[^#]*)?#([0-9a-f]{40,64})")
_HOST = re.compile(r"://(?:[^/@]*@)?([^/:]+)")
_TABLE = r"(?ms)^\[{}\].*?(?=^\[[\w.\"'\[-]+[^\n\]]*\]+[ \t]*(?:#[^\n]*)?$|\Z)"
_CRATES_IO = "registry+https://github.com/rust-lang/crates.io-index"
_CHECKOUT_DEPTH = 3


class _Crate(msgspec.Struct, frozen=True):
    name: str
    version: str
    # Empty for the workspace's own crates.
    source: str = ""
    # Each is "name", "name version" or "name version (source)": as much as tells it from the others.
    dependencies: tuple[str, ...] = ()


class _Manifest(NamedTuple):
    name: str = ""
    version: str = ""
    description: str = ""
    repository: str = ""
    imported_as: str = ""


def find_crates(project: Project) -> Inventory:
    if not (folders := locked.folders_with(project, "Cargo.lock")):
        return Inventory()
    home = _Home(
        locked.cache_folder(project.variables.get("CARGO_HOME"), environments.home(project.variables) / ".cargo")
    )
    members = _members(project, folders)
    libraries, notes, missing = [], [], set()
    for folder in folders:
        if (crates := locked.read(project.root, join(folder, "Cargo.lock"), _parse_lock)) is None:
            notes.append("A Cargo.lock could not be read, so its crates are left out.")
            continue
        users: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        for member in (crate for crate in crates if not crate.source):
            for dependency in member.dependencies:
                users[tuple(dependency.split()[:2])].add(members.get((folder, member.name), folder) or ".")
        vendor = locked.folder_inside(project.root, join(folder, "vendor"))
        for crate in (crate for crate in crates if crate.source):
            if found := (vendor and _vendored(vendor, crate)) or home.find(crate):
                direct = users[crate.name,] | users[crate.name, crate.version]
                libraries.append(_library(crate, found, direct, folder))
            else:
                missing.add((crate.name, crate.version))
    missing -= {(library.name, library.version) for library in libraries}
    return Inventory(locked.merged(libraries), notes + locked.not_downloaded(missing, "locked crate", "cargo fetch"))


def _members(project: Project, locks: list[str]) -> dict[tuple[str, str], str]:
    """The folder of each of the workspace's own crates, by the folder of its lock file and its name."""
    members = {}
    for folder in locked.folders_with(project, "Cargo.toml"):
        lock = next((above for above in folders_upward(folder) if above in locks), "")
        members[lock, _manifest(project.root, folder).name] = folder
    return members


def _library(crate: _Crate, folder: Path, direct_users: set[str], lock_folder: str) -> Library:
    manifest = _manifest(folder)
    return Library(
        "cargo",
        crate.name,
        crate.version,
        folder,
        summary=fields.summary(manifest.description),
        aliases=(manifest.imported_as,) if manifest.imported_as else (),
        repository=fields.repository(manifest.repository),
        is_direct=bool(direct_users),
        users=tuple(sorted(direct_users)) or (lock_folder or ".",),
    )


def _vendored(vendor: Path, crate: _Crate) -> Path | None:
    """A crate's folder in `vendor/`, whose name has the version only where it must."""
    for name in (f"{crate.name}-{crate.version}", crate.name):
        if (folder := locked.folder_inside(vendor, name)) and _manifest(folder)[:2] == (crate.name, crate.version):
            return folder
    return None


class _Home:
    """Cargo's home, with the crates that it has downloaded."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._registries = [folder / path for path in locked.subfolders(folder, "registry/src")]

    def find(self, crate: _Crate) -> Path | None:
        return next(self._in_checkouts(crate) if crate.source.startswith("git+") else self._in_registries(crate), None)

    def _in_registries(self, crate: _Crate) -> Iterator[Path]:
        """A crate's folders: first in the registry named after its host, then in others, which may be mirrors."""
        named = _HOST.search(crate.source)
        host = "index.crates.io" if crate.source == _CRATES_IO else named[1] if named else ""
        for registry in sorted(self._registries, key=lambda folder: folder.name.rpartition("-")[0] != host):
            if folder := locked.folder_inside(registry, f"{crate.name}-{crate.version}"):
                yield folder

    def _in_checkouts(self, crate: _Crate) -> Iterator[Path]:
        """A crate's folders at `git/checkouts/REPOSITORY-HASH/SHORT_COMMIT`, or below it among other crates."""
        if not (source := _GIT_SOURCE.fullmatch(crate.source)):
            return
        level = [
            checkout
            for repository in locked.subfolders(self._folder, "git/checkouts")
            if repository.lower().rpartition("-")[0] == f"git/checkouts/{source[1].lower()}"
            for checkout in locked.subfolders(self._folder, repository)
            if source[2].startswith(checkout.rpartition("/")[2])
        ]
        for _ in range(_CHECKOUT_DEPTH + 1):
            yield from (self._folder / path for path in level if _manifest(self._folder, path).name == crate.name)
            level = [below for path in level for below in locked.subfolders(self._folder, path) if "/." not in below]


def _manifest(base: Path, folder: str = "") -> _Manifest:
    return locked.read(base, join(folder, "Cargo.toml"), _parse_manifest) or _Manifest()


def _parse_manifest(text: str) -> _Manifest:
    # Long tables of features and dependencies would take most of the time.
    tables = tomllib.loads(
        "\n".join(it[0] for name in ("package", "lib") if (it := re.search(_TABLE.format(name), text)))
    )
    package = tables.get("package", {})
    values = [*map(package.get, _Manifest._fields[:4]), tables.get("lib", {}).get("name")]
    return _Manifest(*(value if isinstance(value, str) else "" for value in values))


def _parse_lock(text: str) -> list[_Crate]:
    entries, crates = tomllib.loads(text).get("package", []), []
    if not isinstance(entries, list):
        raise ValueError("Not a lock file.")
    for entry in entries:
        try:
            crate = msgspec.convert(entry, _Crate)
        except msgspec.ValidationError:
            continue
        if _NAME.fullmatch(crate.name) and _VERSION.fullmatch(crate.version):
            crates.append(crate)
    return crates
