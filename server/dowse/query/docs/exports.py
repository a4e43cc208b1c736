"""A library's names as its users would import them, which also tells its public API from its internals."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from os.path import commonprefix

from dowse.core.paths import folders_upward, join
from dowse.query.graph.calls import CallGraph
from dowse.query.graph.files import Definition, File
from dowse.sources.libraries.library import Library
from dowse.sources.libraries.subpaths import Subpaths

_NPM_ENTRIES = ("index.d.ts", "dist/index.d.ts", "index.js", "dist/index.js", "lib/index.js", "src/index.ts")
# Of the subpaths, only those nearest to a file are asked whether they export its names.
_MOST_SUBPATHS = 16


class Exports:
    def __init__(self, library: Library, graph: CallGraph) -> None:
        self._library, self._graph = library, graph
        self._prefixes: dict[tuple[File, str], tuple[str, bool]] = {}

    def spelling(self, definition: Definition) -> tuple[str, bool]:
        """The name to write, and whether the library offers it at one of its front doors."""
        if (key := (definition.file, definition.name.partition(".")[0])) not in self._prefixes:
            self._prefixes[key] = self._prefix(*key)
        prefix, is_exported = self._prefixes[key]
        return prefix + definition.name, is_exported

    def _prefix(self, file: File, outermost: str) -> tuple[str, bool]:
        own = file.by_name.get(outermost, [])
        for door, prefix in self._doors(file):
            if own and own[0] in self._graph.resolver.top_level(door, outermost):
                return prefix, not _is_private(prefix)
        for door, subpath in self._side_doors(file):
            if own and own[0] in self._graph.resolver.top_level(door, outermost):
                return f"{self._npm_name()}/{subpath}: ", False
        return self._own_prefix(file), self._library.ecosystem == "go"

    @cached_property
    def _subpaths(self) -> Subpaths:
        return Subpaths(self._library)

    def _side_doors(self, file: File) -> Iterator[tuple[File, str]]:
        """The subpaths of an npm package that may export a file's names."""
        if subpath := self._subpaths.leading_to(file.path):
            yield file, subpath
        by_file = self._subpaths.by_file
        for path in sorted(by_file, key=lambda path: -len(commonprefix([path, file.path])))[:_MOST_SUBPATHS]:
            if door := self._graph.files.at(path):
                yield door, by_file[path]

    def _doors(self, file: File) -> Iterator[tuple[File, str]]:
        """The modules that may export a file's names, the shortest to write first."""
        library, files = self._library, self._graph.files
        if library.ecosystem == "pypi":
            # A private package, such as `_pytest`, is offered by a public one beside it.
            beside = [part for part in library.parts if file.path.startswith("_") and not _is_private(part)]
            for folder in (*beside, *reversed(list(folders_upward(file.folder)))):
                if folder and (door := files.at(join(folder, "__init__.py")) or files.at(join(folder, "__init__.pyi"))):
                    yield door, _python_module(folder)
        elif library.ecosystem == "npm":
            doors = (files.at(posixpath.normpath(entry)) for entry in (library.entry, *_NPM_ENTRIES))
            yield from ((door, f"{self._npm_name()}: ") for door in doors if door)
        elif library.ecosystem == "cargo" and (door := files.at("src/lib.rs")):
            yield door, f"{library.name.replace('-', '_')}::"

    def _npm_name(self) -> str:
        name = self._library.name.removeprefix("@types/")
        return f"@{name.replace('__', '/')}" if "__" in name and name != self._library.name else name

    def _own_prefix(self, file: File) -> str:
        library, module = self._library, file.path.rpartition(".")[0]
        if library.ecosystem == "pypi":
            return _python_module(module.removesuffix("/__init__"))
        if library.ecosystem == "cargo":
            steps = module.removeprefix("src/").removesuffix("/mod").split("/")
            return "::".join([library.name.replace("-", "_"), *steps, ""])
        return f"{join(library.name, file.folder)}." if library.ecosystem == "go" else ""


def _python_module(path: str) -> str:
    return f"{path.replace('-stubs', '').replace('/', '.')}."


def _is_private(name: str) -> bool:
    return any(part.startswith(("_", "#")) and not part.endswith("__") for part in name.split("."))


def is_internal(definition: Definition, signature: str) -> bool:
    """By the conventions of its language."""
    family, words = definition.file.dialect.family, signature.split()[:3]
    if family == "go":
        return (
            any(part[:1].islower() for part in definition.name.split(".")) or "/internal/" in f"/{definition.file.path}"
        )
    if family == "rust":
        return "pub" not in words and definition.kind not in ("method", "macro")
    return _is_private(definition.name) or "private" in words
