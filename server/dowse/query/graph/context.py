"""A definition with its callers, callees, tests and similar code: the most useful that fit a budget."""

from itertools import chain, zip_longest
from typing import NamedTuple

from dowse.api import limits
from dowse.api.arguments import Json
from dowse.core.cells import is_notebook
from dowse.core.text import counted
from dowse.query.graph.calls import CallGraph, CallSite
from dowse.query.graph.files import TYPE_KINDS, Definition
from dowse.query.graph.impact import Impact, reach_finding
from dowse.query.search.results import Finding, Reader
from dowse.query.search.similar import find_similar
from dowse.query.search.snippets import excerpt
from dowse.sources.scope import Scope

_TEST_DEPTH = 2
_MOST_OF_A_RELATION = 25
_MOST_SIMILAR = 3
_LEAST_SIMILARITY = 0.4
# Similar code comes after this many of each other relation.
_ROUNDS_BEFORE_SIMILAR = 4
_MOST_DOUBTFUL_TARGETS = 3
# Of the budget, for a definition that cannot be shown whole.
_DEFINITION_SHARE = 0.6
_LONGEST_LINE = 200
_LONGEST_NEIGHBOUR = 800
_RESULT_OVERHEAD = 60
_REPLY_OVERHEAD = 450


class Context(NamedTuple):
    results: list[Json]
    notes: list[str]
    is_cut: bool


def gather(graph: CallGraph, reader: Reader, subject: Definition, allowed: Scope, max_tokens: int) -> Context:
    if (own := _whole(reader, subject)) is None:
        return Context([], [], False)
    own.result["relation"] = "definition"
    impact = Impact(graph, reader, allowed, _TEST_DEPTH)
    reached = impact.walk([subject])
    callers = [each for each in reached if not each.is_test and each.depth == 1]
    tests = [each for each in reached if each.is_test]
    callees = _callees(graph, subject, allowed)
    groups = [
        [reach_finding(reader, each) for each in callers[:_MOST_OF_A_RELATION]],
        [_callee_finding(reader, *each) for each in callees[:_MOST_OF_A_RELATION]],
        [reach_finding(reader, each) for each in tests[:_MOST_OF_A_RELATION]],
    ]
    unlisted = sum(max(0, len(group) - _MOST_OF_A_RELATION) for group in (callers, callees, tests))
    # In turns, so that a small budget still holds one of each.
    related = [finding for finding in chain.from_iterable(zip_longest(*groups)) if finding]
    sure = [each for each in related if each.result["resolution"] != "ambiguous"]
    doubtful = [each for each in related if each.result["resolution"] == "ambiguous"]
    listed = {(each.result["path"], each.result["symbol"]) for each in (own, *related)}
    similar = [
        it for it in _similar(reader, subject, allowed) if (it.result["path"], it.result["symbol"]) not in listed
    ]
    early = _ROUNDS_BEFORE_SIMILAR * len(groups)
    others = sure[:early] + similar[:_MOST_SIMILAR] + sure[early:] + doubtful
    results = _fit(own, others, max_tokens * limits.CHARACTERS_PER_TOKEN - _REPLY_OVERHEAD)

    notes = []
    if own.result.get("snippet", "").count("\n") < subject.end_line - subject.start_line:
        notes.append("Only a part of the definition is shown.")
    if left_out := 1 + len(others) - len(results) + unlisted:
        cause = " to fit maxTokens" if left_out > unlisted else ""
        notes.append(f"Left out{cause}: {counted(left_out, 'less useful result')}.")
    elif impact.is_cut:
        notes.append("There may be more callers and tests.")
    return Context(results, notes, bool(notes))


