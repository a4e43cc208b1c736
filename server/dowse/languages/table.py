"""Which language a file is in. A language is a record in `families/` and its query files in `queries/`."""

import re
from functools import cache, lru_cache

from dowse.languages.families import c, compiled, functional, jvm, prose, schemas, scripting, web
from dowse.languages.records import Dialect, Language

_FAMILIES = (scripting, web, compiled, jvm, c, functional, schemas, prose)
LANGUAGES: tuple[Language, ...] = tuple(language for family in _FAMILIES for language in family.LANGUAGES)

_WITHOUT_GRAMMAR = {
    "clojure": ".clj .cljs .cljc",
    "cmake": ".cmake cmakelists.txt",
    "css": ".css .scss .less",
    "cython": ".pyx .pxd",
    "dockerfile": ".dockerfile dockerfile containerfile",
    "erlang": ".erl .hrl",
    "graphql": ".graphql .gql",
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
    "starlark": ".bzl .bazel",
    "terraform": ".tf",
    "toml": ".toml",
    "vim": ".vim",
    "xml": ".xml .csproj",
    "yaml": ".yaml .yml",
}

_ROWS = {key: language for language in LANGUAGES for key in language.files.split()}
_NAMES = {key: name for name, keys in _WITHOUT_GRAMMAR.items() for key in keys.split()} | {
    key: language.name for key, language in _ROWS.items()
}
_BY_NAME = {language.name: language for language in LANGUAGES}
_CLAIMS = [(key, row.claims[1], row) for row in LANGUAGES if row.claims for key in row.claims[0].split()]
_SHARED = {key for key, _, row in _CLAIMS if row.name != _NAMES.get(key)}


def language_of(path: str, text: str = "") -> str:
    """The name of a file's language, or "text". Only its text tells whose a shared extension is."""
    key = _key(path)
    return _shared_name(key, text) if key in _SHARED else _NAMES.get(key, "text")


@lru_cache(maxsize=64)
def _shared_name(key: str, text: str) -> str:
    language = parsed_language(key, text)
    return language.name if language else "text"


@cache
def dialect_of(language_name: str) -> Dialect:
    """The dialect of a language, with its family filled in. One without a record gets the defaults."""
    dialect = _BY_NAME[language_name].dialect if language_name in _BY_NAME else Dialect()
    return dialect._replace(family=dialect.family or language_name)


def language_named(language_name: str) -> Language | None:
    """The record of a language, if it has a grammar."""
    return _BY_NAME.get(language_name)


def follows_calls(language_name: str) -> bool:
    """Whether files of this language have facts to read."""
    return language_name in _BY_NAME and bool(_BY_NAME[language_name].calls)


def parsed_language(path: str, text: str) -> Language | None:
    """The record to parse a file with, if it has a grammar."""
    key = _key(path)
    for claimed, signs, language in _CLAIMS:
        if claimed == key and re.search(signs, f"\n{text}"):
            return language
    return _ROWS.get(key)


def _key(path: str) -> str:
    name = path.replace("\\", "/").rpartition("/")[2].lower()
    return name if name in _NAMES else name[max(name.rfind("."), 0) :]
