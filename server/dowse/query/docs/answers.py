"""Answering a how-to question from a library: a few passages in full, then many short ones on other names."""

import math
import re
from collections import Counter
from textwrap import dedent

from dowse.api import limits
from dowse.api.results import DocHit
from dowse.query.context import WorkspaceView
from dowse.query.docs.candidates import DocPassage, candidates
from dowse.query.search.query import Query
from dowse.query.snippets import excerpt, needles
from dowse.sources.libraries.library import Library

_CANDIDATES, _FEWEST_CANDIDATES = 300, 60
# The best passages lend some of their score to the names that they mention.
_LENDERS, _LOAN = 40, 1.5
_MENTION = re.compile(r"\b(?:[a-z][a-z\d]*_\w+|[A-Za-z][a-z\d]+[A-Z]\w*)")
_REPEATED_SUBJECT = -4.0
_EXAMPLE = re.compile(r"```|>>>|::$|@example", re.MULTILINE)
_ONLY_MARKS = re.compile(r"""[\s*/#!"']*""")
_FIRST_SENTENCE = re.compile(r"(?s).{20,}?(?:(?<!e\.g)(?<!i\.e)\.(?=\s)|(?=\n[\s*/]*[\n@]))")
# Characters for the first passages, and for each of the rest, in a reply of the usual size.
_ALLOWANCES, _LATER_ALLOWANCE = (800, 500, 350, 220, 220), 130
_PASSAGE_OVERHEAD, _MASKING_OVERHEAD, _REPLY_OVERHEAD = 10, 75, 200
_RELATED_SHARE = 0.04


