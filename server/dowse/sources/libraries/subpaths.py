"""The modules that an npm package offers beside its entry, such as `react-dom/client`."""

import os

from dowse.core.paths import join
from dowse.sources.libraries import package_json
from dowse.sources.libraries.library import Library
from dowse.sources.reading import read_text


class Subpaths:
    """Read for each question, since a package may have a thousand, which a listing of libraries has no use for."""

    def __init__(self, library: Library) -> None:
        top = library.parts[0] if library.parts else ""
        source = read_text(library.folder, join(top, "package.json")) if library.subpaths else None
        try:
            offered = package_json.subpath_entries(source.text) if source else {}
        except ValueError:
            offered = {}
        # The shortest subpath that leads to each file.
        self.by_file: dict[str, str] = {}
        self._patterns: list[tuple[str, str]] = []
        for subpath in sorted(offered, key=len):
            paths = [join(top, path) for path in offered[subpath]]
            if "*" in subpath:
                self._patterns += [(path, subpath) for path in paths if "*" in path]
            elif found := next((path for path in paths if os.path.lexists(f"{library.folder}/{path}")), None):
                self.by_file.setdefault(found, subpath)

    def matching(self, path: str) -> str | None:
        """The subpath that imports just this file, by a pattern such as `./locale/*`."""
        for target, subpath in self._patterns:
            start, _, end = target.partition("*")
            if path.startswith(start) and path.removeprefix(start).endswith(end):
                return subpath.replace("*", path.removeprefix(start).removesuffix(end))
        return None
