"""Go's packages, by the `go.mod` files of the workspace."""

import re
from functools import cached_property

from dowse.graph.files import File
from dowse.graph.locators.base import Located, Locator, join
from dowse.graph.values import Module

_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)


class GoLocator(Locator):
    @cached_property
    def _modules(self) -> list[tuple[str, str]]:
        """Each module's path and folder, the longest path first."""
        files = (file for file in self.files.with_term("file_stem", "go") if file.path == join(file.folder, "go.mod"))
        found = [(match[1], file.folder) for file in files if (match := _MODULE.search(self.settings(file.path)))]
        return sorted(found, key=lambda module: -len(module[0]))

    def locate(self, importer: File, module: str) -> Located | None:
        for path, folder in self._modules:
            if f"{module}/".startswith(f"{path}/"):
                return Module(None, join(folder, module[len(path) + 1 :]), "go"), []
        return None