def answer(libraries: dict[Library, WorkspaceView], query: Query, max_tokens: int) -> tuple[list[DocHit], list[str]]:
    """The best passages that fit the budget, each cut to the lines that bear on the question; and related names."""
    count = max(_CANDIDATES // len(libraries), _FEWEST_CANDIDATES)
    found = [passage for library, view in libraries.items() for passage in candidates(library, view, query, count)]
    room = max_tokens * limits.CHARACTERS_PER_TOKEN - _REPLY_OVERHEAD
    room -= sum(len(f"{library.id} is in {library.folder}; ") for library in libraries)
    room -= (related_room := max(int(room * _RELATED_SHARE), 0))
    scale, wanted = max(max_tokens / limits.DEFAULT_REPLY_TOKENS, 0.2) ** 0.5, needles(query.words)
    results: list[DocHit] = []
    left_out: list[DocHit] = []
    for passage in _varied(_with_loans(found)):
        result = passage.finding.result
        # A larger budget shows more passages in full.
        is_brief = (place := int(len(results) / max(scale, 1) ** 2)) >= len(_ALLOWANCES)
        if is_brief:
            result.signature = None
        allowance = _LATER_ALLOWANCE if is_brief else int(_ALLOWANCES[place] * scale)
        if results and room - _heading_length(result, "") < _LATER_ALLOWANCE:
            left_out.append(result)
            continue
        if place < 2 and _EXAMPLE.search(passage.text):
            allowance += allowance // 2
        allowance = max(min(allowance, room - _heading_length(result, "")), 0)
        snippet, first_line = _snippet(passage, wanted, allowance, is_brief)
        if any(_repeats(snippet, first_line, result, earlier) for earlier in results):
            left_out.append(result)
            continue
        passage.finding.show(snippet, first_line)
        result.score, result.snippet_line = round(passage.score, 2), first_line
        room -= _heading_length(result, snippet) + len(dedent(snippet))
        results.append(result)
    return results, _related(left_out, results, related_room + room)


def unmatched(query: Query, results: list[DocHit]) -> list[str]:
    """A note if a name was asked for that no passage has, since the nearest ones could pass for its docs."""
    if not (query.is_identifier and results):
        return []
    shown = " ".join(f"{result.symbol} {result.signature} {result.snippet}" for result in results).lower()
    missing = [last for name in query.names if (last := name.rpartition(".")[2]).lower() not in shown]
    return [f"None of these passages has `{name}`; they are only the nearest." for name in missing]


def _best_first(passages: list[DocPassage]) -> list[DocPassage]:
    return sorted(passages, key=lambda passage: -passage.score)


def _with_loans(found: list[DocPassage]) -> list[DocPassage]:
    """A guide or an example often has the question's words where the doc of the name that it uses has none of them."""
    lenders = _best_first(found)[:_LENDERS]
    loans: dict[str, float] = {}
    for lender in lenders:
        if lender.summary_line is not None or not lender.finding.result.signature:
            for name in set(_MENTION.findall(lender.text)) - {lender.subject}:
                loans.setdefault(name, _LOAN * math.log(2 + lender.score - lenders[-1].score))
    return [passage._replace(score=passage.score + loans.get(passage.subject, 0)) for passage in found]


def _varied(found: list[DocPassage]) -> list[DocPassage]:
    """Best first. Overloads, stubs and asynchronous twins say the same, so a subject counts for less each time."""
    seen: set[tuple[str, str]] = set()
    told: Counter[str] = Counter()
    varied = []
    for passage in _best_first(found):
        if (wording := (passage.subject, " ".join(passage.text.split())[:200])) not in seen:
            seen.add(wording)
            varied.append(passage._replace(score=passage.score + _REPEATED_SUBJECT * told[passage.subject]))
            told[passage.subject] += 1
    return _best_first(varied)


def _snippet(passage: DocPassage, wanted: list[str], allowance: int, is_brief: bool) -> tuple[str, int]:
    """The lines to show, and the number of the first. Their indentation is not counted, since pages leave it out."""
    lines, summary_line = passage.text.split("\n"), passage.summary_line
    first = (summary_line or 0) * is_brief
    first = next((at for at in range(first, len(lines)) if not _ONLY_MARKS.fullmatch(lines[at])), first)
    text, skipped = dedent("\n".join(lines[first:])), 0
    if is_brief and summary_line is not None:
        text = sentence[0] if (sentence := _FIRST_SENTENCE.match(text, 0, allowance + 1)) else text
        text = text if len(text) <= allowance else re.sub(r"\s+\S*\Z", "", text[: allowance + 1])[:allowance]
    else:
        # A doc makes little sense without its start, but a long signature may have to give way to it.
        text, skipped = excerpt(text, () if summary_line == 0 else wanted, allowance, 0)
    shown = text.split("\n")
    while len(shown) > 1 and _ONLY_MARKS.fullmatch(shown[-1]):
        shown.pop()
    margin = lines[first][: len(lines[first]) - len(dedent("\n".join(lines[first:])).partition("\n")[0])]
    snippet = "\n".join(line and margin + line for line in shown)
    return snippet, passage.finding.first_line + passage.lines.start + first + skipped


def _repeats(snippet: str, first_line: int, result: DocHit, earlier: DocHit) -> bool:
    """Whether an earlier passage already shows this: the very lines, or just the same words."""
    if snippet not in (shown := earlier.snippet or ""):
        return False
    is_within = result.path == earlier.path and 0 <= first_line - (earlier.snippet_line or 0) <= shown.count("\n")
    return is_within or snippet == shown


def _heading_length(result: DocHit, snippet: str) -> int:
    signature = result.signature or ""
    length = _PASSAGE_OVERHEAD + len(signature) * ("".join(signature.split()) not in "".join(snippet.split()))
    length += len(" (deprecated)") * result.deprecated + len(" (internal)") * (result.public is False)
    length += _MASKING_OVERHEAD * bool(result.masked)
    labels = result.library_name, result.version, result.path, result.import_name or result.symbol
    return length + sum(len(label or "") for label in labels) + len(f"{result.start_line}{result.end_line}")


def _related(left_out: list[DocHit], shown: list[DocHit], room: int) -> list[str]:
    """The next best public names: each costs a twentieth of a passage, and is enough to ask again with."""
    named, related = {(result.symbol or "").rpartition(".")[2] for result in shown}, []
    for symbol in (result.symbol for result in left_out if result.symbol and result.public and not result.deprecated):
        name = symbol.rpartition(".")[2]
        if name not in named and not name.startswith("_") and (room := room - len(symbol) - len(", ")) >= 0:
            named.add(name)
            related.append(symbol)
    return related
