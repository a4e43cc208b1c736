"""Which of a library's files are worth indexing, and why the others are not."""

import fnmatch
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from dowse.sources import names
from dowse.sources.gate import Gate
from dowse.sources.libraries.library import Library
from dowse.sources.reading import Stamp, read_text

_READABLE = {
    "pypi": "*.py *.pyi METADATA PKG-INFO",
    "npm": "*.ts *.mts *.cts *.tsx *.js *.mjs *.cjs *.jsx *.vue *.svelte *.astro",
    "cargo": "*.rs",
    "go": "*.go",
}
_GUIDES = "*.md *.mdx *.markdown *.rst llms*.txt README*"
_FORMALITIES = "LICENSE* LICENCE* CODE_OF_CONDUCT* CONTRIBUTING*"
_TESTS, _BUILT, _VENDORED, _CHANGES, _OPAQUE = (
    "tests",
    "built or bundled scripts",
    "vendored",
    "changelogs",
    "data or binary",
)
_TEST_FILES = "*.test.* *.spec.* *_test.go"
_CHANGELOGS = "CHANGELOG*.md changelog*.md CHANGELOG*.rst changelog*.rst History.md"
_BUNDLES = " ".join(
    f"*.{mark}.js" for mark in ("min", "umd", "iife", "global", "bundle", "esm-browser", "prod", "production")
)
_OPAQUE_ENDINGS = (".json", ".json.gz", ".so", ".pyd", ".node", ".wasm")
_SCRIPTS, _TYPINGS = (".js", ".mjs", ".cjs"), (".d.ts", ".d.mts", ".d.cts")
_BUILD_FOLDER = re.compile(r"dist(?:-\w+)?|build|bundles?|f?esm\d*|cjs|umd|min")
_TEST_FOLDERS = frozenset({"test", "tests", "__tests__", "testdata", "fixtures", "benches"})
_TEST_NAME = re.compile(r"test_.*|conftest\.py|tests\.py|.*_tests?\.\w+|.*\.(?:test|spec)\..*")
_WILDCARD = re.compile(r"[\\*?\[\] !#]")
_BUNDLE_BYTES = 200_000
_HASHES_KEPT = 100_000


class Contents(NamedTuple):
    """One copy of a library, as it is on disk now."""

    # For the gate, in gitignore syntax.
    patterns: list[str]
    files: dict[str, Stamp]
    # How many files are left out for each reason.
    omitted: Counter[str]


def contents_of(library: Library, workspace: Gate) -> Contents:
    """`workspace` is the asker's gate, which has the last word on a package that is part of its source."""
    bounds = _bounds(library.parts)
    listing = Gate(library.folder, bounds, library.is_own).scan()
    kinds = f"{_READABLE.get(library.ecosystem, '*.txt')} {_GUIDES}"
    patterns = ["*", "!*/", *(f"!{kind}" for kind in kinds.split()), *bounds]
    readable, formality, omitted = _matcher(kinds), _matcher(_FORMALITIES), Counter[str]()
    files = {path: stamp for path, stamp in listing.files.items() if path in library.parts or readable(path)}
    if library.ecosystem != "docs":
        files = {path: stamp for path, stamp in files.items() if not formality(path)}
        is_source = library.is_own and library.folder == workspace.root
        ignored = {path for path in files if is_source and workspace.check(path)}
        noise = list(_noise(library, {path: stamp.size for path, stamp in files.items() if path not in ignored}))
        noise += [(path, "ignored", f"/{_escaped(path)}") for path in ignored]
        patterns += [*_FORMALITIES.split(), *sorted({pattern for _, _, pattern in noise})]
        for path, reason, _ in noise:
            omitted[reason] += 1
            del files[path]
    for path in (listing.files.keys() - files.keys()) | listing.skipped.keys():
        if path.endswith(_OPAQUE_ENDINGS) and not path.endswith(("package.json", "tsconfig.json")):
            omitted[_OPAQUE] += 1
        elif (reason := listing.skipped.get(path, "")) and readable(path):
            omitted[_BUILT if reason == names.MINIFIED else reason] += 1
    return Contents(patterns, files, omitted)


