"""The one table of languages. A language is a row here and a query file in `queries/`."""

from typing import NamedTuple


class Language(NamedTuple):
    name: str
    files: str  # extensions and whole file names, in lower case
    queries: str = ""  # stems of its query files, when not just its name
    grammar: str = ""  # when not its name
    line_comments: tuple[str, ...] = ("//",)
    block_comment: tuple[str, str] | None = ("/*", "*/")
    depth: int = 40  # no definition is looked for deeper in the tree, which saves walking most expressions
    has_clauses: bool = False  # neighbouring functions of one name are one definition
    unnamed_owners: tuple[str, ...] = ()  # left out of qualified names
    noise: bytes = b""  # a pattern for what the grammar cannot read; blanked before parsing


_HASH = ("#",)
_DASHES = ("--",)
_JS_OWNERS = ("module", "exports", "prototype", "this")

LANGUAGES = (Language("python", ".py .pyi .pyw sconstruct sconscript", line_comments=_HASH, block_comment=None),)

_WITHOUT_GRAMMAR = {
    "clojure": ".clj .cljs .cljc",
    "cmake": ".cmake cmakelists.txt",
    "css": ".css .scss .less",
    "cython": ".pyx .pxd",
    "dart": ".dart",
    "dockerfile": ".dockerfile dockerfile containerfile",
    "erlang": ".erl .hrl",
    "graphql": ".graphql .gql",
    "groovy": ".groovy .gradle jenkinsfile",
    "html": ".html .htm",
    "ini": ".ini .cfg",
    "json": ".json .jsonc .jsonl",
    "julia": ".jl",
    "make": ".mk makefile gnumakefile",
    "nix": ".nix",
    "ocaml": ".ml .mli",
    "perl": ".pl .pm",
    "powershell": ".ps1 .psm1",
    "protobuf": ".proto",
    "r": ".r",
    "rst": ".rst",
    "sql": ".sql",
    "starlark": ".bzl .bazel",
    "svelte": ".svelte",
    "terraform": ".tf",
    "toml": ".toml",
    "vim": ".vim",
    "vue": ".vue",
    "xml": ".xml .csproj",
    "yaml": ".yaml .yml",
}

_ROWS = {key: language for language in LANGUAGES for key in language.files.split()}
_NAMES = {key: name for name, keys in _WITHOUT_GRAMMAR.items() for key in keys.split()} | {
    key: language.name for key, language in _ROWS.items()
}


def language_of(path: str) -> str:
    """The name of a file's language, or "text"."""
    return _NAMES.get(_key(path), "text")


def parsed_language(path: str) -> Language | None:
    """The row for a file that has a grammar."""
    return _ROWS.get(_key(path))


def _key(path: str) -> str:
    name = path.replace("\\", "/").rpartition("/")[2].lower()
    return name if name in _NAMES else name[max(name.rfind("."), 0) :]
