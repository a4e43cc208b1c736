"""The one way from a handler to source text. Roots and secrets are applied here, and nowhere else."""

import re
import threading
from collections.abc import Collection
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from cachetools import LRUCache, cached

from dowse.api.results import Hit
from dowse.core import cells
from dowse.index.segment import Form, IndexedFile
from dowse.index.snapshot import Snapshot
from dowse.query.search.ranking import ScoredChunk
from dowse.query.search.symbols import Symbol
from dowse.query.text.credentials import CREDENTIALS, holds_credentials
from dowse.sources.contents import GENERATED, content_refusal
from dowse.sources.gate import Gate
from dowse.sources.names import JSON, LOCK_FILE, MINIFIED
from dowse.sources.reading import Refusal, Source, admit_any_kind, read_any_kind, read_source, read_unchanged
from dowse.sources.scope import EVERYTHING, Scope
from dowse.sources.secrets import secret_lines

# The index skips these files because they would spoil its ranking, not because they are private.
SEARCHABLE_SKIPS = frozenset({JSON, LOCK_FILE, MINIFIED, GENERATED})

_LONGEST_NAME = 300
_LONGEST_SIGNATURE = 200
_MOST_SIGNATURE_LINES = 8
_LONGEST_LINE = 200
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_REMEMBERED_FILES = 20_000
_VISIBLE = re.compile(r"\S")

Shown = TypeVar("Shown", bound=Hit, covariant=True)
Other = TypeVar("Other", bound=Hit)


@dataclass
class Finding(Generic[Shown]):
    """A result, and all the text that it could show."""

    result: Shown
    text: str = ""
    first_line: int = 0
    name_line: int = 0
    # Orders the findings of several workspaces, whose scores are each relative to their own.
    strength: float = 1
    # The index counts a notebook's lines through all its cells; a result counts them within one.
    lines_above: int = 0
    # The query stands as a literal at `name_line`, so no other line is worth as much.
    is_literal: bool = False

    @property
    def name_offset(self) -> int:
        """The line of its text, from 0, that is most worth showing."""
        return min(max(self.name_line - self.first_line, 0), self.text.count("\n"))

    def about(self, result: Other) -> "Finding[Other]":
        """The same text for a result that says more."""
        return Finding(result, self.text, self.first_line, self.name_line, self.strength, self.lines_above)

    def show(self, snippet: str, first_line: int) -> None:
        self.result.snippet = snippet or None
        self.result.snippet_line = first_line if snippet and first_line != self.result.start_line else None


class Searchable(NamedTuple):
    """A file's text in UTF-8, for matching. Its withheld lines are empty, so not even a secret's length shows."""

    data: bytes
    withheld: Collection[int] = ()

    @classmethod
    def without(cls, data: bytes, withheld: Collection[int]) -> "Searchable":
        if not withheld:
            return cls(data)
        lines = enumerate(data.split(b"\n"), 1)
        return cls(b"\n".join(b"" if number in withheld else line for number, line in lines), withheld)


