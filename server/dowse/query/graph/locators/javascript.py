"""JavaScript's and TypeScript's modules: relative paths, `tsconfig.json` paths, and a monorepo's own packages."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from dowse.core.paths import folders_upward, join
from dowse.query.graph.files import File
from dowse.query.graph.locators.base import Located, Locator
from dowse.query.graph.values import Module

_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts")
_COMPILED = re.compile(r"\.[cm]?jsx?$")
_NOT_JSON = re.compile(r'("(?:\\.|[^"\\])*")|//.*|(?s:/\*.*?\*/)')
_TRAILING_COMMA = re.compile(r",(?=\s*[}\]])")
_SOURCE_FOLDERS = ("src", "", "lib")
_MOST_EXTENDED = 5


class JavaScriptLocator(Locator):
    def locate(self, importer: File, module: str) -> Located | None:
        paths = [join(importer.folder, module)] if module.startswith(".") else self._aliases(importer, module)
        for path in paths:
            path = "" if (normal := posixpath.normpath(path)) == "." else normal
            stems = (_COMPILED.sub("", path), join(path, "index"))
            for name in (*(stem + ending for stem in stems for ending in _ENDINGS), path):
                if file := self.files.at(name):
                    return Module(file, path, "javascript"), []
        return None

    def importers(self, file: File) -> Iterator[File]:
        yield from super().importers(file)
        if posixpath.basename(file.path).startswith("index."):
            # It is also `.` or `..` to the files below it, and its package's name to the rest.
            places = (place for view in self.files.snapshot.views for place in view.places())
            yield from (self.files.of(it) for it in places if not file.folder or it.path.startswith(f"{file.folder}/"))
            above, folder = posixpath.split(file.folder)
            if above and folder in _SOURCE_FOLDERS:
                yield from self.files.with_term("file_words", posixpath.basename(above))

    def _aliases(self, importer: File, module: str) -> Iterator[str]:
        for folder in folders_upward(importer.folder):
            for name in ("tsconfig.json", "jsconfig.json"):
                yield from self._mapped(join(folder, name), module)
        parts = module.split("/")
        size = 2 if module.startswith("@") else 1
        package, rest = "/".join(parts[:size]), "/".join(parts[size:])
        last = package.rpartition("/")[2]
        nearby = {file.folder for file in self.files.with_term("file_folders", last.rpartition("-")[2])}
        for folder in sorted({above for each in nearby for above in folders_upward(each) if above.endswith(last)}):
            if self._json(join(folder, "package.json")).get("name") == package:
                yield from (join(folder, source, rest) for source in _SOURCE_FOLDERS)

    def _mapped(self, config: str, module: str) -> Iterator[str]:
        for _ in range(_MOST_EXTENDED):
            settings, folder = self._json(config), posixpath.dirname(config)
            match settings.get("compilerOptions"):
                case dict(options):
                    base = join(folder, str(options.get("baseUrl", "")))
                    for pattern, targets in paths.items() if isinstance(paths := options.get("paths"), dict) else ():
                        start, star, end = pattern.partition("*")
                        if (
                            isinstance(targets, list)
                            and module.startswith(start)
                            and module.endswith(end if star else pattern)
                        ):
                            middle = module[len(start) : len(module) - len(end)]
                            yield from (join(base, str(target).replace("*", middle)) for target in targets)
                    if "baseUrl" in options:
                        yield join(base, module)
            if not isinstance(extended := settings.get("extends"), str) or not extended.startswith("."):
                return
            config = posixpath.normpath(join(folder, extended.removesuffix(".json") + ".json"))

    def _json(self, path: str) -> dict[str, Any]:
        text = self.settings(path)
        try:
            return msgspec.json.decode(_TRAILING_COMMA.sub("", _NOT_JSON.sub(r"\1", text)) or "{}", type=dict)
        except (msgspec.DecodeError, RecursionError):
            return {}
