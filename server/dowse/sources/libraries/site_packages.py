"""The distributions in one site-packages folder, and which of its files belong to each."""

import csv
import os
import posixpath
import re
import stat
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from email.parser import HeaderParser
from pathlib import Path
from typing import NamedTuple

from dowse.sources.libraries import editables, fields
from dowse.sources.libraries.disk import Disk, inside, is_linkable
from dowse.sources.libraries.library import Library, Project
from dowse.sources.libraries.requirements import names_in, normalized

_HEADER_BYTES = 200_000
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,199}", re.ASCII)
_HEADER = re.compile(r"(?im)^(?:name|version|summary|home-page|project-url):.*(?:\n[ \t].*)*")
_REQUIRED = re.compile(r"(?im)^requires-dist:(?!.*\bextra ==)(.*)")
# Only what can be imported, which rules out every path that leads elsewhere.
_MODULE = re.compile(r"(?:\w[\w-]*/)*\w+(?:\.pyi?|(?:\.[\w-]+)?\.(?:so|pyd))")
_STRAYS = frozenset(("test", "tests", "doc", "docs", "examples", "benchmarks", "setup.py", "conftest.py"))


class _Header(NamedTuple):
    name: str
    version: str
    summary: str
    repository: str
    requires: tuple[str, ...]


class _Distribution(NamedTuple):
    header: _Header
    site: str
    metadata: str
    modules: tuple[str, ...]
    # The files by which an editable install puts its source on the search path.
    hooks: tuple[str, ...]


class Site:
    """One site-packages folder. What its files point to is followed only if the user has named it, or that place."""

    def __init__(self, project: Project, disk: Disk, site: str, is_named: bool) -> None:
        self._project, self._disk, self._site, self._is_named = project, disk, site, is_named
        self._root = os.path.realpath(project.root)
        # How many distributions have metadata that cannot be read, and how many lead to where Dowse may not read.
        self.broken = self.refused = 0

    def libraries(self) -> list[Library]:
        entries = self._disk.entries(self._site)
        read = (self._distribution(name, entries) for name in entries if name.endswith((".dist-info", ".egg-info")))
        found = [(each, _parts(each.modules, ())) for each in read if each]
        claims = Counter(part for _, part in {(each.header.name, part) for each, parts in found for part in parts})
        libraries = []
        for (header, site, metadata, modules, hooks), parts in found:
            # In an old-style namespace package, each distribution lists the same `__init__.py`.
            shared = {part for part in parts if claims[part] > 1}
            own = _parts(modules, shared) if shared else parts
            imported = (part.partition(".")[0].replace("/", ".") for part in (*parts, *own))
            aliases = tuple(dict.fromkeys(name for name in imported if not name.startswith("_") and "._" not in name))
            name, version, summary, repository, requires = header
            library = Library(
                "pypi", name, version, Path(site), (*own, metadata), summary, aliases, repository, requires=requires
            )
            libraries.append(self._editable(library, hooks) if hooks and not modules else library)
        return _with_stubs(libraries)

    def _distribution(self, info: str, present: Collection[str]) -> _Distribution | None:
        site = self._site
        if (stamp := self._disk.watch(metadata := os.path.join(site, info, "METADATA"))) and stat.S_ISLNK(stamp[0]):
            # uv can link each file to an unpacked wheel in its cache, which is laid out as site-packages is.
            unpacked, found, _ = self._disk.real(metadata).rpartition(f"{os.sep}{info}{os.sep}")
            if found and not (self._may_read(unpacked) or self._is_cache(unpacked)):
                self.refused += 1
                return None
            site = unpacked or site
        distribution = _read(self._disk, site, info, present)
        self.broken += not distribution
        return distribution

    def _is_cache(self, path: str) -> bool:
        return inside(self._root, path) is not None and os.path.basename(os.path.dirname(path)).startswith("archive-v")

    def _may_read(self, path: str) -> bool:
        if inside(self._root, path) is None:
            return bool(path) and (self._is_named or is_linkable(self._project, path))
        # pip clones what is installed from a repository into the environment's `src`.
        clones = (
            os.path.join(above, "src") for above in Path(self._site).parents[1:3] if (above / "pyvenv.cfg").exists()
        )
        return any(inside(each, path) is not None for each in clones)

    def _editable(self, library: Library, hooks: tuple[str, ...]) -> Library:
        """A library with the source that its hooks lead to, to which the ignore rules there apply."""
        disk, site = self._disk, str(library.folder)
        listed = disk.read(os.path.join(site, os.path.dirname(library.parts[-1]), "top_level.txt"), str.split)
        expected = listed or [normalized(library.name).replace("-", "_")]
        own: dict[str, str] = {}
        others: dict[str, str] = {}
        for name, path in (sources := editables.sources(disk, site, hooks)):
            below = inside(self._root, path if disk.is_folder(path) else os.path.dirname(path))
            is_own = below in (self._project.admitted or self._project.folders)
            if is_own or self._may_read(path):
                found = editables.modules_at(disk, name, path, expected, _STRAYS)
                # Through a folder around it, the workspace would be read past its own rules.
                found = {module: place for module, place in found.items() if inside(place, self._root) is None}
                (own if is_own else others).update(found)
        if not (places := own or others):
            self.refused += bool(sources)
            # It has code of its own, so its dependencies must not answer for it, as a metapackage's do.
            return replace(library, requires=()) if sources else library
        folder = self._root if own else os.path.dirname(next(iter(others.values())))
        modules = tuple((part, name) for name, path in places.items() if (part := inside(folder, path)))
        parts, aliases = tuple(part for part, _ in modules), tuple(name for _, name in modules)
        if not parts:
            return library
        return replace(library, folder=Path(folder), parts=parts, aliases=aliases, modules=modules, is_own=True)


