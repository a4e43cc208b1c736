"""Which definitions an edit changes, and which calls a deleted one leaves behind."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from dowse.extract.facts import line_of
from dowse.extract.records import MEMBER_KINDS
from dowse.query.graph.calls import CallGraph, CallSite
from dowse.query.graph.files import FUNCTION_KINDS, Definition, File

# Less than this is a guess by name, which a deleted function's namesake would satisfy.
_RESOLVED = 0.9


class Edit(NamedTuple):
    """One file before and after. A file that is not there has no text."""

    old_path: str
    new_path: str
    old_text: str
    new_text: str
    # Whether the workspace holds the new side.
    is_applied: bool


class Change(NamedTuple):
    change: Literal["modified", "added", "deleted"]
    file: File
    # None for code outside any definition.
    definition: Definition | None
    lines: tuple[int, int]

    @classmethod
    def of(cls, definition: Definition, change: Literal["modified", "added", "deleted"] = "modified") -> "Change":
        return cls(change, definition.file, definition, (definition.start_line, definition.end_line))


def _own_lines(file: File | None, text: str) -> dict[Definition | None, dict[int, str]]:
    """The lines that are not blank, by number, under the innermost definition that holds each."""
    lines, definitions = text.split("\n"), file.definitions if file else []
    holders: list[Definition | None] = [None] * (len(lines) + 1)
    owned: dict[Definition | None, dict[int, str]] = {None: {}}
    for each in definitions:
        # The line on which a method first sets a field is still the method's.
        if (
            each.kind not in MEMBER_KINDS
            or not (holder := holders[each.start_line])
            or holder.kind not in FUNCTION_KINDS
        ):
            holders[each.start_line : each.end_line + 1] = [each] * (each.end_line - each.start_line + 1)
        # Several definitions may share a line.
        owned[each] = dict(enumerate(lines[each.name_line - 1 : each.name_line], each.name_line))
    for number, line in enumerate(lines, 1):
        if line.strip():
            owned[holders[number]][number] = line
    return owned


def in_range(file: File, text: str, first: int, last: int) -> list[Change]:
    found = []
    for definition, lines in _own_lines(file, text).items():
        if touched := [number for number in lines if first <= number <= last]:
            loose = Change("modified", file, None, (touched[0], touched[-1]))
            found.append(Change.of(definition) if definition else loose)
    return found or [Change.of(each) for each in file.around(first)[:1]]


def _pairs(old: dict[Definition, str], new: dict[Definition, str]) -> dict[Definition, Definition]:
    """Each old definition's new self. Of overloads, those with the same text, then the same first line, go first."""
    paired: dict[Definition, Definition] = {}
    for likeness in (str, lambda text: text.partition("\n")[0], lambda _: ""):
        taken = set(paired.values())
        waiting: dict[tuple[str, str], list[Definition]] = {}
        for each in reversed(new):
            if each not in taken:
                waiting.setdefault((each.name, likeness(new[each])), []).append(each)
        for each, text in old.items():
            if each not in paired and (alike := waiting.get((each.name, likeness(text)))):
                paired[each] = alike.pop()
    return paired


class Comparison:
    """The workspace before and after some edits. Each of its present files is in one of the two, or in both."""

    def __init__(self, edits: list[Edit], now: CallGraph, before: CallGraph, after: CallGraph) -> None:
        self._now, self._before, self._after = now, before, after
        self._edits = {edit.old_path: edit for edit in edits}
        # Old definitions that are no longer where their callers may look for them.
        self.gone: list[Definition] = []
        self.changes = [change for edit in edits for change in self._compare(edit)]

    def _compare(self, edit: Edit) -> Iterator[Change]:
        old_file = (self._before if edit.is_applied else self._now).files.at(edit.old_path)
        new_file = (self._now if edit.is_applied else self._after).files.at(edit.new_path)
        sides = _own_lines(old_file, edit.old_text), _own_lines(new_file, edit.new_text)
        old, new = ({each: "\n".join(lines.values()) for each, lines in side.items() if each} for side in sides)
        paired, is_moved = _pairs(old, new), edit.old_path != edit.new_path
        for each in old:
            if each not in paired:
                yield Change.of(each, "deleted")
            elif is_moved or old[each] != new[paired[each]]:
                yield Change.of(paired[each] if edit.is_applied else each)
            if is_moved or each not in paired:
                self.gone.append(self._before.files.definition(each.symbol))
        kept = set(paired.values())
        yield from (Change.of(each, "added") for each in new if each not in kept)
        yield from self._loose(edit, (old_file, sides[0][None]), (new_file, sides[1][None]))

    @staticmethod
    def _loose(edit: Edit, *sides: tuple[File | None, dict[int, str]]) -> Iterator[Change]:
        """The first change outside any definition, on the present side if it shows there."""
        (old_file, old), (new_file, new) = sides
        views = [(old_file, old, new), (new_file, new, old)]
        for file, lines, others in reversed(views) if edit.is_applied else views:
            extra = Counter(lines.values()) - Counter(others.values())
            if file and (differing := [number for number, line in lines.items() if line in extra]):
                first = last = differing[0]
                while lines.get(last + 1) in extra:
                    last += 1
                change = "deleted" if not edit.new_text else "modified" if edit.old_text else "added"
                yield Change(change, file, None, (first, last))  # type: ignore[arg-type]
                return

    def remaining_calls(self, gone: Definition) -> Iterator[tuple[CallSite, bool]]:
        """Its calls that outlive the edits, in the present files, and whether each is left with nothing to reach."""
        for site in self._before.callers(gone):
            edit = self._edits.get(site.file.path)
            if (file := self._after.files.at(edit.new_path if edit else site.file.path)) is None:
                continue
            for call in file.facts.calls.get(site.name, ()):
                if not edit and line_of(call.at) != site.line:
                    continue
                later = self._after.resolve(file, site.name, call)
                if edit and (later.caller and later.caller.name) != (site.caller and site.caller.name):
                    continue
                shown = later if edit and edit.is_applied else site
                if present := self._now.files.at(shown.file.path):
                    moved = site._replace(file=present, line=shown.line, column=shown.column)
                    yield moved, later.confidence < _RESOLVED
