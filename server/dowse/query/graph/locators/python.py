"""Python's modules, by the usual layouts of a project rather than by its `sys.path`."""

from dowse.core.paths import folders_upward, join
from dowse.query.graph.files import File
from dowse.query.graph.locators.base import Located, Locator
from dowse.query.graph.values import Module

_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


class PythonLocator(Locator):
    def locate(self, importer: File, module: str) -> Located | None:
        dotted = module.lstrip(".")
        path, ups = dotted.replace(".", "/"), len(module) - len(dotted)
        if ups:
            folders = list(folders_upward(importer.folder))
            base = folders[ups - 1] if ups <= len(folders) else None
            return (
                None if base is None else (self._at(join(base, path)) or Module(None, join(base, path), "python"), [])
            )
        # Imports start from a folder that is not itself a package.
        roots = [folder for folder in folders_upward(importer.folder) if not self.files.at(join(folder, "__init__.py"))]
        for root in roots:
            if found := self._at(join(root, path)) or self._at(join(root, "src", path)):
                return found, []
        first, _, rest = path.partition("/")
        if first == self.files.snapshot.root.name and (found := self._at(rest)):
            return found, []
        return self._elsewhere(path)

    def _elsewhere(self, path: str) -> Located | None:
        """Another package of a monorepo, or a folder with no `__init__.py`."""
        first, _, rest = path.partition("/")
        for file in self.files.with_term("file_stem", first):
            above = file.path.removesuffix(f"{first}/__init__.py")
            is_top = above != file.path and above[-1:] in "/" and not self.files.at(f"{above}__init__.py")
            if is_top and (found := self._at(join(file.folder, rest))):
                return found, []
        is_folder = any(file.path.startswith(f"{path}/") for file in self.files.with_term("file_folders", first))
        return (Module(None, path, "python"), []) if is_folder else None

    def child(self, parent: Module, name: str) -> Module | None:
        return self._at(join(parent.folder, name))

    def _at(self, path: str) -> Module | None:
        found = (self.files.at((path + ending).lstrip("/")) for ending in _ENDINGS)
        return next((Module(file, path, "python") for file in found if file), None)