class Reader:
    """The part of a snapshot that a client may see. Text is read at the last moment, and checked against its hash."""

    def __init__(self, snapshot: Snapshot, allowed: Scope = EVERYTHING) -> None:
        self.snapshot, self._allowed = snapshot.narrowed(allowed), allowed
        self._texts: dict[IndexedFile, str | None] = {}
        # The files that turned out to be no longer as they were indexed.
        self.stale: set[str] = set()

    def text(self, place: IndexedFile) -> str | None:
        """A file's text, with stars for the chunks that hold a secret. None if it has moved on, or is out of bounds."""
        if (text := self.text_to_compare(place)) is None:
            return None
        chunks = place.chunks
        for start, end in chunks[["start", "end"]][chunks["secret"]].tolist() if chunks["secret"].any() else ():
            text = text[:start] + _VISIBLE.sub("*", text[start:end]) + text[end:]
        return text

    def text_to_compare(self, place: IndexedFile) -> str | None:
        """The same with its secrets, for telling what an edit changes. It must never reach a reply."""
        if place not in self._texts and self._allowed.holds(place.path):
            self._texts[place] = self.snapshot.unmasked_text(place)
            if self._texts[place] is None:
                self.stale.add(place.path)
        return self._texts.get(place)

    def manifest(self, path: str, gate: Gate) -> str | None:
        """A file that is left out only for being JSON, with stars for the strings on the lines that hold a secret."""
        if not self._allowed.holds(path) or (verdict := gate.check(path)) is None or verdict.reason != JSON:
            return None
        if not isinstance(source := read_source(self.snapshot.root, path), Source):
            return None
        lines = source.text.split("\n")
        for number in secret_lines(source.text):
            lines[number - 1] = _JSON_STRING.sub('"***"', lines[number - 1])
        return "\n".join(lines)

    def searchable(self, place: IndexedFile) -> Searchable | None:
        """An indexed file, or None if it has moved on. Unlike `text` it is not kept, since a search reads them all."""
        if not self._allowed.holds(place.path):
            return None
        is_saved = place.segment not in self.snapshot.buffers
        data = read_unchanged(self.snapshot.root, place.path, place.size, place.content_hash) if is_saved else None
        if data is None:
            if (text := self.snapshot.unmasked_text(place)) is None:
                self.stale.add(place.path)
                return None
            data = text.encode()
        chunks = place.chunks
        ranges = chunks[["start_line", "end_line"]][chunks["secret"]].tolist() if chunks["secret"].any() else ()
        return Searchable.without(data, {line for first, last in ranges for line in range(first, last + 1)})

    def searchable_skipped(self, path: str, unsaved: str | None) -> Searchable | str | None:
        """A file of `SEARCHABLE_SKIPS`, the reason why it cannot be searched after all, or None if it is gone."""
        if not self._allowed.holds(path):
            return None
        source = read_any_kind(self.snapshot.root, path) if unsaved is None else admit_any_kind(path, unsaved)
        if not isinstance(source, Source):
            return source.reason if isinstance(source, Refusal) else None
        if (reason := content_refusal(path, source.text, 0)) and reason not in SEARCHABLE_SKIPS:
            return reason
        if (withheld := _withheld_lines_of(path, source)) is None:
            return CREDENTIALS
        return Searchable.without(source.text.encode(), withheld)

    def count_withheld(self, scope: Scope) -> int:
        """How many lines `searchable` withholds of all the indexed files in a scope."""
        count = 0
        for view in self.snapshot.views:
            chunks = view.segment.chunks
            withheld = chunks[chunks["secret"] & view.files_in(scope)[view.segment.chunk_files]]
            count += int((withheld["end_line"] - withheld["start_line"] + 1).sum())
        return count

    def hits(self, hits: list[ScoredChunk]) -> list[Finding[Hit]]:
        return [found for hit in hits if (found := self.hit(hit))]

    def symbols(self, symbols: list[Symbol]) -> list[Finding[Hit]]:
        return [found for symbol in symbols if (found := self.symbol(symbol))]

    def hit(self, hit: ScoredChunk) -> Finding[Hit] | None:
        """A chunk, with the signature of the definition that it belongs to."""
        segment, place = hit.segment, hit.place
        if (text := self.text(place)) is None:
            return None
        start_line, end_line, start, end, _, _, _, _, form, is_secret, _ = segment.chunks[hit.chunk].item()
        number = segment.definition_of(hit.chunk)
        symbol = None if number is None else Symbol(segment, number)
        cell, above = cells.locate(text, start) if cells.is_notebook(place.path) else (None, 0)
        result = Hit(
            path=place.path,
            start_line=start_line - above,
            end_line=end_line - above,
            language=cells.language_at(text, start) if cell else place.language,
            symbol=symbol.name[:_LONGEST_NAME] if symbol else None,
            kind=symbol.kind if symbol else "code",
            score=float(f"{hit.score:.3g}"),
            source="buffer" if segment in self.snapshot.buffers else "disk",
            cell=cell or None,
            explain=hit.parts,
            excluded_reason="secret" if is_secret else None,
        )
        shown = "" if is_secret else text[start:end]
        finding = Finding(result, shown, result.start_line, result.start_line, hit.score * hit.confidence, above)
        if symbol and shown and form != Form.LOOSE_CODE:
            finding.name_line = int(segment.definitions["name_line"][symbol.row]) - above
            result.signature = None if symbol.kind in ("heading", "component") else _signature(symbol, text)
        return finding

    def symbol(self, symbol: Symbol, whole: bool = False) -> Finding[Hit] | None:
        """A definition. Its text is what its first chunk holds or, if `whole`, all that comes before any secret."""
        segment, file = place = symbol.place
        start_line, end_line, name_line, name_column, _, _, chunk, _ = segment.definitions[symbol.row].item()
        if (finding := self.hit(ScoredChunk(segment, int(segment.chunk_starts[file]) + chunk, symbol.score))) is None:
            return None
        result = finding.result
        result.start_line, result.end_line, result.name_line = (
            line - finding.lines_above for line in (start_line, end_line, name_line)
        )
        result.symbol, result.kind, result.name_column = symbol.name[:_LONGEST_NAME], symbol.kind, name_column
        result.signature, finding.name_line = None, name_line - finding.lines_above
        chunks, last = place.chunks, result.end_line
        if whole and finding.text and not result.cell:
            withheld = chunks["start_line"][chunks["secret"] & (chunks["end_line"] >= start_line)].tolist()
            if (above_secrets := min([last, *(line - 1 for line in withheld)])) >= name_line:
                finding.text, finding.first_line, last = self.text(place) or "", 1, above_secrets
        _keep_lines(finding, result.start_line, last)
        return finding

    def signature(self, symbol: Symbol) -> str | None:
        return _signature(symbol, text) if (text := self.text(symbol.place)) else None

    def line(self, place: IndexedFile, line: int, above: int = 0, below: int = 0) -> Finding[Hit] | None:
        """One line, shown with as many of its neighbours as are asked for and lie in its chunk."""
        segment, chunk = place.segment, place.segment.chunk_at(place.file, line)
        if chunk is None or (finding := self.hit(ScoredChunk(segment, chunk, 1))) is None:
            return None
        result = finding.result
        if not finding.first_line <= line <= finding.first_line + finding.text.count("\n"):
            finding.text = ""
        result.start_line = result.end_line = finding.name_line = line
        result.signature = result.score = None
        _keep_lines(finding, line - above, line + below)
        finding.text = finding.text.rstrip("\n") if above or below else finding.text[:_LONGEST_LINE]
        return finding


