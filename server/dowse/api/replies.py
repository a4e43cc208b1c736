"""The reply to each operation: one envelope, typed by its results. A field that is UNSET is not sent."""

from typing import Generic, Literal, TypeVar

from msgspec import UNSET, Struct, UnsetType

from dowse.api.results import (
    CallHit,
    DocHit,
    FrameHit,
    Hit,
    IndexState,
    LibraryInfo,
    Location,
    RelatedHit,
    Relation,
    Result,
    TextHit,
    WorkspaceRoot,
)

Item = TypeVar("Item", bound=Result)
Phase = Literal["scanning", "parsing", "embedding"]
Match = Literal["strong", "weak"]


class Download(Struct, frozen=True):
    """How many bytes of the model have been fetched."""

    done: int
    total: int


class IndexStatus(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How far an index has got."""

    root: str
    state: IndexState
    progress: int
    keyword: Literal["building", "ready"]
    semantic: Literal["building", "ready", "unavailable"]
    files: int
    chunks: int
    skipped: int
    pending_files: int
    embedded: int
    paused: bool
    updated_at: str | None
    phase: Phase | None = None
    error: str | None = None
    download: Download | None = None
    occurrences: Literal["building", "ready"] | None = None
    endpoint: str | None = None
    library: str | None = None
    # Only a request for the status gets these. An ignored folder counts once, whatever it holds.
    skipped_by_reason: dict[str, int] | None = None
    ignored_by_reason: dict[str, int] | None = None


class Contract(Struct, frozen=True):
    """What a client may assume of every reply."""

    local_only: bool = True
    read_only: bool = True
    untrusted_content: bool = True


class Reply(Struct, Generic[Item], kw_only=True):
    """The envelope. A handler gives the results, and the dispatcher adds the rest."""

    schema: str = "dowse.v1"
    contract: Contract = Contract()
    index: IndexStatus | None = None
    indexes: list[IndexStatus] | UnsetType = UNSET
    results: list[Item] = []
    notes: list[str] = []
    # Set if indexing is under way that may make the answer better.
    provisional: bool | UnsetType = UNSET


class SearchReply(Reply[Hit], kw_only=True):
    """The hits of a search. Their scores only compare them with each other, so `match` says whether any fits well."""

    match: Match | UnsetType = UNSET


class GraphReply(Reply[Item], kw_only=True):
    """An answer about a definition. A name that fits several gives `candidates` and no results."""

    subject: Location | UnsetType = UNSET
    candidates: list[Location] | UnsetType = UNSET
    truncated: bool = False


class TraceReply(GraphReply[CallHit], kw_only=True):
    direction: Literal["callers", "callees", "path"] | UnsetType = UNSET
    goal: Location | UnsetType = UNSET


class ReferencesReply(GraphReply[CallHit], kw_only=True):
    # How many there are on all pages.
    total: int = 0


class TextReply(Reply[TextHit], kw_only=True):
    """A page of the lines that match a pattern, in the order of their files."""

    total: int = 0
    truncated: bool = False


def next_page_note(shown: int, total: int, offset: int) -> str:
    """The note of a page that others follow. A client that shows fewer of them replaces it."""
    return f"These are {shown} of {total:,}: the next page is at offset {offset + shown}."


class RelatedReply(GraphReply[RelatedHit], kw_only=True):
    # The relations whose lists are short, if `truncated` is set for no other reason.
    cut: list[Relation] | UnsetType = UNSET
    # Every file that holds a test to run, best first, even if the list of results is cut.
    # The paths are absolute if the results have a `root`.
    test_files: list[str] | UnsetType = UNSET


class FramesReply(Reply[FrameHit], kw_only=True):
    truncated: bool = False


class CallsAtReply(Reply[CallHit], kw_only=True):
    """As `TraceReply`, with all that an editor needs to point at the subject and the candidates."""

    subject: Hit | UnsetType = UNSET
    candidates: list[Hit] | UnsetType = UNSET
    total: int = 0
    truncated: bool = False


class DocsReply(Reply[DocHit], kw_only=True):
    library: LibraryInfo
    # Public names that did not fit the budget.
    related: list[str]


class PruneReply(Reply[WorkspaceRoot], kw_only=True):
    dropped_libraries: list[str]
    dropped_vectors: int
    freed_bytes: int


class PauseReply(Reply[Result], kw_only=True):
    paused: bool


class TeamCounts(Struct, kw_only=True, omit_defaults=True):
    """What a team store holds of a workspace, or what a command did to it."""

    store: str
    model: str
    vectors: int | None = None
    covered: int | None = None
    pushed: int | None = None
    stored: int | None = None
    dropped: int | None = None


class TeamReply(Reply[Result], kw_only=True):
    team: TeamCounts
