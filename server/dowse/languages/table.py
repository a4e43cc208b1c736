"""The one table of languages. A language is a record here and its query files in `queries/`."""

import re
from functools import cache, lru_cache

from dowse.languages.records import Dialect, Language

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
# The grammar of C# skips all that follows an `#else`.
_CONDITIONAL_DIRECTIVE = rb"\n[ \t]*(#[ \t]*(?:if|el|endif)[^\n\\/]*)(?=[\n/])"
# Without its configuration, the launch of a CUDA kernel is a plain call.
_KERNEL_LAUNCH = (rb"(<< ?<[^;{}\"]{1,400}?>> ?>)(?=\s*\()", b"", b"")
# A few hundred nested quotes or lists crash the Markdown grammar.
_DEEP_MARKDOWN = rb"\n((?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t]){40}.*)"
# A Python distribution's METADATA holds its README.
_MARKDOWN_FILES = ".md .markdown .mdx llms.txt llms-full.txt metadata"
# Deep lists hang the reStructuredText grammar, so the Markdown one is shown the titles alone, underlined its own way.
_RST_TITLE = rb"(?m)^ ?(?:\d\. )?([\w`:\x80-\xff].{0,120}\n([-=~^\"'`#*+])\2{2,}) *$"
_RST_UNDERLINE = rb"(?m)^([~^\"'`#*+]{3,}) *$"
_CPP_SIGNS = r"\n[ \t]*(?:namespace\s|class\s+\w|template\s*<|using\s+\w+\s*[=:]|#include <\w+>)|::~?\w+\("
_OBJC_SIGNS = r"\n(?:@(?:interface|implementation|protocol|import)[ \t]+\w|#import[ \t]*[<\"].*\.h)"
_OBJC_NOISE = rb"[ )]((?:NS|UI|API|CF)_(?!ENUM|OPTIONS)[A-Z_]+(?:\((?:[^()\n]|\([^()\n]*\))*\))?)(?=[ ;\n])"
_OBJC_ENUMS = (
    (rb"NS_(?:ENUM|OPTIONS) ?\([^()\n]*(\))", b"", b""),
    (rb"(typedef NS_(?:ENUM|OPTIONS) ?\([^,\n]*,)", b"enum", b""),
)
# The grammar knows few dialects, so it is shown no routine's body, and procedures as functions.
_SQL_ROUTINES = (
    (rb"(?is)\b(?:as|do)\s*(\$(\w{0,40})\$.*?(?:\$\2\$|\Z))", b"'", b"'"),
    (rb"(?i)create\s+(?:or\s+replace\s+)?(procedure)", b"function", b""),
    (rb"(?is)create\s+(?:or\s+replace\s+)?function\s+[\w.\"]+\s*(\([^;']{15,4000}?\bas)\s*'", b"(", b")returns int as"),
)
_SCRIPT = rb"(?ms)^[ \t]*<script\b(?:\"[^\"]{0,500}\"|[^<>\"]){0,500}>(.*?)(?:</script|\Z)"
_JSX_SCRIPT = r"<script\b[^<>]*lang=.[jt]sx"

