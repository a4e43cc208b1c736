"""The call graph as a client that is confined to a part of the workspace may see it."""

from collections.abc import Callable

from dowse.index.snapshot import Snapshot
from dowse.query.graph.calls import CallGraph, CallSite
from dowse.query.graph.files import Definition, FactsOf, File
from dowse.sources.scope import EVERYTHING, Scope


class VisibleGraph(CallGraph):
    """Calls are resolved against the whole workspace, or one that leads outside would be taken for a namesake's."""

    def __init__(self, snapshot: Snapshot, facts_of: FactsOf, check: Callable[[], None], allowed: Scope) -> None:
        super().__init__(snapshot, facts_of, check)
        self._allowed = allowed

    def callers(self, target: Definition) -> list[CallSite]:
        return self._visible(super().callers(target))

    def references(self, target: Definition) -> list[CallSite]:
        return self._visible(super().references(target))

    def uses_in(self, file: File, line: int) -> list[CallSite]:
        return self._visible(super().uses_in(file, line))

    def occurrences(self, file: File, name: str) -> list[CallSite]:
        return self._visible(super().occurrences(file, name))

    def calls_in(self, file: File, first_line: int, last_line: int) -> list[CallSite]:
        return self._visible(super().calls_in(file, first_line, last_line))

    def _visible(self, sites: list[CallSite]) -> list[CallSite]:
        if self._allowed == EVERYTHING:
            return sites
        return [self._with_visible_targets(site) for site in sites if self._allowed.holds(site.file.path)]

    def _with_visible_targets(self, site: CallSite) -> CallSite:
        targets = tuple(target for target in site.targets if self._allowed.holds(target.file.path))
        if targets or not site.targets:
            return site._replace(targets=targets)
        reasons = ("it leads outside the allowed roots",)
        return site._replace(targets=(), resolution="unresolved", confidence=0, reasons=reasons)
