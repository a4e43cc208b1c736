"""From hits to the results of a reply. Text is read here, at the last moment, and checked against its hash."""

from dataclasses import dataclass

from dowse.api import limits
from dowse.api.arguments import Json
from dowse.core import cells
from dowse.index.segment import Form, IndexedFile
from dowse.index.snapshot import Snapshot
from dowse.query.search.ranking import Hit
from dowse.query.search.snippets import excerpt, share_budget
from dowse.query.search.symbols import Symbol

_LONGEST_NAME = 300
_LONGEST_SIGNATURE = 200
_MOST_SIGNATURE_LINES = 8
# What a result takes of a reply's text besides its path, name and snippet, and what the reply takes besides results.
_RESULT_OVERHEAD = 60
_REPLY_OVERHEAD = 450


@dataclass
class Finding:
    """A result, and all the text that it could show."""

    result: Json
    # Orders the findings of several workspaces, whose scores are each relative to their own.
    strength: float
    text: str = ""
    first_line: int = 0
    name_line: int = 0
    # The index counts a notebook's lines through all its cells; a result counts them within one.
    lines_above: int = 0


class Reader:
    """Reads each file once, and remembers those that are no longer as they were indexed."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._texts: dict[IndexedFile, str | None] = {}

    def text(self, place: IndexedFile) -> str | None:
        if place not in self._texts:
            self._texts[place] = self.snapshot.text(place)
        return self._texts[place]

    def stale_paths(self) -> list[str]:
        return [place.path for place, text in self._texts.items() if text is None]

    def hits(self, hits: list[Hit]) -> list[Finding]:
        return [found for hit in hits if (found := self.hit(hit))]

    def symbols(self, symbols: list[Symbol]) -> list[Finding]:
        return [found for symbol in symbols if (found := self.symbol(symbol))]

    def hit(self, hit: Hit) -> Finding | None:
        segment, place = hit.segment, hit.place
        if (text := self.text(place)) is None:
            return None
        start_line, end_line, start, end, _, _, _, _, form, is_secret, _ = segment.chunks[hit.chunk].item()
        number = segment.definition_of(hit.chunk)
        symbol = None if number is None else Symbol(segment, number)
        cell, above = cells.locate(text, start) if cells.is_notebook(place.path) else (0, 0)
        start_line, end_line = start_line - above, end_line - above
        result = {
            "path": place.path,
            "start_line": start_line,
            "end_line": end_line,
            "language": cells.language_at(text, start) if cell else place.language,
            "symbol": symbol and symbol.name[:_LONGEST_NAME],
            "kind": symbol.kind if symbol else "code",
            "score": float(f"{hit.score:.3g}"),
            "source": "buffer" if segment in self.snapshot.buffers else "disk",
        }
        if cell:
            result["cell"] = cell
        if hit.parts is not None:
            result["explain"] = hit.parts
        if is_secret:
            return Finding(result | {"excluded_reason": "secret"}, hit.score * hit.confidence, lines_above=above)
        finding = Finding(result, hit.score * hit.confidence, text[start:end], start_line, start_line, above)
        if symbol and form != Form.LOOSE_CODE:
            finding.name_line = int(segment.definitions["name_line"][symbol.row]) - above
            if symbol.kind != "heading" and (signature := _signature(symbol, text)):
                result["signature"] = signature
        return finding

    def symbol(self, symbol: Symbol) -> Finding | None:
        """The range is the definition's own; the text is as much of it as its first chunk holds."""
        segment, file = symbol.place
        start_line, end_line, name_line, name_column, _, _, chunk, _ = segment.definitions[symbol.row].item()
        if (finding := self.hit(Hit(segment, int(segment.chunk_starts[file]) + chunk, symbol.score))) is None:
            return None
        start_line, end_line, name_line = (line - finding.lines_above for line in (start_line, end_line, name_line))
        finding.result.pop("signature", None)
        finding.result |= {
            "start_line": start_line,
            "end_line": end_line,
            "symbol": symbol.name[:_LONGEST_NAME],
            "kind": symbol.kind,
            "name_line": name_line,
            "name_column": name_column,
        }
        if finding.text:
            first = max(start_line, finding.first_line)
            lines = finding.text.split("\n")[first - finding.first_line : end_line - finding.first_line + 1]
            finding.text, finding.first_line, finding.name_line = "\n".join(lines), first, name_line
        return finding


def _signature(symbol: Symbol, text: str) -> str | None:
    """The lines from a definition's name to the end of its parameters."""
    segment, file = symbol.place
    definition = segment.definitions[symbol.row]
    chunk = segment.chunks[segment.chunk_starts[file] + definition["chunk"]]
    if chunk["secret"]:
        return None
    above = int(definition["name_line"] - chunk["start_line"])
    signature = ""
    for line in text[chunk["start"] : chunk["end"]].split("\n", above + _MOST_SIGNATURE_LINES)[above:][
        :_MOST_SIGNATURE_LINES
    ]:
        signature += " " + line
        if signature.count("(") <= signature.count(")"):
            break
    return " ".join(signature[: 5 * _LONGEST_SIGNATURE].split()).rstrip(" {:")[:_LONGEST_SIGNATURE]


def show(findings: list[Finding], wanted: list[str], max_tokens: int | None) -> tuple[list[Json], list[str]]:
    """The results with their snippets, and notes on what was cut."""
    allowances = [min(len(finding.text), limits.SNIPPET_CHARACTERS) for finding in findings]
    notes = []
    if max_tokens is not None:
        labels = (finding.result.get(key) or "" for finding in findings for key in ("path", "symbol", "signature"))
        overhead = _REPLY_OVERHEAD + _RESULT_OVERHEAD * len(findings) + sum(map(len, labels))
        shared = share_budget(allowances, max(0, max_tokens * limits.CHARACTERS_PER_TOKEN - overhead))
        if shared != allowances:
            notes.append("Snippets were shortened or left out to fit maxTokens.")
        allowances = shared
    if not notes and any(len(finding.text) > limits.SNIPPET_CHARACTERS for finding in findings):
        notes.append(f"A snippet was cut to {limits.SNIPPET_CHARACTERS:,} characters.")
    for finding, allowance in zip(findings, allowances, strict=True):
        if allowance:
            anchor = min(max(finding.name_line - finding.first_line, 0), finding.text.count("\n"))
            text, skipped = excerpt(finding.text, wanted, allowance, anchor)
            finding.result["snippet"] = text
            if finding.first_line + skipped != finding.result["start_line"]:
                finding.result["snippet_line"] = finding.first_line + skipped
    return [finding.result for finding in findings], notes
