"""Every operation, declared once: its arguments, their bounds and what it may change.

The daemon checks arguments against these records, and the MCP server derives its tool list from them.
"""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from dowse.api import limits
from dowse.core.errors import DowseError

Json = dict[str, Any]


def _text(description: str, longest: int = limits.QUERY_CHARACTERS) -> Meta:
    return Meta(description=description, max_length=longest)


def _items(description: str) -> Meta:
    return Meta(description=description, max_length=limits.LIST_ITEMS)


Short = Annotated[str, Meta(max_length=limits.PATH_CHARACTERS)]
Folder = Annotated[str, _text("A folder, absolute or relative to the first root.", limits.PATH_CHARACTERS)]
File = Annotated[str, _text("A file, as results name it, or absolute.", limits.PATH_CHARACTERS)]
Limit = Annotated[int, Meta(ge=1, description=f"Most results, up to {limits.SEARCH_RESULTS}.")]
Tokens = Annotated[int, Meta(ge=1, description=f"Reply budget, up to {limits.REPLY_TOKENS}.")]


def _require_text(name: str, value: str) -> None:
    if not value.strip():
        raise ValueError(f"The {name} is blank.")


class Arguments(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="camel"):
    pass


class InFolder(Arguments, frozen=True, kw_only=True):
    path: Folder = ""


class Search(InFolder, frozen=True, kw_only=True):
    query: Annotated[str, _text("What the code does, in plain words, or a name.")]
    limit: Limit = 10
    extension_filter: Annotated[list[Short], _items('Only files with these endings, such as [".py"].')] = []
    max_tokens: Tokens = limits.DEFAULT_REPLY_TOKENS

    def __post_init__(self) -> None:
        _require_text("query", self.query)


class FindSymbol(InFolder, frozen=True, kw_only=True):
    name: Annotated[str, _text("An exact, qualified (Cart.total) or approximate name.")]
    limit: Limit = 10

    def __post_init__(self) -> None:
        _require_text("name", self.name)


class FindSimilar(InFolder, frozen=True, kw_only=True):
    file: File
    line: Annotated[int, Meta(ge=1, description="Any line of the code to compare, from 1.")]
    limit: Limit = 10


class Index(InFolder, frozen=True, kw_only=True):
    force: Annotated[bool, Meta(description="Rebuild from scratch; the old index answers meanwhile.")] = False


class IndexCodebase(Index, frozen=True, kw_only=True):
    splitter: Annotated[Literal["ast", "langchain"], Meta(description="Accepted; syntax is always used.")] = "ast"
    custom_extensions: Annotated[list[Short], _items("Accepted; all text is indexed anyway.")] = []
    ignore_patterns: Annotated[list[Short], _items("Gitignore patterns to leave out until the next call.")] = []


class Files(InFolder, frozen=True, kw_only=True):
    why: File = ""


SymbolName = Annotated[str, _text("A name, a qualified name or FILE:LINE.")]


class TraceCalls(InFolder, frozen=True, kw_only=True):
    symbol: SymbolName
    direction: Literal["callers", "callees"] = "callers"
    to: Annotated[str, _text("Another symbol: gives the call paths that lead to it.")] = ""
    depth: Annotated[int, Meta(ge=0, description=f"Levels, up to {limits.CALL_DEPTH}; 1, or the most with `to`.")] = 0
    limit: Annotated[int, Meta(ge=1, description=f"Most call sites, up to {limits.CALL_SITES}.")] = 25

    def __post_init__(self) -> None:
        _require_text("symbol", self.symbol)


