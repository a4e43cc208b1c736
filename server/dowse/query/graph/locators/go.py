"""Go's packages, by the `go.mod` files of the workspace."""

import re
from functools import cached_property

from dowse.core.paths import folders_upward, join
from dowse.query.graph.files import File
from dowse.query.graph.locators.base import Located, Locator
from dowse.query.graph.values import Module

_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)


class GoLocator(Locator):
    @cached_property
    def _module_folders(self) -> list[str]:
        files = self.files.with_term("file_stem", "go")
        return sorted(file.folder for file in files if file.path == join(file.folder, "go.mod"))

    def locate(self, importer: File, module: str) -> Located | None:
        # The longest module path wins, and of copies of one module, the importer's own.
        fitting = [
            (match[1], folder)
            for folder in (*folders_upward(importer.folder), *self._module_folders)
            if (match := _MODULE.search(self.settings(join(folder, "go.mod"))))
            and f"{module}/".startswith(f"{match[1]}/")
        ]
        if not fitting:
            return None
        path, folder = max(fitting, key=lambda found: len(found[0]))
        return Module(None, join(folder, module[len(path) + 1 :]), "go"), []
