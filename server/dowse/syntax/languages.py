"""The one table of languages. A language is a row here and a query file in `queries/`."""

import re
from typing import NamedTuple


class Language(NamedTuple):
    name: str
    files: str  # extensions and whole file names, in lower case
    queries: str = ""  # stems of its query files, when not just its name
    line_comments: tuple[str, ...] = ("//",)
    block_comment: tuple[str, str] | None = ("/*", "*/")
    depth: int = 40  # no definition is looked for deeper in the tree, which saves walking most expressions
    has_clauses: bool = False  # neighbouring functions of one name are one definition
    unnamed_owners: tuple[str, ...] = ()  # left out of qualified names
    noise: tuple[bytes, ...] = ()  # patterns whose group, if any, the grammar cannot read; blanked before parsing
    prologue: bytes = b""  # code counts only after it
    claims: tuple[str, str] | None = None  # another row's extension, and a pattern for the texts that are this row's


_HASH = ("#",)
_DASHES = ("--",)
_JS_OWNERS = ("module", "exports", "prototype", "this")

# Macros that stand for attributes or for nothing, known by their capitals and their place.
# Each pattern starts with a literal, which makes the scan several times faster.
_ATTRIBUTE_MACRO = (
    rb"[A-Z][A-Z0-9_]{0,40}_(?:ATTRIBUTE|ATTR|EXPORT|API|EXTERN|DLL|DECLSPEC|INLINE|NOINLINE|UNUSED|NORETURN|DEPRECATED"
    rb"|MUST_USE|CONST_INIT|CONSTEXPR|GUARDED_BY|LOCKS?|LOCKABLE|PRINTF)(?:_[A-Z0-9_]+)?\b(?:\([^()\n]*\))?"
)
_C_NOISE = (
    rb"\n[ \t]*#.*(?:(?<=\\)\n.*)*",  # directives stay as they are
    rb"\n([A-Z][A-Z0-9]*_[A-Z0-9_]+)(?=\n)",
    *(rb"%b(%b)(?=\s+[A-Za-z_]|\s*\{)" % (space, _ATTRIBUTE_MACRO) for space in (b" ", b"\\n")),
    rb" (?<=[)t] )(%b)(?=;)" % _ATTRIBUTE_MACRO,
    rb" (?<=[*>] )(\w*_(?:[Nn]onnull|[Nn]ullable))(?=\s+\w|[,)>])",
)
# In C these often cut across a statement. In C++ they more often choose between two openings of one block.
_CONDITIONAL_DIRECTIVE = rb"\n[ \t]*(#[ \t]*(?:if|el|endif)[^\n\\/]*)(?=[\n/])"
# A few hundred nested quotes or lists crash the Markdown grammar.
_DEEP_MARKDOWN = rb"\n((?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t]){40}.*)"
_CPP_SIGNS = r"\n[ \t]*(?:namespace\s|class\s+\w|template\s*<|using\s+\w+\s*[=:]|#include <\w+>)|::~?\w+\("

LANGUAGES = (
    Language("python", ".py .pyi .pyw sconstruct sconscript", line_comments=_HASH, block_comment=None),
    Language("javascript", ".js .jsx .mjs .cjs", queries="ecmascript javascript", unnamed_owners=_JS_OWNERS),
    Language("typescript", ".ts .mts .cts", queries="ecmascript typescript", unnamed_owners=_JS_OWNERS),
    Language("tsx", ".tsx", queries="ecmascript typescript", unnamed_owners=_JS_OWNERS),
    Language("go", ".go", depth=5),
    Language("rust", ".rs", depth=14),
    Language("java", ".java", depth=14),
    Language("kotlin", ".kt .kts", depth=14),
    Language("scala", ".scala .sc .sbt", depth=14),
    Language("c", ".c .h", depth=12, noise=(_CONDITIONAL_DIRECTIVE, *_C_NOISE)),
    Language(
        "cpp",
        ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .cu .cuh",
        queries="c cpp",
        depth=18,
        noise=_C_NOISE,
        claims=(".h", _CPP_SIGNS),
    ),
    Language("csharp", ".cs .csx", depth=14),
    Language(
        "ruby",
        ".rb .rake .gemspec .ru rakefile gemfile guardfile vagrantfile podfile brewfile",
        line_comments=_HASH,
        block_comment=("=begin", "=end"),
    ),
    Language("php", ".php .phtml", line_comments=("//", "#"), depth=10, prologue=b"<?php"),
    Language("swift", ".swift", depth=14),
    Language("lua", ".lua", line_comments=_DASHES, block_comment=("--[[", "]]"), depth=12),
    Language("elixir", ".ex .exs", line_comments=_HASH, block_comment=None, depth=14, has_clauses=True),
    Language("haskell", ".hs", line_comments=_DASHES, block_comment=("{-", "-}"), depth=10, has_clauses=True),
    Language("zig", ".zig", block_comment=None),
    Language("bash", ".sh .bash .bats .zsh .bashrc .bash_profile .zshrc", line_comments=_HASH, block_comment=None),
    Language("markdown", ".md .markdown .mdx", line_comments=(), block_comment=None, noise=(_DEEP_MARKDOWN,)),
)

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


def parsed_language(path: str, text: str) -> Language | None:
    """The row to parse a file with, if it has a grammar."""
    key = _key(path)
    for language in LANGUAGES:
        if language.claims and language.claims[0] == key and re.search(language.claims[1], f"\n{text}"):
            return language
    return _ROWS.get(key)


def _key(path: str) -> str:
    name = path.replace("\\", "/").rpartition("/")[2].lower()
    return name if name in _NAMES else name[max(name.rfind("."), 0) :]
