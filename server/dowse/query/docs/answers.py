"""Answering a how-to question from a library: many short passages of public API and guides, not a few long ones."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict

from dowse.api import limits
from dowse.api.results import DocHit
from dowse.index.segment import Form
from dowse.query.context import WorkspaceView
from dowse.query.docs.exports import Exports, is_internal
from dowse.query.graph.calls import CallGraph
from dowse.query.reader import Finding
from dowse.query.search.features import Groups, chunk_features
from dowse.query.search.query import Query
from dowse.query.search.ranking import ScoredChunk
from dowse.query.search.retrieval import Retrieval
from dowse.query.snippets import excerpt, needles
from dowse.sources.libraries.library import Library
from dowse.sources.scope import EVERYTHING

_FILES = 40
_CANDIDATES = 150
_WEIGHTS = {
    "meaning": 1.5,
    "words": 1.5,
    "query_covered": 1.5,
    "phrase": 1.0,
    "query_in_name": 0.3,
    "defines_name": 1.0,
}
_DOCUMENTED, _EXPORTED, _INTERNAL, _DEPRECATED = 0.8, 0.7, -1.5, -0.5
_DEPRECATION = re.compile(r"(?m)@(?:\w+\.)*deprecated\b(?!_)|^ {0,8}\.\. deprecated::|#\[deprecated|^\W*Deprecated[:.]")
_FENCE = re.compile(r"```|>>>|::$|@example", re.MULTILINE)
# Characters for the first passages, and for each of the rest, in a reply of the usual size.
_ALLOWANCES, _LATER_ALLOWANCE = (900, 600, 450), 280
_PASSAGE_OVERHEAD, _REPLY_OVERHEAD = 12, 300
_NAMESAKES = 3
_RELATED_SHARE = 0.1


class DocPassage(NamedTuple):
    """A candidate for the answer."""

    score: float
    finding: Finding[DocHit]
    # The lines of the finding's text that are documentation, from 0.
    doc: range
    # Tells the paragraphs of one long doc apart.
    piece: int = 0

    @property
    def text(self) -> str:
        return (
            "\n".join(self.finding.text.split("\n")[self.doc.start : self.doc.stop]) if self.doc else self.finding.text
        )


def _passages(library: Library, workspace: WorkspaceView, query: Query) -> list[DocPassage]:
    reader, graph, query_vector = workspace.reader, workspace.graph, workspace.services.embed_query(query)
    if (evidence := Retrieval(reader.snapshot, EVERYTHING, query, _FILES).evidence(query_vector, _FILES)) is None:
        return []
    features, file_of = chunk_features(evidence, query), Groups(evidence.files["chunks"]).file_of
    scores = sum((weight * features[name] for name, weight in _WEIGHTS.items()), np.zeros(len(file_of)))
    scores[(evidence.chunks["bm25"] == 0) & ~evidence.chunks["has_vector"]] = -np.inf
    exports, found = Exports(library, graph), []
    for position in np.argsort(-scores)[:_CANDIDATES].tolist():
        hit = ScoredChunk(
            evidence.segments[file_of[position]], int(evidence.chunks["row"][position]), float(scores[position])
        )
        if hit.score > -np.inf and (finding := reader.hit(hit)) and finding.text:
            finding.result.root = str(library.folder)
            own = asdict(finding.result)
            result = DocHit(**own, library=library.id, library_name=library.name, version=library.version)
            found.append(_judge(hit, finding.about(result), graph, exports))
    return found


def _judge(hit: ScoredChunk, finding: Finding[DocHit], graph: CallGraph, exports: Exports) -> DocPassage:
    result, file, whole = finding.result, graph.files.of(hit.place), range(finding.text.count("\n") + 1)
    number = hit.segment.definition_of(hit.chunk)
    if number is None or result.kind == "heading":
        is_guide = result.language in ("markdown", "rst", "text")
        return DocPassage(hit.score + (_DOCUMENTED if is_guide else 0), finding, whole, finding.first_line)
    definition, row = file.definitions[number - file.definitions[0].row], hit.segment.definitions[number]
    first, last = (int(row[key]) - finding.first_line for key in ("doc_start", "doc_end"))
    doc = range(max(first, 0), min(last + 1, len(whole))) if row["doc_start"] else range(0)
    result.import_name, is_exported = exports.spelling(definition)
    result.public = not is_internal(definition, result.signature or "pub")
    opens_it = hit.segment.chunks["form"][hit.chunk] in (Form.FUNCTION, Form.TYPE)
    head = "\n".join(finding.text.split("\n")[: max(doc.stop, definition.name_line - finding.first_line + 1)])
    if opens_it and _DEPRECATION.search(head):
        result.deprecated = True
    standing = _INTERNAL if not result.public else _EXPORTED * is_exported
    score = hit.score + _DOCUMENTED * bool(doc) + standing + _DEPRECATED * result.deprecated
    # Parameters are often the answer, so a long signature that precedes the doc is shown with it.
    name_line = definition.name_line - finding.first_line
    if hit.segment.chunks["form"][hit.chunk] == Form.DOC_PARAGRAPH:
        result.signature = None
        return DocPassage(score, finding, doc, finding.first_line)
    return DocPassage(score, finding, range(name_line, doc.stop) if doc and 0 <= name_line < doc.start - 1 else doc)


def _distinct(found: list[DocPassage]) -> Iterator[DocPassage]:
    """Best first. Stubs, overloads, proxies and asynchronous twins say the same thing, so most are passed over."""
    seen: set[object] = set()
    namesakes: Counter[str] = Counter()
    for passage in sorted(found, key=lambda passage: -passage.score):
        result = passage.finding.result
        name = result.symbol.rpartition(".")[2] if result.symbol else result.path
        identities = {(name, " ".join(passage.text.split())[:200]), (result.symbol or result.path, passage.piece)}
        if not identities & seen and namesakes[name] < _NAMESAKES:
            seen |= identities
            namesakes[name] += 1
            yield passage


def answer(libraries: dict[Library, WorkspaceView], query: Query, max_tokens: int) -> tuple[list[DocHit], list[str]]:
    """The best passages that fit the budget, each cut to the lines that bear on the question; and related names."""
    found = [passage for library, workspace in libraries.items() for passage in _passages(library, workspace, query)]
    room, wanted = max_tokens * limits.CHARACTERS_PER_TOKEN - _REPLY_OVERHEAD, needles(query.words)
    room -= (related_room := int(room * _RELATED_SHARE))
    scale = max(max_tokens / limits.DEFAULT_REPLY_TOKENS, 0.2) ** 0.5
    results: list[DocHit] = []
    left_out: list[DocHit] = []
    for passage in _distinct(found):
        result, text = passage.finding.result, passage.text
        labels = result.library_name, result.version, result.path, result.import_name or result.symbol, result.signature
        heading = _PASSAGE_OVERHEAD + sum(len(label or "") for label in labels)
        allowance = _ALLOWANCES[len(results)] if len(results) < len(_ALLOWANCES) else _LATER_ALLOWANCE
        if len(results) < len(_ALLOWANCES) and _FENCE.search(text):
            allowance += allowance // 2
        snippet, skipped = excerpt(text, wanted, max(min(int(allowance * scale), room - heading), 0), 0)
        if results and (room - heading < _LATER_ALLOWANCE // 2 or any(snippet == each.snippet for each in results)):
            left_out.append(result)
            continue
        room -= heading + len(snippet)
        first_line = passage.finding.first_line + skipped + (passage.doc.start if passage.doc else 0)
        result.score, result.snippet, result.snippet_line = round(passage.score, 2), snippet, first_line
        results.append(result)
    return results, _related(left_out, results, related_room)


def _related(left_out: list[DocHit], shown: list[DocHit], room: int) -> list[str]:
    """The next best public names: each costs a twentieth of a passage, and is enough to ask again with."""
    named, related = {(result.symbol or "").rpartition(".")[2] for result in shown}, []
    for symbol in (result.symbol for result in left_out if result.symbol and result.public and not result.deprecated):
        name = symbol.rpartition(".")[2]
        if name not in named and not name.startswith("_") and (room := room - len(symbol) - len(", ")) >= 0:
            named.add(name)
            related.append(symbol)
    return related
