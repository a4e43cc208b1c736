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
    "html": ".html .htm",
    "ini": ".ini .cfg",
    "json": ".json .jsonc .jsonl",
    "make": ".mk makefile gnumakefile",
    "nix": ".nix",
    "prolog": ".prolog",
    "starlark": ".bzl .bazel",
    "toml": ".toml",
    "vim": ".vim",
    "xml": ".xml .csproj",
    "yaml": ".yaml .yml",
}
# The programs that a script's first line may name, by the ending that the script would otherwise have.
_INTERPRETERS = {
    ".exs": "elixir",
    ".groovy": "groovy",
    ".hs": "runghc runhaskell stack cabal",
    ".jl": "julia",
    ".js": "node nodejs zx",
    ".kts": "kotlin kscript",
    ".lua": "lua luajit",
    ".mk": "make",
    ".ml": "ocaml",
    ".php": "php php-cgi",
    ".pl": "perl",
    ".prolog": "swipl",
    ".ps1": "pwsh powershell",
    ".py": "python pythonw pypy uv pipx",
    ".r": "rscript r",
    ".rb": "ruby jruby truffleruby",
    ".rs": "rust-script cargo",
    ".scala": "scala scala-cli",
    ".sh": "sh bash zsh ksh mksh dash ash bats",
    ".swift": "swift",
    ".ts": "deno bun ts-node ts-node-esm ts-node-script tsx",
}
_SCRIPT_KEYS = {program: key for key, programs in _INTERPRETERS.items() for program in programs.split()}
_SHEBANG = re.compile(r"\ufeff?#!(?!\[)(.{0,256})")
# A word without its folder, a joined `-S`, its version and `.exe`.
_PROGRAM = re.compile(r"(?<![^\s/\\\"'])(?:-s)?([a-z][a-z-]*?)(?:[-@]?\d[\w.]*|\.exe)?(?![^\s\"'])")
# A directive, a rule or a fact at the start of a line, in a file where no line starts as Perl's do.
_PROLOG = re.compile(r"(?m)^(?::-|[a-z]\w*(?:\(.*\))? *(?::-|-->)|[a-z]\w*\(.*\)\.\r?$)")
_PERL = re.compile(r"(?m)^(?:#!.*perl|[ \t]*(?:use \w|sub \w|package \w|my [$@%(]))")

_ROWS = {key: language for language in LANGUAGES for key in language.files.split()}
_NAMES = {key: name for name, keys in _WITHOUT_GRAMMAR.items() for key in keys.split()} | {
    key: language.name for key, language in _ROWS.items()
}
_BY_NAME = {language.name: language for language in LANGUAGES}
_CLAIMS = [(key, row.claims[1], row) for row in LANGUAGES if row.claims for key in row.claims[0].split()]
_SHARED = {key for key, _, row in _CLAIMS if row.name != _NAMES.get(key)}


def language_of(path: str, text: str = "") -> str:
    """The name of a file's language, or "text". Only its text tells that of a script or of a shared extension."""
    key = _key(path, text)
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
    key = _key(path, text)
    for claimed, signs, language in _CLAIMS:
        if claimed == key and re.search(signs, f"\n{text}"):
            return language
    return _ROWS.get(key)


def _key(path: str, text: str) -> str:
    """The file's name or ending as the records list it, or the one that its text calls for."""
    name = path.replace("\\", "/").rpartition("/")[2].lower()
    key = name if name in _NAMES else name[max(name.rfind("."), 0) :]
    if key not in _NAMES and (shebang := _SHEBANG.match(text)):
        # Whatever comes before the interpreter only starts it, as `env -S` and `npx` do.
        programs = _PROGRAM.findall(shebang[1].lower())
        return next((_SCRIPT_KEYS[each] for each in programs if each in _SCRIPT_KEYS), key)
    return ".prolog" if key == ".pl" and not _PERL.search(text) and _PROLOG.search(text) else key
