"""What a change may break, and what to read before making one."""

from dowse.api import limits
from dowse.api.arguments import AnalyzeImpact, GetContext, Json, Lines
from dowse.core.errors import DowseError
from dowse.daemon.call import Call
from dowse.daemon.edits import Edits
from dowse.daemon.inquiry import Inquiry, UnknownError, inquire
from dowse.query.graph.changes import Change, in_range
from dowse.query.graph.context import gather
from dowse.query.graph.diffs import read_diff
from dowse.query.graph.files import FUNCTION_KINDS, TYPE_KINDS, Definition
from dowse.query.graph.impact import Impact, change_finding, reach_finding
from dowse.query.graph.results import brief

_MOST_CHANGES = 200


class _NoEditsError(UnknownError):
    """Sends the question on to the client's next workspace."""


def analyze_impact(call: Call, arguments: AnalyzeImpact) -> Json:
    depth = call.clamp("depth", arguments.depth, limits.CALL_DEPTH)
    patches = read_diff(arguments.diff) if arguments.diff else []

    def answer(inquiry: Inquiry) -> Json:
        graph, reader, edits = inquiry.graph, inquiry.reader, Edits(inquiry)
        changes = [change for lines in arguments.targets for change in _in_lines(inquiry, lines)]
        members = []
        if arguments.symbol:
            changes.append(Change.of(subject := inquiry.definition(arguments.symbol)))
            members = _methods(subject)
        if patches:
            edits.add_patches(patches)
        elif not arguments.symbol and not arguments.targets:
            edits.add_buffers()
            if not edits.edits:
                raise _NoEditsError("There are no unsaved edits: give a symbol, a diff or ranges.")
        comparison = edits.compare()
        changes = _distinct(comparison.changes + edits.guessed + changes)
        changed = [
            it.definition for it in changes if it.definition and graph.files.at(it.file.path) is it.definition.file
        ]
        impact = Impact(graph, reader, inquiry.target.allowed, depth)
        findings = [change_finding(reader, change) for change in changes[:_MOST_CHANGES]]
        findings += [reach_finding(reader, reach) for reach in impact.walk(changed + members, comparison)]
        call.notes += edits.notes
        if not changes:
            call.notes.append("No code is changed.")
        if any(each.kind in ("constant", "variable") for each in changed):
            call.notes.append("Only calls are followed: code that reads a changed constant or variable is not listed.")
        if is_cut := impact.is_cut or edits.is_cut or len(changes) > _MOST_CHANGES:
            call.notes.append("The list is cut, since the change reaches far: ask about a part of it for more.")
        results = call.results([each for each in findings if each], [], limits.DEFAULT_REPLY_TOKENS)
        return {"results": results, "truncated": is_cut}

    try:
        return inquire(call, arguments.path, answer)
    except _NoEditsError as error:
        call.notes.append(str(error))
        return call.reply(truncated=False)


def _in_lines(inquiry: Inquiry, lines: Lines) -> list[Change]:
    if lines.end_line < lines.start_line:
        raise DowseError("Bad targets: a range ends before it starts.")
    file = inquiry.file(lines.path)
    if (text := inquiry.reader.text(file.place)) is None:
        return []
    if lines.start_line > text.count("\n") + 1:
        raise DowseError(f"The file {lines.path} has no line {lines.start_line}.")
    return in_range(file, text, lines.start_line, lines.end_line)


def _methods(subject: Definition) -> list[Definition]:
    """To change a type is to change what it can do."""
    inside = subject.file.definitions if subject.kind in TYPE_KINDS else []
    return [each for each in inside if each.owner == subject.name and each.kind in FUNCTION_KINDS]


def _distinct(changes: list[Change]) -> list[Change]:
    found: dict[object, Change] = {}
    for change in changes:
        found.setdefault(change.definition or change, change)
    return sorted(found.values(), key=lambda change: (change.file.path, change.lines))


def get_context(call: Call, arguments: GetContext) -> Json:
    max_tokens = call.clamp("maxTokens", arguments.max_tokens, limits.REPLY_TOKENS)

    def answer(inquiry: Inquiry) -> Json:
        subject = inquiry.definition(arguments.symbol)
        context = gather(inquiry.graph, inquiry.reader, subject, inquiry.target.allowed, max_tokens)
        if call.options.snippets == "none":
            for result in context.results:
                result.pop("snippet", None)
                result.pop("snippet_line", None)
        call.notes += context.notes
        return {"subject": brief(subject), "results": context.results, "truncated": context.is_cut}

    return inquire(call, arguments.path, answer)