_MEMBERS = ("method", "field", "variable", "constant")
_JS_DIALECT = Dialect(
    "javascript",
    ("this",),
    constructors=("constructor",),
    structural=True,
    overriding=("method", "field"),
    locator="javascript",
    has_literals=True,
    binds_functions=True,
    stubs=(".d.ts", ".d.mts", ".d.cts"),
)
_JVM_DIALECT = Dialect("jvm", implicit_self=True, overriding=_MEMBERS, extensions=True, open_types=True, overloads=True)
_C_DIALECT = Dialect(
    "c",
    implicit_self=True,
    open_types=True,
    overloads=True,
    twin_types=True,
    library_names=("std",),
    spellings=((r"^[a-z]\w*", "set{}"), (r"^(?=[a-z])", "_")),
    headers=(".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".ipp", ".inl"),
)
_COMPONENT = Language(
    "",
    "",
    "ecmascript typescript",
    unnamed_owners=_JS_OWNERS,
    grammar="typescript",
    islands=_SCRIPT,
    has_markup=True,
    calls="typescript ecmascript",
    dialect=_JS_DIALECT,
)

LANGUAGES = (
    Language(
        "python",
        ".py .pyi .pyw sconstruct sconscript",
        line_comments=_HASH,
        block_comment=None,
        calls="python",
        dialect=Dialect(
            self_names=("self", "cls"),
            constructors=("__init__", "__new__"),
            class_scopes=True,
            local_imports=True,
            overriding=_MEMBERS,
            locator="python",
            stubs=(".pyi",),
            has_literals=True,
        ),
    ),
    Language(
        "javascript",
        ".js .jsx .mjs .cjs",
        queries="ecmascript javascript",
        unnamed_owners=_JS_OWNERS,
        calls="javascript ecmascript jsx",
        dialect=_JS_DIALECT,
    ),
    Language(
        "typescript",
        ".ts .mts .cts",
        queries="ecmascript typescript",
        unnamed_owners=_JS_OWNERS,
        calls="typescript ecmascript",
        dialect=_JS_DIALECT,
    ),
    Language(
        "tsx",
        ".tsx",
        queries="ecmascript typescript",
        unnamed_owners=_JS_OWNERS,
        calls="typescript ecmascript jsx",
        dialect=_JS_DIALECT,
    ),
    Language(
        "go",
        ".go",
        depth=5,
        calls="go",
        dialect=Dialect(
            self_names=(),
            super_names=(),
            shares_folder=True,
            open_types=True,
            structural=True,
            plain_results=True,
            implicit_interfaces=True,
            locator="go",
        ),
    ),
    Language(
        "rust",
        ".rs",
        depth=14,
        calls="rust",
        dialect=Dialect(
            self_names=("self", "Self"),
            super_names=(),
            open_types=True,
            overloads=True,
            late_bases=True,
            extensions=True,
            fields_apart=True,
            locator="rust",
            test_attributes=r"#\[(\w+::)*(test|rstest|test_case|cfg\(test\))",
        ),
    ),
    Language(
        "java",
        ".java",
        depth=14,
        calls="java",
        dialect=Dialect(
            "jvm",
            ("this",),
            implicit_self=True,
            shares_folder=True,
            overloads=True,
            variables_hide=False,
            fields_apart=True,
            locator="jvm",
        ),
    ),
    Language("kotlin", ".kt .kts", depth=14, calls="kotlin", dialect=_JVM_DIALECT._replace(closed_namespaces=True)),
    Language("scala", ".scala .sc .sbt", depth=14, calls="scala", dialect=_JVM_DIALECT._replace(twin_types=True)),
    Language(
        "c",
        ".c .h",
        "c c_members",
        depth=12,
        noise=(_CONDITIONAL_DIRECTIVE, *_C_NOISE),
        calls="c",
        dialect=_C_DIALECT._replace(self_names=(), super_names=(), implicit_self=False),
    ),
    Language(
        "objc",
        ".mm",
        queries="objc c c_members",
        depth=12,
        noise=(_CONDITIONAL_DIRECTIVE, *_C_NOISE, _OBJC_NOISE),
        claims=(".m .h", _OBJC_SIGNS),
        stand_ins=_OBJC_ENUMS,
        calls="objc c",
        dialect=_C_DIALECT._replace(self_names=("self",), accessors=True, extensions=True),
    ),
    Language(
        "cpp",
        ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .cu .cuh",
        queries="c cpp c_members",
        depth=18,
        noise=_C_NOISE,
        claims=(".h", _CPP_SIGNS),
        stand_ins=(_KERNEL_LAUNCH,),
        calls="cpp c",
        dialect=_C_DIALECT._replace(self_names=("this",), super_names=()),
    ),
    Language(
        "csharp",
        ".cs .csx",
        depth=14,
        noise=(_CONDITIONAL_DIRECTIVE,),
        calls="csharp",
        dialect=Dialect(
            super_names=("base",),
            spellings=((r"\BAttribute$", ""),),
            overriding=_MEMBERS,
            extensions=True,
            implicit_self=True,
            open_types=True,
            overloads=True,
            partial_types=True,
        ),
    ),
    Language(
        "ruby",
        ".rb .rake .gemspec .ru rakefile gemfile guardfile vagrantfile podfile brewfile",
        line_comments=_HASH,
        block_comment=("=begin", "=end"),
        calls="ruby",
        dialect=Dialect(
            constructors=("initialize",), accessors=True, implicit_self=True, open_types=True, partial_types=True
        ),
    ),
    Language(
        "php",
        ".php .phtml",
        line_comments=("//", "#"),
        depth=10,
        prologue=b"<?php",
        calls="php",
        dialect=Dialect(
            self_names=("$this", "self", "static"),
            super_names=("parent",),
            constructors=("__construct",),
            closed_namespaces=True,
            fields_apart=True,
        ),
    ),
    Language(
        "swift",
        ".swift",
        depth=14,
        calls="swift",
        dialect=Dialect(
            self_names=("self", "Self"),
            constructors=("init",),
            implicit_self=True,
            late_bases=True,
            overriding=_MEMBERS,
            extensions=True,
            open_types=True,
            overloads=True,
        ),
    ),
    Language(
        "lua",
        ".lua",
        line_comments=_DASHES,
        block_comment=("--[[", "]]"),
        depth=12,
        calls="lua",
        dialect=Dialect(self_names=("self",), super_names=(), shares_folder=True, locator="paths"),
    ),
    Language(
        "elixir",
        ".ex .exs",
        line_comments=_HASH,
        block_comment=None,
        depth=14,
        has_clauses=True,
        calls="elixir",
        dialect=Dialect(
            self_names=("__MODULE__",), super_names=(), implicit_self=True, overriding=("function", "method", "macro")
        ),
    ),
    Language(
        "haskell",
        ".hs",
        line_comments=_DASHES,
        block_comment=("{-", "-}"),
        depth=10,
        has_clauses=True,
        calls="haskell",
        dialect=Dialect(self_names=(), super_names=(), accessors=True, locator="paths"),
    ),
    Language(
        "zig",
        ".zig",
        block_comment=None,
        calls="zig",
        dialect=Dialect(self_names=("self", "Self"), super_names=(), implicit_self=True, locator="paths"),
    ),
    Language(
        "dart",
        ".dart",
        depth=10,
        calls="dart",
        dialect=Dialect(overriding=_MEMBERS, extensions=True, implicit_self=True),
    ),
    Language("sql", ".sql", line_comments=_DASHES, depth=6, stand_ins=_SQL_ROUTINES),
    _COMPONENT._replace(name="svelte", files=".svelte"),
    _COMPONENT._replace(name="vue", files=".vue"),
    _COMPONENT._replace(name="vue", grammar="tsx", claims=(".vue", _JSX_SCRIPT)),
    Language(
        "bash",
        ".sh .bash .bats .zsh .bashrc .bash_profile .zshrc",
        line_comments=_HASH,
        block_comment=None,
        calls="bash",
    ),
    Language("markdown", _MARKDOWN_FILES, line_comments=(), block_comment=None, noise=(_DEEP_MARKDOWN,)),
    Language(
        "rst",
        ".rst",
        queries="markdown",
        line_comments=(),
        block_comment=None,
        grammar="markdown",
        islands=_RST_TITLE,
        stand_ins=((_RST_UNDERLINE, b"---", b""),),
    ),
)

_WITHOUT_GRAMMAR = {
    "clojure": ".clj .cljs .cljc",
    "cmake": ".cmake cmakelists.txt",
    "css": ".css .scss .less",
    "cython": ".pyx .pxd",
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
