"""Everything that a workspace has installed, from each ecosystem's finder."""

from collections.abc import Callable

from dowse.sources.libraries import npm, python
from dowse.sources.libraries.added import find_added
from dowse.sources.libraries.cargo import find_crates
from dowse.sources.libraries.go import find_modules
from dowse.sources.libraries.library import Inventory, Project

_FINDERS: list[Callable[[Project], Inventory]] = [python.find, npm.find, find_crates, find_modules, find_added]


def installed(project: Project) -> Inventory:
    found = [finder(project) for finder in _FINDERS]
    libraries = [library for inventory in found for library in inventory.libraries]
    return Inventory(libraries, [note for inventory in found for note in inventory.notes])
