"""What every locator does."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterator

from dowse.extract.passages import stem_of
from dowse.query.graph.files import File, Files
from dowse.query.graph.values import Module, Value
from dowse.sources.reading import read_text

# A module, or None to start from the importing file's own names, and the members to follow from there.
Located = tuple[Module | None, list[str]]


class Locator(ABC):
    def __init__(self, files: Files) -> None:
        self.files = files
        self._settings: dict[str, str] = {}

    @abstractmethod
    def locate(self, importer: File, module: str) -> Located | None:
        """Where an imported module lies, or None if it is not in the workspace."""

    def importers(self, file: File) -> Iterator[File]:
        """The files that may import this one as a whole, by its own name or its folder's."""
        names = {stem_of(file.path), posixpath.splitext(posixpath.basename(file.path))[0]}
        for name in sorted(names - {"index", "init"}):
            yield from self.files.with_term("file_words", name)

    def child(self, parent: Module, name: str) -> Module | None:
        return None

    def ambient(self, file: File, name: str) -> Module | None:
        """A module that a name stands for with no import."""
        return None

    def relative(self, file: File, name: str, line: int) -> Value | None:
        """The module that a keyword stands for at a line, where modules nest within a file."""
        return None

    def settings(self, path: str) -> str:
        """The text of a file such as `go.mod`, which need not be indexed but must lie in the workspace."""
        if path not in self._settings:
            source = None if ".." in path.split("/") or path[:1] == "/" else read_text(self.files.snapshot.root, path)
            self._settings[path] = source.text if source else ""
        return self._settings[path]
