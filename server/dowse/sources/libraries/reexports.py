"""The packages that hold the code which another one offers under its own name."""

import os
import posixpath
import re
from collections import deque
from collections.abc import Collection, Iterator
from typing import NamedTuple

from dowse.sources.libraries.library import Library
from dowse.sources.libraries.requirements import normalized
from dowse.sources.libraries.subpaths import Subpaths
from dowse.sources.reading import read_text

_MOST_FILES = 60
_SCRIPT_EXPORT = re.compile(
    r"""^(?:export\s+(?:type\s+)?(?:\*|\{([^{}]*)\})\s*from\s*|module\.exports\s*=\s*require\()["']([^"'\n]+)["']""",
    re.MULTILINE,
)
_PYTHON_EXPORT = re.compile(r"^from (\w[\w.]*) import \*", re.MULTILINE)
_PACKAGE_AND_PATH = re.compile(r"((?:@[^/]+/)?[^/]*)/?(.*)")
_SCRIPT_ENDING = re.compile(r"\.[cm]?js$")
_ENDINGS = (".d.ts", ".d.mts", ".d.cts", ".ts", "/index.d.ts", "/index.ts", ".js", ".mjs", ".cjs", "/index.js")

# The name that users write for each that is passed on. None passes on all, as they are.
Names = dict[str, str] | None


class Reexport(NamedTuple):
    """A package whose names another passes on."""

    library: Library
    # How an import of such a name starts, from the package that holds it and from the one that passes it on.
    own_prefix: str = ""
    prefix: str = ""
    names: Names = None

    def respelled(self, spelling: str) -> str | None:
        """A name as users of the outer package import it; None if that does not pass it on."""
        if not self.own_prefix or not spelling.startswith(self.own_prefix):
            return None
        name, dot, member = spelling.removeprefix(self.own_prefix).partition(".")
        outer = name if self.names is None else self.names.get(name)
        return outer and f"{self.prefix}{outer}{dot}{member}"


def reexports(library: Library, installed: Collection[Library]) -> list[Reexport]:
    """The nearest come first."""
    finder = {"npm": _of_scripts, "pypi": _of_python}.get(library.ecosystem)
    peers = [each for each in installed if each.ecosystem == library.ecosystem]
    return [each for each in finder(library, peers) if each.library.id != library.id] if finder else []


def behind_subpaths(library: Library, installed: Collection[Library]) -> list[Library]:
    """The packages that only a subpath passes on, as `firebase/auth` does `@firebase/auth`."""
    modules = set()
    for path in list(Subpaths(library).by_file)[:_MOST_FILES]:
        source = read_text(library.folder, path)
        modules |= {module for listed, module in _SCRIPT_EXPORT.findall(source.text if source else "") if not listed}
    names = {match[1] for module in modules if (match := _PACKAGE_AND_PATH.fullmatch(module))} - {library.name}
    return [each for each in installed if each.ecosystem == "npm" and each.name in names]


def _of_python(library: Library, installed: list[Library]) -> Iterator[Reexport]:
    required = [each for each in installed if normalized(each.name) in library.requires]
    # Where several environments have one, that in the library's own is meant.
    beside = {each.name for each in required if each.folder == library.folder}
    needed = [each for each in required if each.folder == library.folder or each.name not in beside]
    # Such as `pydantic-ai`, which users import as `pydantic_ai` from the files of `pydantic-ai-slim`.
    namesakes = [each for each in needed if normalized(library.name) in map(normalized, each.aliases)]
    yield from map(Reexport, namesakes or ([] if library.parts[1:] or library.is_own else needed))
    for part in library.parts:
        source = read_text(library.folder, part if part.endswith(".py") else f"{part}/__init__.py")
        prefix = f"{part.removesuffix('.py').replace('/', '.')}."
        for module in _PYTHON_EXPORT.findall(source.text) if source else ():
            holders = (each for each in needed if any(f"{module}.".startswith(f"{name}.") for name in each.aliases))
            yield from (Reexport(each, f"{module}.", prefix) for each in holders)


def _of_scripts(library: Library, installed: list[Library]) -> Iterator[Reexport]:
    waiting = deque[tuple[Library, str, Names]]((each, each.entry, None) for each in (library, *library.companions))
    seen: set[tuple[str, str]] = set()
    while waiting and len(seen) < _MOST_FILES:
        holder, path, passed = waiting.popleft()
        if (holder.id, path) in seen or not (source := read_text(holder.folder, path)):
            continue
        seen.add((holder.id, path))
        for listed, module in _SCRIPT_EXPORT.findall(source.text):
            if (names := _narrowed(passed, listed)) == {}:
                continue
            if module.startswith("."):
                waiting.append((holder, _file(holder, posixpath.join(posixpath.dirname(path), module)), names))
            elif (match := _PACKAGE_AND_PATH.fullmatch(module)) and (other := _dependency(holder, match[1], installed)):
                for each in (other, *other.companions):
                    own_prefix = f"{other.name}/{match[2]}: " if match[2] else f"{other.name}: "
                    yield Reexport(each, own_prefix, f"{library.name}: ", names)
                    waiting.append((each, _file(each, match[2]) if match[2] else each.entry, names))


def _narrowed(passed: Names, listed: str) -> Names:
    """What is passed on of an `export { a, b as c }`, or of an `export *` if nothing is listed."""
    if not listed:
        return passed
    pairs = re.findall(r"(?:type\s+)?([\w$]+)(?:\s+as\s+([\w$]+))?", listed)
    names = {inner: outer or inner for inner, outer in pairs}
    return names if passed is None else {inner: passed[outer] for inner, outer in names.items() if outer in passed}


def _file(library: Library, module: str) -> str:
    stem = posixpath.normpath(_SCRIPT_ENDING.sub("", module))
    return next((stem + ending for ending in _ENDINGS if os.path.lexists(library.folder / (stem + ending))), "")


def _dependency(library: Library, name: str, installed: list[Library]) -> Library | None:
    """The version that Node would load, or else the only one."""
    versions = [each for each in installed if name in (each.name, *each.aliases)]
    for folder in (library.folder, *library.folder.parents) if versions[1:] else ():
        if os.path.lexists(place := folder / "node_modules" / name):
            return next((each for each in versions if os.path.realpath(place) in each.copies), None)
    return versions[0] if len(versions) == 1 else None
