"""What an editor asks about a place in a file. A place that holds nothing gives no results and a note, not an error."""

import re
from collections.abc import Callable

from dowse.api import limits, operations
from dowse.api.arguments import AtPosition, CallsAt, InFile
from dowse.api.replies import CallsAtReply, Reply
from dowse.api.results import Hit
from dowse.core import cells
from dowse.extract.facts import point
from dowse.query.context import QueryContext, WorkspaceView
from dowse.query.graph.calls import CallGraph, CallSite
from dowse.query.graph.files import Definition, File
from dowse.query.graph.results import site_finding
from dowse.query.handlers import answers
from dowse.query.handlers.subjects import Answer, UnknownError, find_file, from_first_workspace, note_callers_outside

_DOTTED_NAME = re.compile(r"[\w$]+(?:(?:\.|::)[\w$]+)*")
_WORD = re.compile(r"[\w$]+")
_MOST_DEFINITIONS = 50
_MOST_DOUBTFUL_TARGETS = 5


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


@answers(operations.CALLS_AT)
def calls_at(context: QueryContext, arguments: CallsAt) -> CallsAtReply:
    limit = context.clamp("limit", arguments.limit, limits.EDITOR_CALL_SITES)

    def answer(workspace: WorkspaceView, file: File) -> CallsAtReply:
        reader, (found, is_doubtful) = workspace.reader, _meant(workspace, file, arguments)
        if is_doubtful and len(found) > 1:
            context.notes.append(f"The call may reach {len(found)} definitions: go to one, and ask again.")
            return CallsAtReply(candidates=_described(context, workspace, found[:_MOST_DEFINITIONS]))
        if is_doubtful:
            context.notes.append("The call at the cursor is ambiguous: it may not reach this definition.")
        if not found and arguments.or_around:
            found = file.around(arguments.line)[:1]
        # A type comes after its constructors, and an implementation after its signatures.
        if not found or (subject := reader.symbol(found[-1].symbol)) is None:
            context.notes.append("No function is called or defined here.")
            return CallsAtReply()
        links, findings = _links(workspace.graph, found[-1], arguments.direction == "callers"), []
        for site, target, peer in links[:limit]:
            if finding := site_finding(reader, site, target):
                other_end = reader.symbol(peer.symbol) if peer else None
                finding.result.peer = other_end.result if other_end else None
                findings.append(finding)
        if is_cut := len(links) > limit:
            context.notes.append(f"The list is cut: it has {limit:,} of {len(links):,} call sites.")
        if arguments.direction == "callers":
            note_callers_outside(context, workspace)
        is_cut |= bool(workspace.unread)
        return CallsAtReply(subject=subject.result, results=context.results(findings), truncated=is_cut)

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
        context.notes.append("The file is not indexed; `dowse files --why` gives the reason.")
        return empty


def _meant(workspace: WorkspaceView, file: File, at: AtPosition) -> tuple[list[Definition], bool]:
    """What the name at a position stands for, and whether that is in doubt. A cursor just after a name is on it."""
    if (column := at.column) is None:
        return [], False
    for definition in file.around(at.line):
        start = int(file.place.segment.definitions["name_column"][definition.row])
        if definition.name_line == at.line and start <= column <= start + len(definition.short):
            return [definition], False
    for site in workspace.graph.calls_in(file, at.line, at.line):
        if site.column <= column <= site.column + len(site.name):
            return list(site.targets), bool(site.targets) and not site.is_confident
    return _mentioned(workspace, file, at.line, column), False


def _mentioned(workspace: WorkspaceView, file: File, line: int, column: int) -> list[Definition]:
    """What a name stands for that is not called: an import, a type, a callback."""
    lines = (workspace.reader.text(file.place) or "").split("\n", line)
    text = lines[line - 1] if line <= len(lines) else ""
    name = next((each for each in _DOTTED_NAME.finditer(text) if each.start() <= column <= each.end()), None)
    # After a dot, it is a member of something that only a call's facts would tell.
    if name is None or (text.endswith(".", 0, name.start()) and not text.endswith("...", 0, name.start())):
        return []
    words = [word[0] for word in _WORD.finditer(text, *name.span()) if word.start() <= column]
    values = workspace.graph.resolver.chain(file, " ".join(words), point(line, name.start()))
    return [each for each in values if isinstance(each, Definition)]


def _links(graph: CallGraph, subject: Definition, upward: bool) -> list[tuple[CallSite, Definition, Definition | None]]:
    """Each call site with its target and its peer."""
    if upward:
        return [(site, subject, site.caller) for site in graph.callers(subject)]
    return [
        (site, target, target)
        for site in graph.callees(subject)
        for target in site.targets[: 1 if site.is_confident else _MOST_DOUBTFUL_TARGETS]
    ]


def _described(context: QueryContext, workspace: WorkspaceView, definitions: list[Definition]) -> list[Hit]:
    return context.results(workspace.reader.symbols([definition.symbol for definition in definitions]))