class Lines(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    path: Short
    start_line: Annotated[int, Meta(ge=1)]
    end_line: Annotated[int, Meta(ge=1)]


class AnalyzeImpact(InFolder, frozen=True, kw_only=True):
    symbol: SymbolName = ""
    diff: Annotated[str, _text("A unified diff.", limits.INPUT_CHARACTERS)] = ""
    targets: Annotated[list[Lines], _items("Changed ranges.")] = []
    depth: Annotated[int, Meta(ge=1, description=f"Levels of callers, up to {limits.CALL_DEPTH}.")] = 3


class GetContext(InFolder, frozen=True, kw_only=True):
    symbol: SymbolName
    max_tokens: Tokens = limits.DEFAULT_REPLY_TOKENS

    def __post_init__(self) -> None:
        _require_text("symbol", self.symbol)


class DebugContext(InFolder, frozen=True, kw_only=True):
    input: Annotated[str, _text("A stack trace or test log.", limits.INPUT_CHARACTERS)]

    def __post_init__(self) -> None:
        _require_text("input", self.input)


class InFile(InFolder, frozen=True, kw_only=True):
    file: File


class AtPosition(InFile, frozen=True, kw_only=True):
    line: Annotated[int, Meta(ge=1, le=2**31)]
    # In code points, from 0.
    column: Annotated[int, Meta(ge=0, lt=2**31)] | None = None


class CallsAt(AtPosition, frozen=True, kw_only=True):
    direction: Literal["callers", "callees"] = "callers"
    # If the position names no definition, take the one around it.
    or_around: bool = False
    limit: Annotated[int, Meta(ge=1)] = limits.CALL_SITES


class ResolveLibrary(InFolder, frozen=True, kw_only=True):
    library_name: Annotated[str, _text("A package's name, or what it is imported as.")]
    query: Annotated[str, _text("Accepted; the name decides.")] = ""

    def __post_init__(self) -> None:
        _require_text("libraryName", self.library_name)


class QueryDocs(InFolder, frozen=True, kw_only=True):
    library_id: Annotated[str, _text("An id such as /pypi/httpx/0.27.2, or a name.")]
    query: Annotated[str, _text("A how-to question, or a name in the library.")]
    max_tokens: Tokens = limits.DEFAULT_REPLY_TOKENS

    def __post_init__(self) -> None:
        _require_text("libraryId", self.library_id)
        _require_text("query", self.query)


class RemoveLibrary(Arguments, frozen=True, kw_only=True):
    name: Short
    version: Short = ""


class AddLibrary(RemoveLibrary, frozen=True, kw_only=True):
    folder: Short


class TeamPush(InFolder, frozen=True, kw_only=True):
    shard: Annotated[int, Meta(ge=1)] = 1
    shards: Annotated[int, Meta(ge=1, le=limits.SHARDS)] = 1

    def __post_init__(self) -> None:
        if self.shard > self.shards:
            raise ValueError("The shard is past the number of shards.")


@dataclass(frozen=True)
class Operation:
    name: str
    arguments: type[Arguments]
    writes: bool = False
    # Only what has a description is offered to agents.
    description: str = ""
    # Acts on all workspaces, so a client that is confined to roots may not call it.
    is_global: bool = False

    def check(self, arguments: Json) -> Arguments:
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            return msgspec.convert(given, self.arguments, strict=False)
        except msgspec.ValidationError as error:
            problem, _, place = str(error).partition(" - at `$.")
            raise DowseError(f"Bad {place[:-1]}: {problem}." if place else problem[:200]) from None


_DECLARED = [
    Operation(
        "search_code",
        Search,
        description="Finds code by meaning or by name, and returns ranked functions with their lines. Better than grep "
        "when the exact words are unknown; grep is better for every occurrence of a literal. Sees unsaved editor "
        "buffers, and indexes the folder on first use.",
    ),
    Operation(
        "find_symbol",
        FindSymbol,
        description="Finds where a function, class, type or constant is defined. Unlike grep, it returns definitions "
        "only, and forgives a misspelt or abbreviated name.",
    ),
    Operation(
        "find_similar",
        FindSimilar,
        description="Finds code that resembles the function at a file and line, such as copies with other names.",
    ),
    Operation(
        "index_codebase",
        IndexCodebase,
        writes=True,
        description="Starts indexing a folder in the background, or retries after a failure, and returns at once. "
        "The index then follows edits by itself.",
    ),
    Operation(
        "get_indexing_status",
        InFolder,
        description="Reports a folder's index: its state, progress, counts and files still to be taken in.",
    ),
    Operation("clear_index", InFolder, writes=True, description="Deletes a folder's index. Its files are untouched."),
    Operation(
        "trace_calls",
        TraceCalls,
        description="Lists the call sites of a function, the calls that it makes, or the call paths between two. "
        "Unlike grep, it tells namesakes apart, and marks each site exact, likely, ambiguous or unresolved.",
    ),
    Operation(
        "analyze_impact",
        AnalyzeImpact,
        description="Shows what a change may break: the changed definitions, their callers and the tests that reach "
        "them. The change is a symbol, a diff or ranges; with none, the unsaved editor buffers.",
    ),
    Operation(
        "get_context",
        GetContext,
        description="Gives a definition with its callers, callees, tests and similar code, most useful first, within "
        "a token budget. It replaces several reads before an edit.",
    ),
    Operation(
        "debug_context",
        DebugContext,
        description="Maps a stack trace or test log, even from another machine, to the workspace's functions and "
        "their lines, innermost first. The input is never stored.",
    ),
    Operation(
        "resolve-library-id",
        ResolveLibrary,
        description="Finds the libraries that this project has installed under a name, with their ids and versions.",
    ),
    Operation(
        "query-docs",
        QueryDocs,
        description="Answers a how-to question from the signatures, doc comments and guides of the very version of a "
        "library that this project has installed, private ones included. More reliable than memory for an API.",
    ),
    Operation("libraries", InFolder),
    Operation("add_library", AddLibrary, writes=True, is_global=True),
    Operation("remove_library", RemoveLibrary, writes=True, is_global=True),
    Operation("index", Index, writes=True),
    Operation("follow", InFolder),
    Operation("files", Files),
    Operation("outline", InFile),
    Operation("definitions_at", AtPosition),
    Operation("calls_at", CallsAt),
    Operation("list", Arguments, is_global=True),
    Operation("prune", Arguments, writes=True, is_global=True),
    Operation("pause", Arguments, writes=True),
    Operation("resume", Arguments, writes=True),
    Operation("team_push", TeamPush, writes=True, is_global=True),
    Operation("team_status", InFolder, is_global=True),
    Operation("team_compact", InFolder, writes=True, is_global=True),
    Operation("diagnose", Arguments, is_global=True),
]
OPERATIONS = {operation.name: operation for operation in _DECLARED}