def _read(disk: Disk, site: str, info: str, present: Collection[str]) -> _Distribution | None:
    folder, is_wheel = os.path.join(site, info), info.endswith(".dist-info")
    is_folder = disk.is_folder(folder)
    metadata = f"{info}/{'METADATA' if is_wheel else 'PKG-INFO'}" if is_folder else info
    if not info.isprintable() or not (header := disk.read(os.path.join(site, metadata), _header, _HEADER_BYTES)):
        return None
    listing, parser = ("RECORD", _record) if is_wheel else ("installed-files.txt", _installed_files)
    modules = disk.read(os.path.join(folder, listing), parser) if is_folder else None
    if modules is None:
        # conda and system packages often come without a list of files.
        names = disk.read(os.path.join(folder, "top_level.txt"), str.split) if is_folder else None
        guess = normalized(header.name).replace("-", "_")
        modules = _modules(
            [f"{name}/__init__.py" if name in present else f"{name}.py" for name in names or [guess]],
        )
        modules = tuple(path for path in modules if path.partition("/")[0] in present)
    hooks = disk.read(os.path.join(folder, listing), _hooks) if is_folder and not modules else None
    return _Distribution(header, site, metadata, modules, hooks or ())


def _header(text: str) -> _Header:
    # The classifiers and requirements would be most of the parser's work.
    message = HeaderParser().parsestr("\n".join(_HEADER.findall(head := text.partition("\n\n")[0])))
    name, version = (str(message.get(key, "")).strip() for key in ("Name", "Version"))
    if not _NAME.fullmatch(name) or not fields.is_version(version):
        raise ValueError("no valid name and version")
    addresses = sorted(map(str, message.get_all("Project-URL", [])), key=lambda it: not re.match("(?i)source|repo", it))
    repositories = map(fields.repository, [*addresses, message.get("Home-page")])
    summary, requires = fields.summary(message.get("Summary")), names_in(_REQUIRED.findall(head))
    return _Header(name, version, summary, next(filter(None, repositories), ""), tuple(sorted(requires)))


def _record(text: str) -> tuple[str, ...]:
    return _modules([row[0].replace("\\", "/") for row in csv.reader(text.split("\n")) if row])


def _hooks(text: str) -> tuple[str, ...]:
    return tuple(row[0] for row in csv.reader(text.split("\n")) if row and editables.HOOK.fullmatch(row[0]))


def _installed_files(text: str) -> tuple[str, ...]:
    return _modules([posixpath.normpath(line.replace("\\", "/"))[3:] for line in text.split("\n") if line[:2] == ".."])


def _modules(paths: list[str]) -> tuple[str, ...]:
    modules = [
        path for path in paths if len(path) < 300 and _MODULE.fullmatch(path) and not editables.HOOK.fullmatch(path)
    ]
    return tuple([path for path in modules if path.partition("/")[0] not in _STRAYS] or modules)


def _parts(modules: tuple[str, ...], shared: Collection[str]) -> tuple[str, ...]:
    """The outermost package around each module, or else the module itself."""
    packages = {path.rpartition("/")[0] for path in modules if path.endswith(("/__init__.py", "/__init__.pyi"))}
    packages.difference_update(shared)
    parts = set()
    for path in modules:
        end = path.find("/")
        while end > 0 and path[:end] not in packages:
            end = path.find("/", end + 1)
        parts.add(path[:end] if end > 0 else path)
    return tuple(sorted(parts))


def _with_stubs(libraries: list[Library]) -> list[Library]:
    stubs: dict[str, list[Library]] = {}
    for library in libraries:
        name = normalized(library.name)
        described = {alias.replace("-stubs", "") for alias in library.aliases if "-stubs" in alias}
        for key in {name.removeprefix("types-"), name.removesuffix("-stubs"), *described} - {name}:
            stubs.setdefault(key, []).append(library)
    found = []
    for library in libraries:
        fitting = (each for key in (normalized(library.name), *library.aliases) for each in stubs.get(key, ()))
        companions = tuple(dict.fromkeys(each for each in fitting if each is not library))
        found.append(replace(library, companions=companions) if companions else library)
    return found
