"""The Python distributions in a project's virtual environments, and in those that the user names."""

import os
import re
from dataclasses import replace

from dowse.core.paths import folders_upward, join
from dowse.core.text import counted
from dowse.sources.libraries.disk import Disk, inside, is_linkable, located, remembered
from dowse.sources.libraries.library import LINKS_ADVICE, Inventory, Library, Project
from dowse.sources.libraries.requirements import declared, normalized
from dowse.sources.libraries.site_packages import Site
from dowse.sources.names import VIRTUAL_ENVIRONMENT_MARKERS

_SITES = ("site-packages", "dist-packages")
# Where tools keep a project's environments, one in each subfolder.
_SHELVES = frozenset({".direnv", ".pixi", ".conda", ".venvs", ".envs", "envs"})
_SETTING = re.compile(r"^([\w-]+) *= *(.*?) *$", re.MULTILINE)
_INTERPRETER = re.compile(r"(?:[\\/](?:bin|Scripts))?[\\/]python[\d.]*(?:\.exe)?$")


class _Survey:
    """Where the site-packages folders are, and what each folder of the project asks for."""

    def __init__(self, project: Project, disk: Disk) -> None:
        self._project, self._disk, self._root = project, disk, os.path.realpath(project.root)
        # By the folder that they serve. The user's own choice comes first.
        self.sites: dict[str, list[str]] = {}
        self.wanted: dict[str, set[str]] = {}
        self.refused: set[str] = set()
        self.missing = 0
        # The installations whose packages an environment also sees, and which may not be read.
        self.bases: set[str] = set()
        self._named: set[str] = set()
        for environment in project.environments:
            self._add_named(os.path.normpath(os.path.join(self._root, environment)))
        folders = frozenset(project.folders)
        for folder in sorted(folders):
            self._look_in(folder, folders)
        self.bases -= self._named

    def is_named(self, path: str) -> bool:
        return inside(self._root, path) is None and any(inside(each, path) is not None for each in self._named)

    def _add_named(self, path: str) -> None:
        if not os.path.isdir(path):
            path = _INTERPRETER.sub("", path)
        self._disk.watch(path)
        environment = self._disk.real(path)
        # Even under a name that the user gave, a link in the workspace is the workspace's choice.
        steps = path.split(os.sep)
        above = (self._disk.real(os.sep.join(steps[:count])) for count in range(2, len(steps)))
        if any(inside(self._root, each) is not None for each in above):
            is_found = self._add(environment, self._root, "")
        else:
            self._named.add(environment)
            is_found = self._add(environment, environment, "")
        self.missing += not is_found and environment not in self.refused

    def _look_in(self, folder: str, folders: frozenset[str]) -> None:
        entries = self._disk.entries(place := located(self._root, folder))
        if names := declared(self._disk, place, entries):
            parent, _, last = folder.rpartition("/")
            self.wanted.setdefault(parent if last == "requirements" else folder, set()).update(names)
        if not entries.keys().isdisjoint(VIRTUAL_ENVIRONMENT_MARKERS):
            self._add(place, self._root, folder.rpartition("/")[0])
        for name, entry in entries.items():
            may_be_one = entry.is_symlink() or entry.is_dir()
            if may_be_one and join(folder, name) not in folders:
                self._look_at(entry, folder)

    def _look_at(self, entry: os.DirEntry[str], user: str, depth: int = 0) -> None:
        """Takes in an environment, or a folder of them."""
        if any(self._disk.watch(os.path.join(entry.path, marker)) for marker in VIRTUAL_ENVIRONMENT_MARKERS):
            if (environment := self._disk.real(entry.path)) not in self._named:
                is_elsewhere = inside(self._root, environment) is None and is_linkable(self._project, environment)
                self._add(environment, environment if is_elsewhere else self._root, user)
        elif entry.name in _SHELVES and depth < 2:
            if entry.is_symlink():
                self.refused.add(entry.path)
            for each in sorted(self._disk.entries(entry.path).values(), key=lambda each: each.name != "default"):
                self._look_at(each, user, depth + 1)

    def _add_base(self, environment: str, user: str) -> None:
        """Takes in the installation that an environment made with `--system-site-packages` also imports from."""
        settings = dict(self._disk.read(os.path.join(environment, "pyvenv.cfg"), _SETTING.findall) or ())
        if settings.get("include-system-site-packages", "").lower() == "true" and os.path.isabs(
            settings.get("home", "")
        ):
            base = self._disk.real(re.sub(r"[\\/]bin$", "", os.path.normpath(settings["home"])))
            if self.is_named(environment) or is_linkable(self._project, base):
                self._add_sites(base, base, user)
            else:
                self.bases.add(base)

    def _add(self, environment: str, bound: str, user: str) -> bool:
        if is_found := self._add_sites(environment, bound, user):
            self._add_base(environment, user)
        return is_found

    def _add_sites(self, environment: str, bound: str, user: str) -> bool:
        """Takes in an environment's site-packages folders, as far as they lie inside a bound."""
        if not environment or inside(bound, environment) is None:
            self.refused.add(environment)
            return False
        disk, candidates = self._disk, []
        for name in disk.entries(environment).keys() & {"lib", "lib64", "Lib"}:
            if inside(bound, lib := disk.real(os.path.join(environment, name))) is None:
                self.refused.add(environment)
                continue
            versions = [entry.path for entry in disk.entries(lib).values() if entry.name.startswith(("python", "pypy"))]
            candidates += [os.path.join(each, site) for each in (lib, *versions) for site in _SITES]
        is_found = False
        for site in sorted({disk.real(each) for each in candidates if disk.watch(each)}):
            if inside(bound, site) is None or os.path.basename(site) not in _SITES:
                self.refused.add(environment)
            else:
                self.sites.setdefault(user, []).append(site)
                is_found = True
        return is_found

    def sites_for(self, folder: str) -> list[str]:
        """The site-packages folders that serve a folder: the nearest at or above it."""
        return next((self.sites[above] for above in folders_upward(folder) if above in self.sites), [])


