"""The packages in a project's `node_modules` folders, as npm, Yarn and pnpm lay them out."""

import os
from collections import deque
from dataclasses import dataclass, field, replace
from pathlib import Path

from dowse.core.paths import folders_upward
from dowse.core.text import counted
from dowse.sources.libraries import package_json
from dowse.sources.libraries.disk import Disk, inside, is_linkable, located, remembered
from dowse.sources.libraries.library import LINKS_ADVICE, Inventory, Library, Project

_MODULES, _MANIFEST = "node_modules", "package.json"
# Written as an install ends. Watching these saves watching every package for a `node_modules` of its own.
_RECEIPTS = (".package-lock.json", ".yarn-integrity", ".yarn-state.yml", ".modules.yaml")


@dataclass
class _Package:
    """One name and version, of which there may be several copies."""

    folder: str
    manifest: package_json.Manifest
    is_linked: bool
    copies: set[str] = field(default_factory=set)
    aliases: set[str] = field(default_factory=set)
    # The folders that declare it, and those under which it is installed.
    dependents: set[str] = field(default_factory=set)
    holders: set[str] = field(default_factory=set)


class _Walk:
    """One pass over a project's `node_modules` folders and manifests."""

    def __init__(self, project: Project, disk: Disk) -> None:
        self._disk, self._root, self._folders = disk, os.path.realpath(project.root), frozenset(project.folders)
        self._project = project
        self._listings: dict[str, dict[str, str]] = {}
        self._by_folder: dict[str, _Package | None] = {}
        self._packages: dict[tuple[str, str], _Package] = {}
        # By a package's folder, the `node_modules` folders that hold its dependencies.
        self._further: dict[str, list[str]] = {}
        self._broken: set[str] = set()
        self._refused: set[str] = set()

    def inventory(self) -> Inventory:
        visible: dict[str, dict[str, str]] = {}
        has_archives = False
        for folder in sorted(self._folders):
            entries = self._disk.entries(place := located(self._root, folder))
            has_archives |= ".pnp.cjs" in entries and _MODULES not in entries
            if _MODULES in entries:
                visible[folder] = self._install(os.path.join(place, _MODULES), folder)
            if _MANIFEST in entries:
                self._declare(folder, visible)
        notes = ["Packages that Yarn Plug'n'Play keeps in archives are not read."] * has_archives
        if self._broken:
            notes.append(f"Left out {counted(len(self._broken), 'npm package')} whose package.json cannot be read.")
        if self._refused:
            notes.append(
                f"Did not follow {counted(len(self._refused), 'npm link')} to somewhere other than this "
                "workspace's node_modules or its own packages. For `npm link` or pnpm's global store, " + LINKS_ADVICE
            )
        return Inventory(self._libraries(), notes)

    def _install(self, link: str, holder: str) -> dict[str, str]:
        """Takes in all that a `node_modules` leads to, so not the old versions that pnpm leaves in its store."""
        modules = self._disk.real(link)
        if not self._is_installed(modules):
            self._refused.add(link)
            return {}
        for name in _RECEIPTS:
            self._disk.watch(os.path.join(modules, name))
        waiting, seen = deque([modules]), {modules}
        while waiting:
            for name, folder in self._listing(waiting.popleft()).items():
                if package := self._package(folder):
                    package.holders.add(holder)
                    package.aliases.add(name)
                for further in self._further[folder]:
                    if further not in seen:
                        seen.add(further)
                        waiting.append(further)
        return self._listing(modules)

    def _declare(self, folder: str, visible: dict[str, dict[str, str]]) -> None:
        manifest = self._disk.read(os.path.join(located(self._root, folder), _MANIFEST), package_json.parse)
        nearest_first = [visible.get(above, {}) for above in folders_upward(folder)]
        for name in manifest.dependencies if manifest else ():
            found = next((listing[name] for listing in nearest_first if name in listing), "")
            if package := self._by_folder.get(found):
                package.dependents.add(folder)

    def _is_installed(self, path: str) -> bool:
        if (below := inside(self._root, path)) is None and is_linkable(self._project, path):
            below = path.replace(os.sep, "/")
        return f"/{_MODULES}/" in f"/{below}/"

    def _is_linked(self, path: str) -> bool:
        """Whether a folder is the source of a package elsewhere, as `npm link` gives."""
        is_apart = inside(self._root, path) is None and inside(path, self._root) is None
        return is_apart and is_linkable(self._project, path) and not self._is_installed(path)

    def _listing(self, modules: str) -> dict[str, str]:
        """The real folder behind each name."""
        if modules not in self._listings:
            listing = self._listings[modules] = {}
            entries = self._disk.entries(modules)
            for scope in [name for name in entries if name.startswith("@")]:
                if (folder := self._follow(entries.pop(scope))) and self._is_installed(folder):
                    entries |= {f"{scope}/{name}": entry for name, entry in self._disk.entries(folder).items()}
            for name, entry in entries.items():
                if package_json.is_name(name) and (folder := self._follow(entry)):
                    listing[name] = folder
        return self._listings[modules]

    def _follow(self, entry: os.DirEntry[str]) -> str:
        # Windows does not call a junction a link.
        if not entry.is_symlink() and os.name != "nt":
            return entry.path if entry.is_dir() else ""
        folder = self._disk.real(entry.path)
        if folder in self._by_folder or self._is_installed(folder) or inside(self._root, folder) in self._folders:
            return folder
        if self._is_linked(folder):
            return folder
        self._refused.add(entry.path)
        return ""

    def _package(self, folder: str) -> _Package | None:
        if folder not in self._by_folder:
            path, is_own = f"{folder}{os.sep}{_MANIFEST}", not self._is_installed(folder)
            self._further[folder] = [] if is_own else self._dependency_folders(folder)
            manifest, package = self._disk.read(path, package_json.parse), None
            if manifest and is_own and manifest.version is None:
                manifest = manifest._replace(version="0.0.0")
            if manifest and manifest.name and manifest.version:
                first = _Package(folder, manifest, self._is_linked(folder))
                package = self._packages.setdefault((manifest.name, manifest.version), first)
                package.copies.add(folder)
            elif self._disk.watch(path):
                self._broken.add(folder)
            self._by_folder[folder] = package
        return self._by_folder[folder]

    def _dependency_folders(self, folder: str) -> list[str]:
        """Where a package's dependencies are: npm and Yarn nest them in it, and pnpm links them beside it."""
        around = folder[: folder.rfind(f"{os.sep}{_MODULES}{os.sep}") + len(_MODULES) + 1]
        nested = f"{folder}{os.sep}{_MODULES}"
        return [around] * self._is_installed(around) + [nested] * os.access(nested, os.F_OK)

    def _libraries(self) -> list[Library]:
        libraries = list(map(_library, self._packages.values()))
        typings: dict[str, list[Library]] = {}
        for library in libraries:
            if library.name.startswith("@types/"):
                typings.setdefault(library.name, []).append(library)
        return [_with_types(library, typings) for library in libraries]


