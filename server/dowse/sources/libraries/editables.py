"""Where the source of an editable Python install is. Its hooks are read as text, and never run."""

import os
import re

from dowse.sources.libraries.disk import Disk

# An entry of setuptools' `MAPPING`, or a call of the `editables` package, which Hatch and PDM use.
_MAPPED = re.compile(r"""['"]([\w.]+)['"][:,] ['"]([^'"\n]+)['"]""")
_MAPPING_LINE = re.compile(r"^(?:MAPPING\b|\w+\.map_module\().*", re.MULTILINE)
HOOK = re.compile(r"[^/]+\.pth|_+editable[^/]*\.py")


def sources(disk: Disk, site: str, hooks: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each module's name and real path. A folder that is put on the search path has no name."""
    found: list[tuple[str, str]] = []
    for hook in hooks:
        found += disk.read(os.path.join(site, hook), _search_paths if hook.endswith(".pth") else _mapping) or ()
    return [(name, disk.real(os.path.normpath(os.path.join(site, path)))) for name, path in found if path.isprintable()]


def modules_at(disk: Disk, name: str, path: str, expected: list[str], strays: frozenset[str]) -> dict[str, str]:
    """The path of each module that one of `sources` gives, by its name."""
    if name:
        path = re.sub(r"[\\/]__init__\.py$", "", path)
        return {name: path if disk.watch(path) else f"{path}.py"}
    entries = disk.entries(path)
    present = {
        module: entry.path
        for each, entry in entries.items()
        if (module := each.removesuffix(".py")).isidentifier() and (module != each or disk.is_folder(entry.path))
    }
    if named := {module: present[module] for module in expected if module in present}:
        return named
    # A `src` folder holds nothing else, but a project's top also has scripts and folders that are not installed.
    is_top = not entries.keys().isdisjoint(("pyproject.toml", "setup.py"))
    return {
        module: place
        for module, place in present.items()
        if module not in strays and (not is_top or disk.watch(os.path.join(place, "__init__.py")))
    }


def _search_paths(text: str) -> tuple[tuple[str, str], ...]:
    lines = map(str.rstrip, text.split("\n"))
    return tuple(("", line) for line in lines if line and not line.startswith(("#", "import ", "import\t")))


def _mapping(text: str) -> tuple[tuple[str, str], ...]:
    pairs = _MAPPED.findall("\n".join(_MAPPING_LINE.findall(text)))
    return tuple((name, path.replace("\\\\", "\\")) for name, path in pairs)