def _whole(reader: Reader, definition: Definition) -> Finding | None:
    """With all its text, up to the first part that is withheld as a secret."""
    finding, (segment, file) = reader.symbol(definition.symbol), definition.file.place
    if finding is None:
        return None
    finding.result.pop("score", None)
    if finding.text and not is_notebook(definition.file.path):
        rows, first, last = segment.chunk_range(file), definition.start_line, definition.end_line
        chunks = segment.chunks[rows.start : rows.stop]
        withheld = chunks["start_line"][chunks["secret"] & (chunks["end_line"] >= first)].tolist()
        last = min([last, *(line - 1 for line in withheld)])
        if last >= definition.name_line:
            lines = (reader.text(definition.file.place) or "").split("\n")
            finding.text, finding.first_line = "\n".join(lines[first - 1 : last]), first
    return finding


def _callees(graph: CallGraph, subject: Definition, allowed: Scope) -> list[tuple[Definition, CallSite]]:
    found: dict[Definition, CallSite] = {}
    for site in sorted(graph.callees(subject), key=lambda site: not site.is_confident):
        # A constructor says more than its class, and one signature of a function is enough.
        targets = [each for each in site.targets if each.kind not in TYPE_KINDS] or list(site.targets)
        targets = targets[-1:] if site.is_confident else targets
        for target in targets if len(targets) <= _MOST_DOUBTFUL_TARGETS else ():
            is_inside = target.file is subject.file and subject.start_line <= target.name_line <= subject.end_line
            if allowed.holds(target.file.path) and not is_inside:
                found.setdefault(target, site)
    return list(found.items())


def _callee_finding(reader: Reader, callee: Definition, site: CallSite) -> Finding | None:
    if finding := _whole(reader, callee):
        finding.result |= {"relation": "callee", "resolution": site.resolution, "confidence": site.confidence}
    return finding


def _similar(reader: Reader, subject: Definition, allowed: Scope) -> list[Finding]:
    place = subject.file.place
    chunk, text = place.segment.chunk_at(place.file, subject.name_line), reader.text(place)
    if chunk is None or text is None or place.segment.chunks["secret"][chunk]:
        return []
    hits = find_similar(reader.snapshot, allowed, place, chunk, text, 2 * _MOST_SIMILAR)
    findings = reader.hits([hit for hit in hits if hit.score >= _LEAST_SIMILARITY])
    for finding in findings:
        finding.result.pop("signature", None)
        finding.result["relation"] = "similar"
    own = range(subject.start_line, subject.end_line + 1)
    return [each for each in findings if each.result["path"] != place.path or each.result["end_line"] not in own]


def _cost(finding: Finding) -> int:
    labels = (finding.result.get(key) or "" for key in ("path", "symbol", "signature", "snippet"))
    return _RESULT_OVERHEAD + sum(map(len, labels))


def _show(finding: Finding, text: str, first_line: int) -> None:
    finding.result.pop("snippet_line", None)
    if text:
        finding.result["snippet"] = text
        if first_line != finding.result["start_line"]:
            finding.result["snippet_line"] = first_line


def _name_offset(finding: Finding) -> int:
    return min(max(finding.name_line - finding.first_line, 0), finding.text.count("\n"))


def _fit(own: Finding, others: list[Finding], room: int) -> list[Json]:
    """The definition, then one line of as many others as fit, then the bodies of the short ones."""
    allowance = min(room - _cost(own), limits.SNIPPET_CHARACTERS)
    for finding in others:
        offset = _name_offset(finding)
        _show(finding, finding.text.split("\n")[offset][:_LONGEST_LINE], finding.first_line + offset)
    if len(own.text) > allowance:
        spare = room - _cost(own) - sum(map(_cost, others))
        allowance = min(allowance, max(int(room * _DEFINITION_SHARE) - _cost(own), spare))
    if allowance > 0:
        text, skipped = excerpt(own.text, [], allowance, _name_offset(own))
        _show(own, text, own.first_line + skipped)
    kept, room = [own], room - _cost(own)
    for finding in others:
        if _cost(finding) > room:
            break
        kept.append(finding)
        room -= _cost(finding)
    for finding in kept[1:]:
        more = len(finding.text) - len(finding.result.get("snippet", ""))
        if "\n" in finding.text and len(finding.text) <= _LONGEST_NEIGHBOUR and more <= room:
            _show(finding, finding.text, finding.first_line)
            room -= more
    return [finding.result for finding in kept]