@remembered
def find(project: Project, disk: Disk) -> Inventory:
    survey = _Survey(project, disk)
    sites = dict.fromkeys(site for each in survey.sites.values() for site in each)
    libraries: dict[str, Library] = {}
    dependents: dict[str, set[str]] = {}
    holders: dict[str, set[str]] = {}
    broken = refused = 0
    for site in sites:
        found = (reading := Site(project, disk, site, survey.is_named(site))).libraries()
        broken, refused = broken + reading.broken, refused + reading.refused
        owners = [folder for folder, own in survey.sites.items() if site in own]
        askers = {
            folder: names for folder, names in survey.wanted.items() if site in (survey.sites_for(folder) or sites)
        }
        for library in found:
            name = normalized(library.name)
            libraries.setdefault(library.id, library)
            holders.setdefault(library.id, set()).update(owners)
            dependents.setdefault(library.id, set()).update(folder for folder in askers if name in askers[folder])
    described = [
        replace(
            library,
            is_direct=bool(dependents[key]),
            users=tuple(user or "." for user in sorted(dependents[key] or holders[key])),
        )
        for key, library in libraries.items()
    ]
    return Inventory(described, _notes(survey, broken, refused))


def _notes(survey: _Survey, broken: int, refused: int) -> list[str]:
    notes = []
    if broken:
        notes.append(f"Left out {counted(broken, 'Python package')} whose metadata cannot be read.")
    if refused:
        notes.append(
            f"Did not read the code of {counted(refused, 'editable or linked Python package')}, which lies outside "
            f"what the workspace indexes. For editable installs or uv's links to its cache, {LINKS_ADVICE}"
        )
    if survey.bases:
        notes.append(
            "An environment also uses the system's packages, which are not read. To add them, name that Python "
            "under [libraries] environments in config.toml."
        )
    if survey.refused:
        notes.append(
            f"Did not follow links out of {counted(len(survey.refused), 'Python environment')}. "
            "To use one outside the workspace, name its real folder under [libraries] environments in config.toml."
        )
    if survey.missing:
        notes.append(f"Found no site-packages in {counted(survey.missing, 'Python environment')} that you named.")
    return notes