@cached(LRUCache(_REMEMBERED_FILES), key=lambda path, source: (path, source.content_hash), lock=threading.Lock())
def _withheld_lines_of(path: str, source: Source) -> frozenset[int] | None:
    """None stands for all. Finding them takes far longer than a search, and the index has none for a skipped file."""
    return None if holds_credentials(path, source.text) else frozenset(secret_lines(source.text))


def _keep_lines(finding: Finding[Hit], first: int, last: int) -> None:
    first = max(first, finding.first_line)
    lines = finding.text.split("\n")[first - finding.first_line : max(0, last - finding.first_line + 1)]
    finding.text, finding.first_line = "\n".join(lines), first


def _signature(symbol: Symbol, text: str) -> str | None:
    """The lines from a definition's name to the end of its parameters."""
    definition = symbol.segment.definitions[symbol.row]
    chunk = symbol.place.chunks[definition["chunk"]]
    if chunk["secret"]:
        return None
    above = int(definition["name_line"] - chunk["start_line"])
    end, signature = above + _MOST_SIGNATURE_LINES, ""
    for line in text[chunk["start"] : chunk["end"]].split("\n", end)[above:end]:
        signature += " " + line
        if signature.count("(") <= signature.count(")"):
            break
    return " ".join(signature[: 5 * _LONGEST_SIGNATURE].split()).rstrip(" {:")[:_LONGEST_SIGNATURE] or None
