"""The modules that a `go.mod` requires, in `vendor/` or in the module cache."""

import os
import posixpath
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from dowse.client import environments
from dowse.core.paths import folders_upward, join
from dowse.sources.gate import Gate
from dowse.sources.libraries import fields, locked
from dowse.sources.libraries.library import Inventory, Library, Project

# The first part holds a dot, which also keeps it out of the cache's own `cache/` folder.
_MODULE = re.compile(r"[a-z0-9][a-z0-9-]*\.[a-z0-9.-]+(?:/[\w~+-][\w.~+-]*)*", re.ASCII)
_VERSION = re.compile(r"v\d+\.\d+\.\d+[\w.+-]{0,100}", re.ASCII)
_LOCAL_NAME = re.compile(r"\w[\w./~+-]{0,200}", re.ASCII)
_TOKEN = re.compile(r'//.*|"[^"]*"|`[^`]*`|=>|[()]|(?:(?!//|=>)[^\s()])+')
_INDIRECT = re.compile(r"//\s*indirect\s*(?:;|$)")
_PACKAGE_NAME = re.compile(r"([^/]+?)(?:[/.]v\d+)?$")
_PACKAGE_DOC = re.compile(r"(?ms)^(?://|/\*)?[ \t]*(Package \w+\s.{0,400}?)(?:\.\s|\n(?://)?\n|\*/|\npackage )")
_GUIDES_AND_CODE = (".go", ".md")


class _Module(NamedTuple):
    path: str
    # Empty in a `replace` of every version, and for a folder.
    version: str = ""


class _Directives(NamedTuple):
    """What a `go.mod` or a `go.work` says."""

    # Whether each is direct.
    required: dict[_Module, bool]
    replaced: dict[_Module, _Module]
    used: list[str]


def find_modules(project: Project) -> Inventory:
    if not (folders := locked.folders_with(project, "go.mod")):
        return Inventory()
    cache, libraries, notes, missing = _module_cache(project.variables), [], [], set()
    for folder in folders:
        if (own := locked.read(project.root, join(folder, "go.mod"), _parse)) is None:
            notes.append("A go.mod could not be read, so its modules are left out.")
            continue
        top, work = _work_around(project.root, folder)
        vendor = locked.folder_inside(project.root, join(top, "vendor"))
        vendored = (vendor and locked.read(vendor, "modules.txt", _parse_vendored)) or {}
        for module, is_direct in own.required.items():
            base, source = _replacement(module, (top, work), (folder, own))
            if not source.version:
                local, parts = _local(project, base, source.path)
                if parts and _LOCAL_NAME.fullmatch(module.path):
                    libraries.append(_library(module, source, local, parts, is_direct, folder))
                else:
                    notes.append("A Go module is left out, since its replacement is no folder of this workspace.")
            elif all(_MODULE.fullmatch(it.path) and _VERSION.fullmatch(it.version) for it in (module, source)):
                copy = locked.folder_inside(vendor, module.path) if vendor and vendored.get(module) == source else None
                if found := copy or locked.folder_inside(cache, _escaped(f"{source.path}@{source.version}")):
                    libraries.append(_library(module, source, found, (), is_direct, folder))
                else:
                    missing.add(source)
    notes += locked.not_downloaded(missing, "required Go module", "go mod download")
    return Inventory(locked.merged(libraries), list(dict.fromkeys(notes)))


def _library(
    module: _Module, source: _Module, folder: Path, parts: tuple[str, ...], direct: bool, user: str
) -> Library:
    """A module as a library. A replaced one keeps the name that it is imported by, with its stand-in's version."""
    named = _PACKAGE_NAME.search(module.path)
    package = named[1] if named else module.path
    files = (file for file in ("doc.go", f"{package}.go") if not parts or file in parts)
    return Library(
        "go",
        module.path,
        source.version or "local",
        folder,
        parts,
        summary=next(filter(None, (locked.read(folder, file, _parse_summary) for file in files)), ""),
        aliases=(package, source.path) if source.version and source.path != module.path else (package,),
        repository=fields.repository(module.path),
        is_direct=direct,
        users=(user or ".",),
    )


