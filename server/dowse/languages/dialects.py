"""How names are scoped in each language. A language with no row gets the default: scope, then name."""

from typing import NamedTuple


class Dialect(NamedTuple):
    # Languages of one family call each other's code.
    family: str
    self_names: tuple[str, ...] = ("this", "self")
    super_names: tuple[str, ...] = ("super",)
    # A constructor may also be named after its class.
    constructors: tuple[str, ...] = ()
    # A bare name may be a member of the enclosing type.
    implicit_self: bool = False
    # The files of a folder see each other's top-level names.
    shares_folder: bool = False
    # A type's methods may lie in other files than the type.
    open_types: bool = False
    # A type fits an interface without saying so.
    structural: bool = False
    # Namesakes in one scope are different functions, not signatures of one.
    overloads: bool = False
    # A variable hides a function of the same name.
    variables_hide: bool = True
    # What a library returns is of its own types, short of a cast.
    plain_results: bool = False
    # The module in `locators`. With one, a name that is neither in scope nor imported is not the workspace's.
    locator: str = ""
    # Without one, the qualifiers that are known to be the language's own.
    library_names: tuple[str, ...] = ()
    # A method may be declared in one file and defined in another.
    has_headers: bool = False


_JAVASCRIPT = Dialect("javascript", ("this",), constructors=("constructor",), structural=True, locator="javascript")
_C = Dialect("c", implicit_self=True, open_types=True, overloads=True, library_names=("std",), has_headers=True)

_DIALECTS = {
    "python": Dialect("python", ("self", "cls"), constructors=("__init__", "__new__"), locator="python"),
    **dict.fromkeys(("javascript", "typescript", "tsx", "vue", "svelte"), _JAVASCRIPT),
    "go": Dialect("go", (), (), shares_folder=True, open_types=True, structural=True, plain_results=True, locator="go"),
    "rust": Dialect("rust", ("self", "Self"), (), open_types=True, overloads=True, locator="rust"),
    "java": Dialect(
        "jvm", ("this",), implicit_self=True, shares_folder=True, overloads=True, variables_hide=False, locator="java"
    ),
    **dict.fromkeys(("kotlin", "scala"), Dialect("jvm", implicit_self=True, open_types=True, overloads=True)),
    **dict.fromkeys(("c", "cpp", "objc"), _C),
    "csharp": Dialect("csharp", super_names=("base",), implicit_self=True, open_types=True, overloads=True),
    "swift": Dialect("swift", ("self", "Self"), ("super",), ("init",), True, open_types=True, overloads=True),
    "ruby": Dialect("ruby", constructors=("initialize",), implicit_self=True, open_types=True),
    "php": Dialect("php", ("$this", "self", "static"), ("parent",), ("__construct",)),
    "elixir": Dialect("elixir", ("__MODULE__",), (), implicit_self=True),
    "zig": Dialect("zig", ("self", "Self"), (), implicit_self=True, locator="paths"),
    "lua": Dialect("lua", ("self",), (), shares_folder=True, locator="paths"),
    "haskell": Dialect("haskell", (), (), locator="paths"),
    "dart": Dialect("dart", implicit_self=True),
}


def dialect_of(language: str) -> Dialect:
    return _DIALECTS.get(language) or Dialect(language)
