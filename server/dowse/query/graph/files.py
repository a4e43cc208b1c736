"""A file as resolution sees it: its definitions from the index, and its facts from a second parse."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from dowse.core.words import split_words
from dowse.extract.facts import Facts
from dowse.extract.records import KINDS
from dowse.index import postings
from dowse.index.segment import IndexedFile
from dowse.index.snapshot import Snapshot
from dowse.index.terms import word_term
from dowse.languages.dialects import dialect_of
from dowse.query.search.symbols import Symbol, named
from dowse.sources.scope import EVERYTHING

FUNCTION_KINDS = frozenset(("function", "method", "macro"))
TYPE_KINDS = frozenset(("class", "struct", "interface", "trait", "enum", "type", "module"))

FactsOf = Callable[[list[IndexedFile]], list[Facts]]


class Definition:
    """One object for each, so that they compare by identity."""

    __slots__ = ("end_line", "file", "kind", "name", "name_line", "owner", "row", "short", "start_line")

    def __init__(self, file: "File", row: int, start_line: int, end_line: int, name_line: int, kind: int) -> None:
        self.file, self.row, self.kind = file, row, KINDS[kind]
        self.start_line, self.end_line, self.name_line = start_line, end_line, name_line
        self.name = file.place.segment.names[row]
        self.owner, _, self.short = self.name.rpartition(".")

    @property
    def symbol(self) -> Symbol:
        return Symbol(self.file.place.segment, self.row)


class File:
    def __init__(self, place: IndexedFile, facts_of: FactsOf) -> None:
        self.place, self.path = place, place.path
        self.dialect = dialect_of(place.language)
        self.folder = self.path.rpartition("/")[0]
        self._facts_of = facts_of

    @cached_property
    def facts(self) -> Facts:
        return self._facts_of([self.place])[0]

    @cached_property
    def definitions(self) -> list[Definition]:
        rows = self.place.segment.definition_range(self.place.file)
        table = self.place.segment.definitions[rows.start : rows.stop]
        columns = table[["start_line", "end_line", "name_line", "kind"]].tolist()
        return [Definition(self, row, *values) for row, values in zip(rows, columns, strict=True)]

    @cached_property
    def by_name(self) -> dict[str, list[Definition]]:
        """By qualified name."""
        found: dict[str, list[Definition]] = {}
        for definition in self.definitions:
            found.setdefault(definition.name, []).append(definition)
        return found

    def around(self, line: int) -> list[Definition]:
        """The definitions that hold a line, innermost first."""
        rows = self.place.segment.definition_range(self.place.file)
        table = self.place.segment.definitions[rows.start : rows.stop]
        holding = ((table["start_line"] <= line) & (table["end_line"] >= line)).nonzero()[0]
        return [self.definitions[row] for row in holding[::-1].tolist()]


class Files:
    """The files of one snapshot."""

    def __init__(self, snapshot: Snapshot, facts_of: FactsOf) -> None:
        self.snapshot, self._facts_of = snapshot, facts_of
        self._files: dict[IndexedFile, File] = {}
        self._named: dict[str, list[Symbol]] = {}

    def of(self, place: IndexedFile) -> File:
        if place not in self._files:
            self._files[place] = File(place, self._facts_of)
        return self._files[place]

    def at(self, path: str) -> File | None:
        place = self.snapshot.find(path)
        return self.of(place) if place else None

    def definition(self, symbol: Symbol) -> Definition:
        place = symbol.place
        return self.of(place).definitions[symbol.row - int(place.segment.definition_starts[place.file])]

    def named(self, name: str, family: str, wanted: Callable[[Symbol], bool] = lambda _: True) -> list[Definition]:
        """Every definition in a family of languages whose last part is just this name."""
        if name not in self._named:
            found = named(self.snapshot, EVERYTHING, name)
            self._named[name] = [symbol for symbol in found if symbol.name.rpartition(".")[2] == name]
        chosen = (symbol for symbol in self._named[name] if self.of(symbol.place).dialect.family == family)
        return [self.definition(symbol) for symbol in chosen if wanted(symbol)]

    def with_term(self, field: str, name: str) -> Iterator[File]:
        """The files that may hold a name in that field, and some that only hold a word with its stem."""
        bounds = postings.bounds(np.array([word_term("".join(split_words(name)))]))
        for view in self.snapshot.views:
            rows = postings.find(view.segment.fields[field], bounds).rows
            yield from (self.of(IndexedFile(view.segment, row)) for row in rows[view.live[rows]].tolist())

    def load_facts(self, files: list[File]) -> None:
        """In one go, so that those not yet parsed are parsed side by side."""
        lacking = [file for file in files if "facts" not in vars(file)]
        for file, facts in zip(lacking, self._facts_of([file.place for file in lacking]), strict=True):
            file.facts = facts
