"""Where a folder's programs start: what its manifests name, and its main functions."""

import posixpath
import re
from collections.abc import Iterator

from dowse.api.overview import OverviewEntry
from dowse.query.graph.files import File
from dowse.query.graph.locators.base import normal
from dowse.query.overview.descriptions import manifest_of, value_at
from dowse.query.overview.survey import Survey, name_of

_COMMANDS = {
    "package.json": ("bin",),
    "composer.json": ("bin",),
    "pyproject.toml": ("project.scripts", "project.gui-scripts", "tool.poetry.scripts"),
    "Cargo.toml": ("bin",),
}
_RUNNING_SCRIPTS = ("start", "dev", "serve")
_BUILD_SCRIPTS = ("gradlew", "mvnw", "configure")
_MAIN_FILES = ("__main__.py", "manage.py", "wsgi.py", "asgi.py", "config.ru", "Program.cs", "main.swift")
_MAIN_GUARD = re.compile(r"""^if __name__ == ["']__main__["']""", re.MULTILINE)
_LONGEST = 100

# Commands come first, then main functions, ways to run a package, and libraries' roots and lesser scripts.
_COMMAND, _MAIN, _SCRIPT, _LIBRARY, _GUARD = range(5)
_Ranked = tuple[int, OverviewEntry]


def entry_points(survey: Survey) -> list[OverviewEntry]:
    found: list[_Ranked] = []
    for path in sorted(survey.manifests):
        if name_of(path) in _COMMANDS and posixpath.dirname(path) in survey.source_folders:
            found += _declared(survey, path)
    for file in survey.files.values():
        is_exposed = survey.within(file.folder) in ("", "bin", "exe") and "." not in name_of(file.path)
        if is_exposed and name_of(file.path) not in _BUILD_SCRIPTS and survey.text(file).startswith("#!"):
            found.append((_COMMAND, _entry(file.path, 1, f"command {name_of(file.path)}")))
    naming = set(survey.graph.files.with_term("file_words", "main"))
    for file in survey.sources:
        if file in naming or name_of(file.path) in (*_MAIN_FILES, "lib.rs"):
            found += _in_code(survey, file)
    found.sort(key=lambda pair: (pair[0], pair[1].path.count("/"), pair[1].path, pair[1].start_line))
    return [entry for _, entry in found]


def _entry(path: str, line: int, text: str, kind: str = "script", symbol: str | None = None) -> OverviewEntry:
    text = " ".join(text.split())[:_LONGEST]
    return OverviewEntry(
        section="entry_points", path=path, start_line=line, end_line=line, symbol=symbol, kind=kind, text=text
    )


def _declared(survey: Survey, path: str) -> Iterator[_Ranked]:
    data, text = manifest_of(survey, path), survey.text_at(path)

    def at(value: str, label: str) -> OverviewEntry:
        offset = max(text.find(f'"{value}"'), text.find(f"'{value}'"), 0)
        return _entry(path, text.count("\n", 0, offset) + 1, label)

    for table in _COMMANDS[name_of(path)]:
        for name, target in _commands(value_at(data, table), str(data.get("name", ""))):
            yield _COMMAND, at(target, f"command {name} = {target}")
    if name_of(path) != "package.json":
        return
    for name in _RUNNING_SCRIPTS:
        if isinstance(script := value_at(data, f"scripts.{name}"), str):
            yield _SCRIPT, at(script, f"script {name} = {script}")
    main = data.get("main", "index.js")
    if isinstance(main, str) and isinstance(package := data.get("name"), str):
        # What a manifest names is often built from a source that is found by convention.
        paths = (main, f"{main}.js", *(f"{it}index.{end}" for it in ("src/", "") for end in ("ts", "tsx", "js")))
        if root := next(filter(None, (survey.files.get(normal(posixpath.dirname(path), it)) for it in paths)), None):
            yield _LIBRARY, _entry(root.path, 1, f"package {package}")


def _commands(table: object, package: str) -> Iterator[tuple[str, str]]:
    """Each name and target, from any of the forms in which manifests list commands."""
    if isinstance(table, str):
        yield name_of(package), table
    elif isinstance(table, dict):
        yield from ((name, target) for name, target in table.items() if isinstance(target, str))
    for each in table if isinstance(table, list) else ():
        if isinstance(each, str):
            yield name_of(each), each
        elif isinstance(name := value_at(each, "name"), str):
            yield name, str(value_at(each, "path") or name)


def _in_code(survey: Survey, file: File) -> Iterator[_Ranked]:
    language, name = file.place.language, name_of(file.path)
    if name in ("wsgi.py", "asgi.py") and not {"app", "application"} & file.by_name.keys():
        return
    if name in _MAIN_FILES and not any(each.short == "Main" for each in file.definitions):
        yield _MAIN, _entry(file.path, 1, "program")
    elif name == "lib.rs":
        yield _LIBRARY, _entry(file.path, 1, "crate root")
    elif language == "python":
        if guard := _MAIN_GUARD.search(text := survey.text(file)):
            yield _GUARD, _entry(file.path, text.count("\n", 0, guard.start()) + 1, "script")
    elif file.dialect.family != "javascript" and language != "bash":
        # Where functions stand alone, a method of this name starts nothing.
        in_types = file.dialect.implicit_self and not file.dialect.headers
        names = ("main", "Main") if language != "go" else ("main",)
        mains = (it for it in file.definitions if it.short in names and it.kind in ("function", "method"))
        if main := next((each for each in mains if in_types or not each.owner), None):
            yield _MAIN, _entry(file.path, main.name_line, f"{main.name}()", main.kind, main.name)
