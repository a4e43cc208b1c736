"""Every operation: its name, the types of its arguments and its reply, and what it may change."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec

from dowse.api import arguments
from dowse.api.arguments import Arguments, Json
from dowse.api.overview import OverviewReply
from dowse.api.replies import (
    CallsAtReply,
    DocsReply,
    FramesReply,
    PauseReply,
    PruneReply,
    ReferencesReply,
    RelatedReply,
    Reply,
    SearchReply,
    TeamReply,
    TextReply,
    TraceReply,
)
from dowse.api.results import Check, FileStatus, Hit, LibraryInfo, Result, WorkspaceInfo
from dowse.core.errors import DowseError
from dowse.core.validation import in_plain_words

Given = TypeVar("Given", bound=Arguments)
Answer = TypeVar("Answer", bound=Reply[Any])

OPERATIONS: dict[str, "Operation[Any, Any]"] = {}


@dataclass(frozen=True)
class Operation(Generic[Given, Answer]):
    """Something that a client can ask of the daemon. Declaring one enters it in `OPERATIONS`."""

    name: str
    arguments: type[Given]
    reply: type[Answer]
    writes: bool = False
    # Only what has a description is offered to agents.
    description: str = ""
    # Acts on all workspaces, so a client that is confined to roots may not call it.
    is_global: bool = False

    def __post_init__(self) -> None:
        OPERATIONS[self.name] = self

    def check(self, given: Json) -> Given:
        """Arguments as a client sent them, typed. A null stands for an argument that was left out."""
        present = {name: value for name, value in given.items() if value is not None}
        try:
            return msgspec.convert(present, self.arguments, strict=False)
        except msgspec.ValidationError as error:
            place, problem = in_plain_words(error)
            lead = f"Bad {place}: " if place else "The argument " if problem.startswith("`") else ""
            raise DowseError(f"{lead}{problem}.") from None


SEARCH_CODE = Operation(
    "search_code",
    arguments.Search,
    SearchReply,
    description="Finds code by meaning or by name, and returns ranked functions with their lines. Also takes a "
    "route, a message as printed, or a whole bug report or test log. Better than grep when the exact words are "
    "unknown. Sees unsaved editor buffers, and indexes the folder on first use.",
)
FIND_SYMBOL = Operation(
    "find_symbol",
    arguments.FindSymbol,
    Reply[Hit],
    description="Finds where a function, class, type or constant is defined. Unlike grep, it returns definitions "
    "only, and forgives a misspelt or abbreviated name.",
)
FIND_SIMILAR = Operation(
    "find_similar",
    arguments.FindSimilar,
    Reply[Hit],
    description="Finds code that resembles the function at a file and line, such as copies with other names.",
)
SEARCH_TEXT = Operation(
    "search_text",
    arguments.SearchText,
    TextReply,
    description="Lists every line that matches a pattern or a literal, under the definition around it. Like grep, "
    "but it sees unsaved editor buffers too.",
)
GET_OVERVIEW = Operation(
    "get_overview",
    arguments.GetOverview,
    OverviewReply,
    description="Maps an unfamiliar repository or folder: its parts, their dependencies, entry points, routes, tests "
    "and most used definitions. Of a file, gives its outline.",
)
INDEX_CODEBASE = Operation(
    "index_codebase",
    arguments.IndexCodebase,
    Reply[Result],
    writes=True,
    description="Starts or retries indexing a folder in the background. Rarely needed: a search does so too.",
)
GET_INDEXING_STATUS = Operation(
    "get_indexing_status",
    arguments.InFolder,
    Reply[Result],
    description="Reports the state, progress and size of a folder's index.",
)
CLEAR_INDEX = Operation(
    "clear_index",
    arguments.InFolder,
    Reply[Result],
    writes=True,
    description="Deletes a folder's index. Its files are untouched.",
)
TRACE_CALLS = Operation(
    "trace_calls",
    arguments.TraceCalls,
    TraceReply,
    description="Lists the call sites of a function, the calls that it makes, or the call paths between two. "
    "Marks each site exact, likely, ambiguous or unresolved. For uses that are not calls, ask find_references.",
)
FIND_REFERENCES = Operation(
    "find_references",
    arguments.FindReferences,
    ReferencesReply,
    description="Lists every use of a function, type, field or constant, with its role: call, value (passed or "
    "stored), type, read, write, import or implementation. Unlike grep, it tells namesakes apart. Ask before a rename.",
)
ANALYZE_IMPACT = Operation(
    "analyze_impact",
    arguments.AnalyzeImpact,
    RelatedReply,
    description="Shows what a change may break: the changed definitions, the code that calls or uses them, and the "
    "tests to run, best first. The change is a symbol, a diff, ranges, or all `since` a git revision; with none, the "
    "unsaved editor buffers.",
)
GET_CONTEXT = Operation(
    "get_context",
    arguments.GetContext,
    RelatedReply,
    description="Gives a definition with its callers, callees, tests and similar code, most useful first, within "
    "a token budget. It replaces several reads before an edit.",
)
DEBUG_CONTEXT = Operation(
    "debug_context",
    arguments.DebugContext,
    FramesReply,
    description="Maps a stack trace or test log, even from another machine, to the workspace's functions and "
    "their lines, innermost first. The input is never stored.",
)
RESOLVE_LIBRARY_ID = Operation(
    "resolve-library-id",
    arguments.ResolveLibrary,
    Reply[LibraryInfo],
    description="Finds the libraries that this project has installed under a name, with their ids and versions.",
)
QUERY_DOCS = Operation(
    "query-docs",
    arguments.QueryDocs,
    DocsReply,
    description="Answers a how-to question from the signatures, doc comments and guides of the very version of a "
    "library that this project has installed, private ones included. More reliable than memory for an API.",
)
LIBRARIES = Operation("libraries", arguments.InFolder, Reply[LibraryInfo])
ADD_LIBRARY = Operation("add_library", arguments.AddLibrary, Reply[LibraryInfo], writes=True, is_global=True)
REMOVE_LIBRARY = Operation("remove_library", arguments.RemoveLibrary, Reply[LibraryInfo], writes=True, is_global=True)
INDEX = Operation("index", arguments.Index, Reply[Result], writes=True)
FOLLOW = Operation("follow", arguments.InFolder, Reply[Result])
FILES = Operation("files", arguments.Files, Reply[FileStatus])
OUTLINE = Operation("outline", arguments.InFile, Reply[Hit])
DEFINITIONS_AT = Operation("definitions_at", arguments.AtPosition, Reply[Hit])
CALLS_AT = Operation("calls_at", arguments.CallsAt, CallsAtReply)
REFERENCES_AT = Operation("references_at", arguments.ReferencesAt, CallsAtReply)
SUPERTYPES_AT = Operation("supertypes_at", arguments.AtPosition, Reply[Hit])
LIST = Operation("list", arguments.Arguments, Reply[WorkspaceInfo], is_global=True)
PRUNE = Operation("prune", arguments.Arguments, PruneReply, writes=True, is_global=True)
PAUSE = Operation("pause", arguments.Arguments, PauseReply, writes=True)
RESUME = Operation("resume", arguments.Arguments, PauseReply, writes=True)
TEAM_PUSH = Operation("team_push", arguments.TeamPush, TeamReply, writes=True, is_global=True)
TEAM_STATUS = Operation("team_status", arguments.InFolder, TeamReply, is_global=True)
TEAM_COMPACT = Operation("team_compact", arguments.InFolder, TeamReply, writes=True, is_global=True)
DIAGNOSE = Operation("diagnose", arguments.Arguments, Reply[Check], is_global=True)
