"""What a name or an expression may stand for. No value at all means that nothing is known of it."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from dowse.query.graph.files import Definition, File


class Instance(NamedTuple):
    """An instance of a type, known by its qualified name in its file: a JavaScript prototype has no definition."""

    file: File
    name: str
    # Members are looked for only in what the type inherits from.
    is_super: bool = False


class Module(NamedTuple):
    """A module or a package of the workspace."""

    # The file whose names it has, if it is one.
    file: File | None
    # Where its child modules lie; for Go and Java, the package.
    folder: str
    # The key of its locator. For a module with no file, that is also the family of its languages.
    locator: str


class Outside(NamedTuple):
    """Something of the language or a library. A container keeps what it holds."""

    elements: tuple["Value", ...] = ()


Value = Definition | Instance | Module | Outside
OUTSIDE: list[Value] = [Outside()]


def each_of(values: Iterable[Any], step: Callable[[Any], list[Value]]) -> list[Value]:
    """What a step gives for any of the values, once each."""
    return list(dict.fromkeys(result for value in values for result in step(value)))
