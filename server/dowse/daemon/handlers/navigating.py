"""What an editor asks about a place in a file. A place that holds nothing gives no results and a note, not an error."""

import re
from collections.abc import Callable

from dowse.api import limits
from dowse.api.arguments import AtPosition, CallsAt, InFile, Json
from dowse.core import cells
from dowse.daemon.call import Call
from dowse.daemon.inquiry import Inquiry, UnknownError, inquire
from dowse.extract.facts import point
from dowse.query.graph.calls import CallSite
from dowse.query.graph.files import Definition, File
from dowse.query.graph.results import site_finding

_DOTTED_NAME = re.compile(r"[\w$]+(?:(?:\.|::)[\w$]+)*")
_WORD = re.compile(r"[\w$]+")
_MOST_DEFINITIONS = 50
_MOST_DOUBTFUL_TARGETS = 5


def outline(call: Call, arguments: InFile) -> Json:
    return _about_file(call, arguments, lambda inquiry, file: {"results": _described(inquiry, file.definitions)})


def definitions_at(call: Call, arguments: AtPosition) -> Json:
    def answer(inquiry: Inquiry, file: File) -> Json:
        found, _ = _meant(inquiry, file, arguments)
        return {"results": _described(inquiry, found[:_MOST_DEFINITIONS])}

    return _about_file(call, arguments, answer)


def calls_at(call: Call, arguments: CallsAt) -> Json:
    """Each call site has a `peer`: the definition at its other end, or None for a call at the top of a file."""
    limit = call.clamp("limit", arguments.limit, limits.EDITOR_CALL_SITES)

    def answer(inquiry: Inquiry, file: File) -> Json:
        found, is_doubtful = _meant(inquiry, file, arguments)
        if is_doubtful and len(found) > 1:
            call.notes.append(f"The call may reach {len(found)} definitions: go to one, and ask again.")
            return {"candidates": _described(inquiry, found[:_MOST_DEFINITIONS])}
        if is_doubtful:
            call.notes.append("The call at the cursor is ambiguous: it may not reach this definition.")
        if not found and arguments.or_around:
            found = file.around(arguments.line)[:1]
        if not found:
            call.notes.append("No function is called or defined here.")
            return {}
        # A type comes after its constructors, and an implementation after its signatures.
        subject = found[-1]
        links = _links(inquiry, subject, arguments.direction == "callers")
        findings = []
        for site, target, peer in links[:limit]:
            if finding := site_finding(inquiry.reader, site, target, inquiry.target.allowed):
                finding.result["peer"] = peer and _describe(inquiry, peer)
                findings.append(finding)
        if is_cut := len(links) > limit:
            call.notes.append(f"The list is cut: it has {limit:,} of {len(links):,} call sites.")
        results = call.results(findings, [], limits.DEFAULT_REPLY_TOKENS)
        return {"subject": _describe(inquiry, subject), "results": results, "truncated": is_cut}

    return _about_file(call, arguments, answer)


def _about_file(call: Call, arguments: InFile, answer: Callable[[Inquiry, File], Json]) -> Json:
    def attempt(inquiry: Inquiry) -> Json:
        try:
            file = inquiry.file(arguments.file)
        except UnknownError:
            call.notes.append("The file is not indexed; `dowse files --why` gives the reason.")
            return {}
        if cells.is_notebook(file.path):
            call.notes.append("A notebook's lines count within its cells, so they cannot be asked about.")
            return {}
        return answer(inquiry, file)

    return inquire(call, arguments.path, attempt)


def _meant(inquiry: Inquiry, file: File, at: AtPosition) -> tuple[list[Definition], bool]:
    """What the name at a position stands for, and whether that is in doubt. A cursor just after a name is on it."""
    if (column := at.column) is None:
        return [], False
    for definition in file.around(at.line):
        start = int(file.place.segment.definitions["name_column"][definition.row])
        if definition.name_line == at.line and start <= column <= start + len(definition.short):
            return [definition], False
    for site in inquiry.graph.calls_in(file, at.line, at.line):
        if site.column <= column <= site.column + len(site.name):
            found = _visible(inquiry, site)
            return found, bool(found) and not site.is_confident
    return _mentioned(inquiry, file, at.line, column), False


def _mentioned(inquiry: Inquiry, file: File, line: int, column: int) -> list[Definition]:
    """For a name that is not called: an import, a type, a callback."""
    lines = (inquiry.reader.text(file.place) or "").split("\n", line)
    text = lines[line - 1] if line <= len(lines) else ""
    name = next((each for each in _DOTTED_NAME.finditer(text) if each.start() <= column <= each.end()), None)
    # After a dot, it is a member of something that only a call's facts would tell.
    if name is None or (text.endswith(".", 0, name.start()) and not text.endswith("...", 0, name.start())):
        return []
    words = [word[0] for word in _WORD.finditer(text, *name.span()) if word.start() <= column]
    values = inquiry.graph.resolver.chain(file, " ".join(words), point(line, name.start()))
    return [each for each in values if isinstance(each, Definition) and inquiry.target.allowed.holds(each.file.path)]


def _links(inquiry: Inquiry, subject: Definition, upward: bool) -> list[tuple[CallSite, Definition, Definition | None]]:
    """Each call site with its target and its peer."""
    if upward:
        sites = inquiry.graph.callers(subject)
        return [(site, subject, site.caller) for site in sites if inquiry.target.allowed.holds(site.file.path)]
    return [
        (site, target, target)
        for site in inquiry.graph.callees(subject)
        for target in _visible(inquiry, site)[: 1 if site.is_confident else _MOST_DOUBTFUL_TARGETS]
    ]


def _visible(inquiry: Inquiry, site: CallSite) -> list[Definition]:
    return [target for target in site.targets if inquiry.target.allowed.holds(target.file.path)]


def _describe(inquiry: Inquiry, definition: Definition) -> Json | None:
    finding = inquiry.reader.symbol(definition.symbol)
    return finding.result if finding else None


def _described(inquiry: Inquiry, definitions: list[Definition]) -> list[Json]:
    findings = inquiry.reader.symbols([definition.symbol for definition in definitions])
    return inquiry.call.results(findings, [], limits.DEFAULT_REPLY_TOKENS)
