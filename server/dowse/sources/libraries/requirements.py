"""The names that a folder's Python project files ask for."""

import configparser
import os
import re
import tomllib
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from dowse.sources.libraries.disk import Disk

_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:$|[\[(<>=!~;@#\\]|--)", re.ASCII)
_EGG = re.compile(r"^[^#]*\S[#&]egg=([\w.-]+)", re.ASCII)
_SEPARATORS = re.compile(r"[-_.]+")
_PYPROJECT_TABLES = (
    "project dependencies",
    "project optional-dependencies *",
    "dependency-groups *",
    "tool poetry dependencies",
    "tool poetry dev-dependencies",
    "tool poetry group * dependencies",
    "tool pdm dev-dependencies *",
    "tool uv dev-dependencies",
)


def normalized(name: str) -> str:
    return _SEPARATORS.sub("-", name).lower()


def declared(disk: Disk, folder: str, names: Iterable[str]) -> set[str]:
    """The normalized names of the packages that these files of a folder ask for."""
    found: set[str] = set()
    in_requirements = os.path.basename(folder) == "requirements"
    for name in names:
        is_list = name.endswith((".txt", ".in")) and (in_requirements or "requirements" in name)
        if parser := _requirements if is_list else _PARSERS.get(name):
            found |= disk.read(os.path.join(folder, name), parser) or set()
    return found


def names_in(lines: Iterable[object]) -> set[str]:
    found = (_REQUIREMENT.match(line) or _EGG.match(line[:500]) for line in lines if isinstance(line, str))
    return {normalized(each[1]) for each in found if each}


def _requirements(text: str) -> set[str]:
    """The names in a requirements file, less those that a compiled one has only `# via` other packages."""
    entries = re.split(r"\n(?=[^\s#])", text)
    chosen = (each for each in entries if "# via" not in each or re.search(r"\s-r |\.(?:toml|cfg|py)\)", each))
    return names_in(line for entry in chosen for line in entry.split("\n"))


def _toml(tables: Iterable[str], text: str) -> set[str]:
    document = tomllib.loads(text)
    return names_in(line for path in tables for table in _at(document, path.split()) for line in table)


def _at(value: Any, keys: list[str]) -> list[Iterable[object]]:
    if not keys:
        return [value] if isinstance(value, list | dict) else []
    if not isinstance(value, dict):
        return []
    return [found for key, each in value.items() if keys[0] in ("*", key) for found in _at(each, keys[1:])]


def _setup_cfg(text: str) -> set[str]:
    settings = configparser.ConfigParser(interpolation=None, strict=False)
    settings.read_string(text)
    lists = [settings.get("options", key, fallback="") for key in ("install_requires", "tests_require")]
    if settings.has_section("options.extras_require"):
        lists += settings["options.extras_require"].values()
    return names_in(line for each in lists for line in each.split("\n" if "\n" in each else ";"))


_PARSERS: dict[str, Callable[[str], set[str]]] = {
    "pyproject.toml": partial(_toml, _PYPROJECT_TABLES),
    "setup.cfg": _setup_cfg,
    "Pipfile": partial(_toml, ("packages", "dev-packages")),
}