def _library(package: _Package) -> Library:
    manifest, folder = package.manifest, package.folder
    # `@types/node` describes something that is not a package, and people call it by that thing's name.
    described = ["node"] if manifest.name == "@types/node" else []
    return Library(
        "npm",
        manifest.name,
        manifest.version or "",
        Path(folder),
        summary=manifest.summary,
        aliases=(*sorted(package.aliases - {manifest.name}), *described),
        repository=manifest.repository,
        is_direct=bool(package.dependents),
        users=tuple(user or "." for user in sorted(package.dependents or package.holders)),
        entry=next((path for path in manifest.entries if os.access(f"{folder}/{path}", os.F_OK)), ""),
        is_own=package.is_linked,
        subpaths=manifest.subpaths,
        copies=tuple(sorted(package.copies)),
    )


def _with_types(library: Library, typings: dict[str, list[Library]]) -> Library:
    if not (candidates := typings.get(f"@types/{library.name.removeprefix('@').replace('/', '__')}")):
        return library

    def fit(types: Library) -> tuple[bool, bool]:
        same_major = types.version.partition(".")[0] == library.version.partition(".")[0]
        return same_major, not set(types.users).isdisjoint(library.users)

    # Types for another major version, which only another folder uses, describe another copy.
    best = max(candidates, key=fit)
    return replace(library, companions=(best,)) if any(fit(best)) or "." in best.users else library


@remembered
def find(project: Project, disk: Disk) -> Inventory:
    return _Walk(project, disk).inventory()
