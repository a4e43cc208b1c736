"""What a file says about names: their occurrences, bindings, imports and inheritance. The daemon imports this.

A point is a line, from 1, and a column in one number, so that points compare as places in the file do.
"""

from enum import IntEnum

import msgspec

_COLUMNS = 1 << 16
WHOLE_FILE = (0, 1 << 62)
# In an import: every name of the module.
EVERY_NAME = "*"
# The name of what a module exports as a whole.
DEFAULT_EXPORT = "default"


def point(line: int, column: int) -> int:
    return line * _COLUMNS + min(column, _COLUMNS - 1)


def line_of(at: int) -> int:
    return at // _COLUMNS


def column_of(at: int) -> int:
    return at % _COLUMNS


class Fact(msgspec.Struct, array_like=True, frozen=True, gc=False, omit_defaults=True):
    pass


class Call(Fact, frozen=True):
    at: int
    # The chain before the called name, if any.
    receiver: str = ""
    # -1 where the language does not count them.
    arguments: int = -1
    # Of the arguments, as `signatures` reads them.
    types: tuple[str, ...] = ()
    # The function is only handed on here, to be called later, as by a method reference.
    is_passed: bool = False


class Way(IntEnum):
    """How a name is used, as far as the syntax shows."""

    READ = 0
    WRITE = 1
    TYPE = 2
    BASE = 3
    IMPORT = 4
    # The label of a case: a member of its receiver, which is what the switch is on, or else a bare name.
    CASE = 5


class Use(Fact, frozen=True):
    """An occurrence of a name that is not a call. A local variable's are left out."""

    at: int
    way: Way = Way.READ
    # The chain before the name, if any.
    receiver: str = ""
    # It is a key of a literal, a pattern or a tag, which often has no type at all.
    is_key: bool = False


class Binding(Fact, frozen=True):
    """A variable, parameter or field, with its written type or the chain of its value, if it has either."""

    at: int
    scope: tuple[int, int]
    type: str = ""
    value: str = ""
    # Where the name is first seen, if that is not where its scope starts.
    seen_from: int = 0


class Import(Fact, frozen=True):
    # Empty for a name of this file that is exported under another.
    module: str
    # Empty for the module itself.
    name: str = ""
    # The function that it is written in, where the language keeps it to that.
    scope: tuple[int, int] | None = None


class Function(Fact, frozen=True):
    returns: str = ""
    # -1 if any number will do.
    parameters: int = -1
    # Of the parameters, where overloads go by them.
    types: tuple[str, ...] = ()
    # It runs when its name is read.
    is_property: bool = False
    # The written types of its parameters, where they give a type to the literals that are passed.
    takes: tuple[str, ...] = ()


class Base(Fact, frozen=True):
    line: int
    type: str
    # The type that inherits, where it is not the one around the line.
    owner: str = ""


class Signature(Fact, frozen=True):
    """What pairs a declaration with its definition, where the two are written apart."""

    is_declaration: bool
    parameters: tuple[str, ...] = ()


class Facts(msgspec.Struct, array_like=True, gc=False):
    # The first five are by name. A type parameter is bound as `<T>`.
    calls: dict[str, list[Call]] = {}
    uses: dict[str, list[Use]] = {}
    bindings: dict[str, list[Binding]] = {}
    fields: dict[str, list[Binding]] = {}
    imports: dict[str, list[Import]] = {}
    # By the line of the function's name.
    functions: dict[int, Function] = {}
    # Values that are returned, each with the scope that returns it.
    returned: list[Binding] = []
    bases: list[Base] = []
    scopes: list[tuple[int, int]] = []
    # The members of literals and those that are assigned to names, by the chain of what has them and then by key.
    entries: dict[str, dict[str, Binding]] = {}
    # The points of the functions that are members of literals, whose names are in no scope.
    keys: set[int] = set()
    # These three are by the line of a definition's name. An extension has the type that it is a member of.
    extensions: dict[int, str] = {}
    # A method of an anonymous class has the type that the class inherits from.
    anonymous: dict[int, str] = {}
    signatures: dict[int, dict[str, Signature]] = {}
    # Those that the file declares, and those whose names it sees; in C and Dart, the latter are files.
    namespaces: list[str] = []
    opened: list[str] = []
    # Those that it opens for all files of its project.
    opened_for_all: list[str] = []
    # The lines of names, by the captures of `signatures.py`.
    private: set[int] = set()
    unshared: set[int] = set()
    fixed: set[int] = set()
    scoped: set[int] = set()