def content_hash(folder: Path, path: str, stamp: Stamp) -> int:
    """The hash that an index would hold for a file, which is read only once while its stamp lasts."""
    return (_hash if stamp.signature else _hash.__wrapped__)(folder, path, stamp)


@lru_cache(_HASHES_KEPT)
def _hash(folder: Path, path: str, _: Stamp) -> int:
    return source.content_hash if (source := read_text(folder, path)) else 0


def _escaped(path: str) -> str:
    return _WILDCARD.sub(r"\\\g<0>", path)


def _matcher(globs: str) -> Callable[[str], object]:
    """Tells whether a path's last name fits one of some patterns."""
    pattern = re.compile("|".join(map(fnmatch.translate, globs.split())))
    return lambda path: pattern.match(path.rpartition("/")[2])


def _bounds(own: tuple[str, ...]) -> list[str]:
    """Patterns that leave out all of a folder but these parts of it. Later lines win."""
    parts = [_escaped(part).split("/") for part in own]
    leading = sorted({"/".join(steps[:count]) for steps in parts for count in range(len(steps))})
    lines = [f"/{folder}/*".replace("//", "/") for folder in leading]
    return lines + [f"!/{path}" for path in (*leading, *map("/".join, parts)) if path]


def _noise(library: Library, sizes: dict[str, int]) -> Iterator[tuple[str, str, str]]:
    """The files that would only crowd out the API, each with the reason and a pattern that covers it."""
    held: dict[str, list[str]] = {}
    folders_of = {path: _inner_folders(library, path) for path in sizes}
    for path, folders in folders_of.items():
        for folder, name in folders:
            if name in _TEST_FOLDERS:
                held.setdefault(folder, []).append(path.rpartition("/")[2])
    suites = {folder for folder, files in held.items() if _is_suite(library, folder, files)}
    # Typings give the same signatures and doc comments as the scripts that are built with them, and only once.
    is_typed = library.entry.endswith(_TYPINGS)
    by_name = [(_TESTS, _matcher(_TEST_FILES)), (_CHANGES, _matcher(_CHANGELOGS)), (_BUILT, _matcher(_BUNDLES))]
    for path, folders in folders_of.items():
        for folder, name in folders:
            if folder in suites or name in ("vendor", "_vendor"):
                yield path, _TESTS if folder in suites else _VENDORED, f"/{_escaped(folder)}/"
                break
            if is_typed and path.endswith(_SCRIPTS) and _BUILD_FOLDER.fullmatch(name):
                yield path, _BUILT, f"/{_escaped(folder)}/**/*.{path.rpartition('.')[2]}"
                break
        else:
            if is_typed and path.endswith(_SCRIPTS) and sizes[path] > _BUNDLE_BYTES:
                yield path, _BUILT, f"/{_escaped(path)}"
                continue
            is_example = path.endswith(".go") and path.rpartition("/")[2].startswith("example")
            if not is_example and path != library.entry and (found := [why for why, fits in by_name if fits(path)]):
                yield path, found[0], f"/{_escaped(path)}"


def _inner_folders(library: Library, path: str) -> list[tuple[str, str]]:
    """The folders between a library's top and a file, outermost first, each with its last name."""
    top = next((part.count("/") + 1 for part in library.parts if path.startswith(f"{part}/")), 0)
    steps = [] if path in library.parts else path.split("/")[:-1]
    return [("/".join(steps[: depth + 1]), steps[depth]) for depth in range(top, len(steps))]


def _is_suite(library: Library, folder: str, files: list[str]) -> bool:
    """Whether a folder that is named like tests holds the library's own, as opposed to an API for its users' tests."""
    name = folder.rpartition("/")[2]
    modules = [file for file in files if file != "__init__.py"]
    if name in ("__tests__", "testdata") or 3 * sum(bool(_TEST_NAME.fullmatch(file)) for file in modules) > len(
        modules
    ):
        # Go keeps a package's tests beside its code.
        return library.ecosystem != "go" or name == "testdata"
    if library.ecosystem == "npm":
        return name not in library.subpaths and not any(file.endswith(_TYPINGS) for file in files)
    return library.ecosystem == "cargo" and (name in ("tests", "benches") or "src" not in folder.split("/"))
