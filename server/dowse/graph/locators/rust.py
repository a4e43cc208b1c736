"""Rust's modules, by the files that `mod` conventionally names."""

from dowse.graph.files import File
from dowse.graph.locators.base import Located, Locator, folders_upward, join
from dowse.graph.values import Module

_CRATE_ROOTS = ("lib.rs", "main.rs")


class RustLocator(Locator):
    def locate(self, importer: File, module: str) -> Located | None:
        first, *rest = module.split(".")
        found = self.ambient(importer, first)
        return (found, rest) if found else (None, [first, *rest])

    def ambient(self, file: File, name: str) -> Module | None:
        own = self._of(file)
        if name == "self":
            return own
        if name == "crate":
            roots = (
                self.files.at(join(folder, root)) for folder in folders_upward(file.folder) for root in _CRATE_ROOTS
            )
            return own if file.path.endswith(_CRATE_ROOTS) else self._of(next(filter(None, roots), file))
        return self.child(own, name) or self._crate(name)

    def child(self, parent: Module, name: str) -> Module | None:
        path = parent.folder.rpartition("/")[0] if name == "super" else join(parent.folder, name)
        names = (f"{path}.rs", join(path, "mod.rs"), *(join(path, root) for root in _CRATE_ROOTS if name == "super"))
        return next((self._of(file) for file in map(self.files.at, names) if file), None)

    def _crate(self, name: str) -> Module | None:
        for file in self.files.with_term("file_stem", "src"):
            folder = (
                file.path.removesuffix("src/lib.rs").rstrip("/").rpartition("/")[2] or self.files.snapshot.root.name
            )
            if file.path.endswith("src/lib.rs") and folder.replace("-", "_") == name:
                return self._of(file)
        return None

    @staticmethod
    def _of(file: File) -> Module:
        is_folder = file.path.rpartition("/")[2] in ("mod.rs", *_CRATE_ROOTS)
        return Module(file, file.folder if is_folder else file.path.removesuffix(".rs"), "rust")
