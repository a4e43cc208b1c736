"""What every ecosystem's finder is given, and what it gives back."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dowse.client.environments import variables as own_variables

LINKS_ADVICE = "name the folder that they lead to under [libraries] linked_folders in config.toml."


@dataclass(frozen=True)
class Library:
    """One version of an installed package, or of docs that the user added."""

    # "pypi", "npm", "cargo", "go", or "docs" for what the user added.
    ecosystem: str
    name: str
    version: str
    # Resolved. Nothing outside it is read for this library.
    folder: Path
    # Its own files and folders in there, with "/", where it shares the folder with others; empty for all of it.
    parts: tuple[str, ...] = ()
    summary: str = ""
    # Other names that people know it by, such as those that it is imported as.
    aliases: tuple[str, ...] = ()
    # As "owner/name".
    repository: str = ""
    is_direct: bool = False
    # The folders of the workspace that use this version; "." is its root.
    users: tuple[str, ...] = ()
    # The file that importing it by name loads or describes, where its layout does not say.
    entry: str = ""
    # Its stubs or `@types` package.
    companions: tuple["Library", ...] = ()
    # One of the workspace's own packages, to which the workspace's ignore rules apply.
    is_own: bool = False
    # The normalized names of the Python distributions that it always needs.
    requires: tuple[str, ...] = ()
    # The last name of each path that an npm package's `exports` offers.
    subpaths: tuple[str, ...] = ()
    # Every folder in which this version of an npm package is installed.
    copies: tuple[str, ...] = ()
    # For an editable install, the module that each of its parts is imported as.
    modules: tuple[tuple[str, str], ...] = ()

    def __hash__(self) -> int:
        return hash((self.name, self.version))

    @property
    def id(self) -> str:
        return f"/{self.ecosystem}/{self.name}/{self.version}"


@dataclass(frozen=True)
class Project:
    """A workspace, as a finder sees it."""

    root: Path
    # The folders that the gate admits, relative to the root; "" is the root.
    folders: Collection[str]
    # Python environments that the user's own settings or editor name.
    environments: Sequence[Path] = ()
    # The asking client's environment, which says where its package caches are.
    variables: Mapping[str, str] = field(default_factory=own_variables, repr=False)
    # Folders elsewhere into which the user's own settings let links and editable installs lead.
    linked_folders: Sequence[Path] = ()
    # All the folders that the gate admits, where `folders` are only those that the question is about.
    admitted: frozenset[str] = frozenset()


@dataclass
class Inventory:
    """The libraries that were found, and notes on those that were not."""

    libraries: list[Library] = field(default_factory=list)
    # Plain sentences on what could not be read. Never a package's own text.
    notes: list[str] = field(default_factory=list)
