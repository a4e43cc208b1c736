"""What a change reaches: its callers, their callers, and the tests among them."""

import heapq
import re
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from dowse.index.roles import Role
from dowse.query.graph.calls import CallGraph, CallSite, Resolution
from dowse.query.graph.changes import Change, Comparison
from dowse.query.graph.files import FUNCTION_KINDS, Definition, File
from dowse.query.graph.results import brief, line_finding
from dowse.query.search.results import Finding, Reader
from dowse.sources.scope import Scope

# Of callers, and again of tests.
_MOST_SURE = 100
_MOST_DOUBTFUL = 20
# Work is counted in files searched rather than in time, so that one question always gets one answer.
_MOST_FILES_FIRST = 6_000
_MOST_FILES_ONWARD = 500
# A call through an interface is followed; a mere namesake is not.
_WORTH_FOLLOWING = 0.45

_TEST_NAME = re.compile(r"^test_\w+$|(^|\.)tests\.|(^|\.)(Test[A-Z_]\w*|\w+(Tests?|TestCase))\.test\w*$")
_RUST_TEST = re.compile(r"#\[(\w+::)*(test|rstest|test_case|cfg\(test\))")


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

    def __init__(self, graph: CallGraph, reader: Reader, allowed: Scope, depth: int) -> None:
        self._graph, self._reader, self._allowed, self._depth = graph, reader, allowed, depth
        self._found: dict[Definition | tuple[File, int], Reach] = {}
        self._pending: list[tuple[bool, int, int, Definition, Reach | None]] = []
        self._changed: set[Definition] = set()
        self._order, self._files_left = count(), [_MOST_FILES_FIRST, _MOST_FILES_ONWARD]
        self.is_cut = False

    def walk(self, changed: Iterable[Definition], comparison: Comparison | None = None) -> list[Reach]:
        starts = [each for definition in changed for each in _with_enclosing(definition)]
        self._changed = set(starts)
        followed: set[Definition | None] = set()
        if comparison:
            for gone in comparison.gone:
                followed.add(self._present(gone))
                if self._affords(gone, is_onward=False):
                    for site, is_left_behind in comparison.remaining_calls(gone):
                        self._meet(site, gone, None, is_left_behind)
        for start in starts:
            heapq.heappush(self._pending, (False, 0, next(self._order), start, None))
        while self._pending:
            *_, definition, reach = heapq.heappop(self._pending)
            if definition in followed:
                continue
            followed.add(definition)
            if self._affords(definition, is_onward=reach is not None):
                for site in self._graph.callers(definition):
                    self._meet(site, definition, reach)
        return self._chosen()

    def _present(self, gone: Definition) -> Definition | None:
        """Its self in the present files, while the edit is not yet applied."""
        file = self._graph.files.at(gone.file.path)
        return self._graph.files.definition(gone.symbol) if file and file.place == gone.file.place else None

    def _affords(self, definition: Definition, is_onward: bool) -> bool:
        if definition.kind == "heading":
            return False
        files, family = self._graph.files.with_term("file_words", definition.short), definition.file.dialect.family
        cost = sum(file.dialect.family == family for file in files)
        if cost > self._files_left[is_onward]:
            self.is_cut = True
            return False
        self._files_left[is_onward] -= cost
        return True

    def _meet(self, site: CallSite, via: Definition, earlier: Reach | None, is_left_behind: bool = False) -> None:
        if not self._allowed.holds(site.file.path):
            return
        around = site.file.around(site.line)
        holder, is_test = around[0] if around else None, self._is_test(site.file, around)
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

    def _is_test(self, file: File, around: list[Definition]) -> bool:
        segment, number = file.place
        if segment.files["role"][number] == Role.TEST or any(_TEST_NAME.search(each.name) for each in around):
            return True
        marked = [each for each in around if each.start_line < each.name_line] if file.path.endswith(".rs") else []
        lines = (self._reader.text(file.place) or "").split("\n") if marked else []
        return any(_RUST_TEST.search(line) for each in marked for line in lines[each.start_line - 1 : each.name_line])

    def _chosen(self) -> list[Reach]:
        chosen: list[Reach] = []
        ranked = sorted(self._found.values(), key=lambda it: (*_rank(it), it.site.file.path, it.site.line))
        for is_test in (False, True):
            for is_doubtful, most in ((False, _MOST_SURE), (True, _MOST_DOUBTFUL)):
                group = [each for each in ranked if (each.is_test, each.is_doubtful) == (is_test, is_doubtful)]
                self.is_cut |= len(group) > most
                chosen += group[:most]
        return chosen


def _rank(reach: Reach) -> tuple[bool, bool, int, float]:
    return reach.is_doubtful, not reach.is_left_behind, reach.depth, -reach.confidence


def reach_finding(reader: Reader, reach: Reach) -> Finding | None:
    """The calling definition, shown by the line of its call."""
    site = reach.site
    if (finding := line_finding(reader, site.file, site.line)) is None:
        return None
    finding.result.pop("symbol_line", None)
    finding.result |= (brief(reach.holder) if reach.holder else {}) | {
        "relation": "test" if reach.is_test else "caller",
        "depth": reach.depth,
        "via": reach.via.name,
        "call_line": site.line,
        "resolution": reach.resolution,
        "confidence": reach.confidence,
    }
    if reach.is_left_behind:
        finding.result["left_behind"] = True
    return finding


def change_finding(reader: Reader, change: Change) -> Finding | None:
    """Shown by the line of its name. What the present text lacks has no snippet, and the lines of the other side."""
    file, definition, (first, last) = change.file, change.definition, change.lines
    if reader.snapshot.find(file.path) != file.place:
        present = reader.snapshot.find(file.path)
        source = "buffer" if present and present.segment in reader.snapshot.buffers else "disk"
        finding = Finding({"path": file.path, "language": file.place.language, "source": source}, 1)
    elif found := line_finding(reader, file, definition.name_line if definition else first):
        finding = found
        finding.result.pop("symbol_line", None)
    else:
        return None
    loose = {"symbol": None, "kind": "code", "start_line": first, "end_line": last}
    finding.result |= (brief(definition) if definition else loose) | {"relation": "changed", "change": change.change}
    return finding
