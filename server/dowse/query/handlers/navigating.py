"""What an editor asks about a place in a file. A place that holds nothing gives no results and a note, not an error."""

from collections.abc import Callable

from dowse.api import limits, operations
from dowse.api.arguments import AboutPosition, AtPosition, CallsAt, InFile, ReferencesAt
from dowse.api.replies import CallsAtReply, Reply
from dowse.api.results import Hit
from dowse.core import cells
from dowse.core.advice import Advice
from dowse.query.context import QueryContext, WorkspaceView
from dowse.query.graph.calls import CallSite
from dowse.query.graph.files import Definition, File
from dowse.query.graph.results import site_finding
from dowse.query.handlers import answers
from dowse.query.handlers.references import references_of
from dowse.query.handlers.subjects import Answer, UnknownError, find_file, from_first_workspace, note_callers_outside

_MOST_DEFINITIONS = 50
_MOST_DOUBTFUL_TARGETS = 5

# A site, with its target and the definition at its other end.
_Link = tuple[CallSite, Definition, Definition | None]


@answers(operations.OUTLINE)
def outline(context: QueryContext, arguments: InFile) -> Reply[Hit]:
    def answer(workspace: WorkspaceView, file: File) -> Reply[Hit]:
        return Reply(results=_described(context, workspace, file.definitions))

    return _about_file(context, arguments, answer, Reply())


@answers(operations.DEFINITIONS_AT)
def definitions_at(context: QueryContext, arguments: AtPosition) -> Reply[Hit]:
    def answer(workspace: WorkspaceView, file: File) -> Reply[Hit]:
        found, _ = _meant(workspace, file, arguments)
        return Reply(results=_described(context, workspace, found[:_MOST_DEFINITIONS]))

    return _about_file(context, arguments, answer, Reply())


@answers(operations.SUPERTYPES_AT)
def supertypes_at(context: QueryContext, arguments: AtPosition) -> Reply[Hit]:
    def answer(workspace: WorkspaceView, file: File) -> Reply[Hit]:
        found = [
            base
            for each in _meant(workspace, file, arguments)[0]
            for base in workspace.graph.implementations.supertypes(each)
        ]
        return Reply(results=_described(context, workspace, found))

    return _about_file(context, arguments, answer, Reply())


@answers(operations.CALLS_AT)
def calls_at(context: QueryContext, arguments: CallsAt) -> CallsAtReply:
    def links(workspace: WorkspaceView, subject: Definition) -> list[_Link]:
        if arguments.direction == "callers":
            note_callers_outside(context, workspace)
            return [(site, subject, site.caller) for site in workspace.graph.callers(subject)]
        return [
            (site, target, target)
            for site in workspace.graph.callees(subject)
            for target in site.targets[: 1 if site.is_confident else _MOST_DOUBTFUL_TARGETS]
        ]

    return _linked(context, arguments, limits.EDITOR_CALL_SITES, links)


@answers(operations.REFERENCES_AT)
def references_at(context: QueryContext, arguments: ReferencesAt) -> CallsAtReply:
    def links(workspace: WorkspaceView, subject: Definition) -> list[_Link]:
        # Only an implementation's other end is of use, and a long list is much shorter without the rest.
        sites = references_of(context, workspace, subject, arguments.roles)
        return [(site, subject, site.caller if site.role == "implementation" else None) for site in sites]

    return _linked(context, arguments, limits.EDITOR_REFERENCES, links)


def _linked(
    context: QueryContext,
    arguments: AboutPosition,
    most: int,
    links_of: Callable[[WorkspaceView, Definition], list[_Link]],
) -> CallsAtReply:
    """The sites that are linked to the definition that a position means."""
    limit = context.clamp("limit", arguments.limit, most)

    def answer(workspace: WorkspaceView, file: File) -> CallsAtReply:
        reader, (found, is_doubtful) = workspace.reader, _meant(workspace, file, arguments)
        if is_doubtful and len(found) > 1:
            context.notes.append(f"The name may reach {len(found)} definitions: go to one, and ask again.")
            return CallsAtReply(candidates=_described(context, workspace, found[:_MOST_DEFINITIONS]))
        if is_doubtful:
            context.notes.append("The name at the cursor is ambiguous: it may not reach this definition.")
        if not found and arguments.or_around:
            found = file.around(arguments.line)[:1]
        # A type comes after its constructors, and an implementation after its signatures.
        if not found or (subject := reader.symbol(found[-1].symbol)) is None:
            context.notes.append("Nothing of the workspace is used or defined here.")
            return CallsAtReply()
        links, findings = links_of(workspace, found[-1]), []
        for site, target, peer in links[:limit]:
            if finding := site_finding(reader, site, target):
                other_end = reader.symbol(peer.symbol) if peer else None
                finding.result.peer = other_end.result if other_end else None
                findings.append(finding)
        if len(links) > limit:
            context.notes.append(f"The list is cut: it has {limit:,} of {len(links):,} sites.")
        is_cut = len(links) > limit or bool(workspace.unread)
        return CallsAtReply(
            subject=subject.result, results=context.results(findings), total=len(links), truncated=is_cut
        )

    return _about_file(context, arguments, answer, CallsAtReply())


def _about_file(
    context: QueryContext, arguments: InFile, answer: Callable[[WorkspaceView, File], Answer], empty: Answer
) -> Answer:
    def attempt(workspace: WorkspaceView) -> Answer:
        file = find_file(context, workspace, arguments.file)
        if cells.is_notebook(file.path):
            context.notes.append("A notebook's lines count within its cells, so they cannot be asked about.")
            return empty
        return answer(workspace, file)

    try:
        return from_first_workspace(context, attempt)
    except UnknownError:
        context.notes.append(f"The file is not indexed; {Advice.ASK_WHY}.")
        return empty


def _meant(workspace: WorkspaceView, file: File, at: AtPosition) -> tuple[list[Definition], bool]:
    """What the name at a position stands for, and whether that is in doubt. A cursor just after a name is on it."""
    if (column := at.column) is None:
        return [], False
    for definition in file.named_at(at.line):
        if definition.name_column <= column <= definition.name_column + len(definition.short):
            return [definition], False
    for site in (*workspace.graph.calls_in(file, at.line, at.line), *workspace.graph.uses_in(file, at.line)):
        if site.column <= column <= site.column + len(site.name):
            return list(site.targets), bool(site.targets) and not site.is_confident
    return [], False


def _described(context: QueryContext, workspace: WorkspaceView, definitions: list[Definition]) -> list[Hit]:
    return context.results(workspace.reader.symbols([definition.symbol for definition in definitions]))
