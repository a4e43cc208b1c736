"""What a change reaches: its callers, their callers, and the tests among them."""

import heapq
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from dowse.api.results import Resolution
from dowse.core.text import counted
from dowse.query.graph.calls import CallGraph, CallSite
from dowse.query.graph.changes import Comparison
from dowse.query.graph.files import FUNCTION_KINDS, Definition, File
from dowse.query.reader import Reader

# Of callers, and again of tests.
_MOST_SURE = 100
_MOST_DOUBTFUL = 20
# Direct callers are always looked for. Further work is counted in files rather than in time, so that one question
# always gets one answer.
_MOST_FILES_ONWARD = 500
# A call through an interface is followed; a mere namesake is not.
_WORTH_FOLLOWING = 0.45


class Reach(NamedTuple):
    """A call that leads to the change. Its doubt is that of the weakest call on the way."""

    site: CallSite
    holder: Definition | None
    via: Definition
    depth: int
    is_test: bool
    resolution: Resolution
    confidence: float
    is_left_behind: bool = False

    @property
    def is_doubtful(self) -> bool:
        return self.resolution == "ambiguous"


def _with_enclosing(definition: Definition) -> list[Definition]:
    """A nested function is mostly passed on rather than called, so it counts as part of those around it."""
    around = definition.file.around(definition.name_line)
    outer = [each for each in around if each.kind in FUNCTION_KINDS and definition.name.startswith(f"{each.name}.")]
    return [definition, *outer]


class Impact:
    """A bounded walk up the call graph: sure calls before doubtful ones, and near before far."""

    def __init__(self, graph: CallGraph, reader: Reader, depth: int) -> None:
        self._graph, self._reader, self._depth = graph, reader, depth
        self._found: dict[Definition | tuple[File, int], Reach] = {}
        self._pending: list[tuple[bool, int, int, Definition, Reach | None]] = []
        self._changed: set[Definition] = set()
        self._order, self._files_left = count(), _MOST_FILES_ONWARD
        # What the results lack, in sentences.
        self.gaps: list[str] = []
        self._unfollowed = 0

    def walk(self, changed: Iterable[Definition], comparison: Comparison | None = None) -> list[Reach]:
        starts = [each for definition in changed for each in _with_enclosing(definition)]
        self._changed = set(starts)
        followed: set[Definition | None] = set()
        if comparison:
            for gone in comparison.gone:
                followed.add(self._present(gone))
                if gone.kind != "heading":
                    for site, is_left_behind in comparison.remaining_calls(gone):
                        self._meet(site, gone, None, is_left_behind)
        for start in starts:
            heapq.heappush(self._pending, (False, 0, next(self._order), start, None))
        while self._pending:
            *_, definition, reach = heapq.heappop(self._pending)
            if definition in followed:
                continue
            followed.add(definition)
            if definition.kind != "heading" and (reach is None or self._affords(definition)):
                for site in self._graph.callers(definition):
                    self._meet(site, definition, reach)
        return self._chosen()

    def _present(self, gone: Definition) -> Definition | None:
        """Its self in the present files, while the edit is not yet applied."""
        file = self._graph.files.at(gone.file.path)
        return self._graph.files.definition(gone.symbol) if file and file.place == gone.file.place else None

    def _affords(
        self,
        definition: Definition,
    ) -> bool:
        files, family = self._graph.files.with_term("file_words", definition.short), definition.file.dialect.family
        cost = sum(file.dialect.family == family for file in files)
        if cost > self._files_left:
            self._unfollowed += 1
            return False
        self._files_left -= cost
        return True

    def _meet(self, site: CallSite, via: Definition, earlier: Reach | None, is_left_behind: bool = False) -> None:
        self._graph.files.check()
        around = site.file.around(site.line)
        is_test = site.file.is_test(around, lambda: self._reader.text_to_compare(site.file.place) or "")
        holder = around[0] if around else None
        if holder and is_test:
            holder = _with_enclosing(holder)[-1]
        if holder is via or (holder in self._changed and not (is_test or is_left_behind)):
            return
        weakest = earlier if earlier and earlier.confidence < site.confidence else site
        depth = earlier.depth + 1 if earlier else 1
        reach = Reach(site, holder, via, depth, is_test, weakest.resolution, weakest.confidence, is_left_behind)
        key = holder or (site.file, site.line)
        if (known := self._found.get(key)) and _rank(known) <= _rank(reach):
            return
        self._found[key] = reach
        is_end = not holder or (is_test and holder.short.lower().startswith("test"))
        if holder and not is_end and depth < self._depth and reach.confidence >= _WORTH_FOLLOWING:
            for each in _with_enclosing(holder):
                heapq.heappush(self._pending, (reach.is_doubtful, depth, next(self._order), each, reach))

    def _chosen(self) -> list[Reach]:
        chosen: list[Reach] = []
        ranked = sorted(self._found.values(), key=lambda it: (*_rank(it), it.site.file.path, it.site.line))
        for is_test in (False, True):
            for is_doubtful, most in ((False, _MOST_SURE), (True, _MOST_DOUBTFUL)):
                group = [each for each in ranked if (each.is_test, each.is_doubtful) == (is_test, is_doubtful)]
                chosen += group[:most]
        if len(chosen) < len(ranked):
            tests = sum(each.is_test for each in ranked)
            found = f"{counted(len(ranked) - tests, 'caller')} and {counted(tests, 'test')}"
            self.gaps.append(f"The list is cut: it has the nearest {len(chosen):,} of {found}.")
        if self._unfollowed:
            self.gaps.append(
                f"All direct callers were looked for, but not the callers of {self._unfollowed:,} of those found, "
                "since the change reaches far: ask about them for more."
            )
        return chosen


def _rank(reach: Reach) -> tuple[bool, bool, int, float]:
    return reach.is_doubtful, not reach.is_left_behind, reach.depth, -reach.confidence