def _work_around(root: Path, folder: str) -> tuple[str, _Directives]:
    """The `go.work` that uses a module, and its folder; failing that, an empty one in the module's."""
    for above in folders_upward(folder):
        if work := locked.read(root, join(above, "go.work"), _parse):
            if (folder or ".") in (posixpath.normpath(posixpath.join(above, used)) for used in work.used):
                return above, work
            break
    return folder, _Directives({}, {}, [])


def _replacement(module: _Module, *files: tuple[str, _Directives]) -> tuple[str, _Module]:
    """What provides a module, and the folder of the file that says so."""
    for folder, file in files:
        if source := file.replaced.get(module) or file.replaced.get(_Module(module.path)):
            return folder, source
    return "", module


def _local(project: Project, base: str, path: str) -> tuple[Path, tuple[str, ...]]:
    """A folder of the workspace, and those of its files that the workspace's own rules admit."""
    folder = posixpath.normpath(posixpath.join(base, path.replace("\\", "/")))
    if Path(folder).is_relative_to(project.root):
        folder = Path(folder).relative_to(project.root).as_posix()
    if folder not in project.folders:
        return project.root, ()
    files = [file.removeprefix(f"{folder}/") for file in Gate(project.root).scan(folder).files]
    return project.root / folder, tuple(sorted(file for file in files if file.endswith(_GUIDES_AND_CODE)))


def _module_cache(variables: Mapping[str, str]) -> Path:
    """Go's module cache, by the environment or else by what `go env -w` has saved."""
    file = locked.cache_folder(variables.get("GOENV"), _config_folder(variables) / "go/env")
    saved = None if variables.get("GOENV") == "off" else locked.read(file.parent, file.name, _parse_settings)
    cache, paths = (variables.get(name) or (saved or {}).get(name, "") for name in ("GOMODCACHE", "GOPATH"))
    first_path = locked.cache_folder(paths.split(os.pathsep)[0], environments.home(variables) / "go")
    return locked.cache_folder(cache, first_path / "pkg/mod")


def _config_folder(variables: Mapping[str, str]) -> Path:
    """What Go's `os.UserConfigDir` gives."""
    usual = {"win32": ("APPDATA", "AppData/Roaming"), "darwin": ("", "Library/Application Support")}
    name, default = usual.get(sys.platform, ("XDG_CONFIG_HOME", ".config"))
    return locked.cache_folder(variables.get(name), environments.home(variables) / default)


def _escaped(path: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", path)


def _lines(text: str) -> Iterator[tuple[str, list[str], str]]:
    """Each directive's verb, its words and its comment, with blocks taken apart."""
    block: list[str] = []
    for line in text.split("\n"):
        tokens = _TOKEN.findall(line)
        comment = tokens.pop() if tokens and tokens[-1].startswith("//") else ""
        if tokens[-1:] in (["("], [")"]):
            block = tokens[:1] if tokens[-1] == "(" else []
        elif tokens:
            verb, *words = (token.strip('"`') for token in block + tokens)
            yield verb, words, comment


def _parse(text: str) -> _Directives:
    found = _Directives({}, {}, [])
    for verb, words, comment in _lines(text):
        if verb == "require" and len(words) == 2:
            found.required[_Module(*words)] = not _INDIRECT.match(comment)
        elif verb == "replace" and "=>" in words and (pair := _sides(words)):
            found.replaced[pair[0]] = pair[1]
        elif verb == "use":
            found.used.extend(words)
    return found


def _sides(words: list[str]) -> tuple[_Module, _Module] | None:
    """The two sides of `old => new`. With no arrow, a module stands for itself."""
    old, new = (words[: words.index("=>")], words[words.index("=>") + 1 :]) if "=>" in words else (words, words)
    return (_Module(*old), _Module(*new)) if {len(old), len(new)} <= {1, 2} else None


def _parse_vendored(text: str) -> dict[_Module, _Module]:
    return dict(filter(None, (_sides(line.split()[1:]) for line in text.split("\n") if line.startswith("# "))))


def _parse_settings(text: str) -> dict[str, str]:
    return dict(re.findall(r"(?m)^(GOMODCACHE|GOPATH)=(.*)", text))


def _parse_summary(text: str) -> str:
    found = _PACKAGE_DOC.search(text)
    return fields.summary(found[1].replace("\n//", " ")) if found else ""
