"""The distributions in one site-packages folder, and which of its files belong to each."""

import csv
import os
import posixpath
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from email.parser import HeaderParser
from pathlib import Path
from typing import NamedTuple

from dowse.sources.libraries import fields
from dowse.sources.libraries.disk import Disk
from dowse.sources.libraries.library import Library
from dowse.sources.libraries.requirements import normalized

_HEADER_BYTES = 200_000
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,199}", re.ASCII)
_HEADER = re.compile(r"(?im)^(?:name|version|summary|home-page|project-url):.*(?:\n[ \t].*)*")
# Only what can be imported, which rules out every path that leads elsewhere.
_MODULE = re.compile(r"(?:\w[\w-]*/)*\w+(?:\.pyi?|(?:\.[\w-]+)?\.(?:so|pyd))")
_STRAYS = frozenset(("test", "tests", "doc", "docs", "examples", "benchmarks", "setup.py", "conftest.py"))


class _Header(NamedTuple):
    name: str
    version: str
    summary: str
    repository: str


class _Distribution(NamedTuple):
    header: _Header
    metadata: str
    modules: tuple[str, ...]


def libraries_in(disk: Disk, site: str) -> tuple[list[Library], int]:
    """A folder's distributions, and the number of others whose metadata cannot be read."""
    entries = disk.entries(site)
    read = [_read(disk, site, name, entries) for name in entries if name.endswith((".dist-info", ".egg-info"))]
    found = [(each, _parts(each.modules, ())) for each in read if each]
    claims = Counter(part for _, part in {(each.header.name, part) for each, parts in found for part in parts})
    libraries, folder = [], Path(site)
    for (header, metadata, modules), parts in found:
        # In an old-style namespace package, each distribution lists the same `__init__.py`.
        shared = {part for part in parts if claims[part] > 1}
        own = _parts(modules, shared) if shared else parts
        imported = (part.partition(".")[0].replace("/", ".") for part in (*parts, *own))
        aliases = tuple(dict.fromkeys(name for name in imported if not name.startswith("_") and "._" not in name))
        name, version, summary, repository = header
        libraries.append(Library("pypi", name, version, folder, (*own, metadata), summary, aliases, repository))
    return _with_stubs(libraries), read.count(None)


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
    return _Distribution(header, metadata, modules)


def _header(text: str) -> _Header:
    # The classifiers and requirements would be most of the parser's work.
    message = HeaderParser().parsestr("\n".join(_HEADER.findall(text.partition("\n\n")[0])))
    name, version = (str(message.get(key, "")).strip() for key in ("Name", "Version"))
    if not _NAME.fullmatch(name) or not fields.is_version(version):
        raise ValueError("no valid name and version")
    addresses = sorted(map(str, message.get_all("Project-URL", [])), key=lambda it: not re.match("(?i)source|repo", it))
    repositories = map(fields.repository, [*addresses, message.get("Home-page")])
    return _Header(name, version, fields.summary(message.get("Summary")), next(filter(None, repositories), ""))


def _record(text: str) -> tuple[str, ...]:
    return _modules([row[0].replace("\\", "/") for row in csv.reader(text.split("\n")) if row])


def _installed_files(text: str) -> tuple[str, ...]:
    return _modules([posixpath.normpath(line.replace("\\", "/"))[3:] for line in text.split("\n") if line[:2] == ".."])


def _modules(paths: list[str]) -> tuple[str, ...]:
    modules = [path for path in paths if len(path) < 300 and _MODULE.fullmatch(path) and path[:10] != "__editable"]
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
