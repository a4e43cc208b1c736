"""The call graph: the calls that a definition makes, and those that reach it."""

from collections.abc import Callable
from typing import NamedTuple

from dowse.api.results import Resolution
from dowse.extract.facts import Call, column_of, line_of
from dowse.index.snapshot import Snapshot
from dowse.query.graph.aliases import Aliases
from dowse.query.graph.files import Definition, FactsOf, File, Files
from dowse.query.graph.resolver import Resolver
from dowse.query.graph.targets import Targets
from dowse.query.graph.values import Value

__all__ = ["CallGraph", "CallSite", "Resolution"]


class CallSite(NamedTuple):
    """A call, with what it may reach and how sure that is."""

    file: File
    line: int
    column: int
    name: str
    targets: tuple[Definition, ...]
    resolution: Resolution
    confidence: float
    reasons: tuple[str, ...]

    @property
    def caller(self) -> Definition | None:
        around = self.file.around(self.line)
        return around[0] if around else None

    @property
    def is_confident(self) -> bool:
        return self.resolution in ("exact", "likely")


class CallGraph:
    """The calls of one snapshot, resolved on demand. `check` is called often, and raises to stop the work."""

    def __init__(self, snapshot: Snapshot, facts_of: FactsOf, check: Callable[[], None] = lambda: None) -> None:
        self.files = Files(snapshot, facts_of, check)
        self.resolver = Resolver(self.files)
        self._targets = Targets(self.resolver)
        self._sites: dict[tuple[File, str, Call], CallSite] = {}

    def callees(self, definition: Definition) -> list[CallSite]:
        return self.calls_in(definition.file, definition.start_line, definition.end_line)

    def calls_in(self, file: File, first_line: int, last_line: int) -> list[CallSite]:
        inside = [
            (name, call)
            for name, calls in file.facts.calls.items()
            for call in calls
            if first_line <= line_of(call.at) <= last_line
        ]
        return [self.resolve(file, name, call) for name, call in sorted(inside, key=lambda entry: entry[1].at)]

    def callers(self, target: Definition) -> list[CallSite]:
        """The calls that may reach a definition, under any name, the surest first."""
        sites, overridden = [], self._targets.overridden(target)
        for file, names in Aliases(self._targets, target).find().items():
            for site in (self.resolve(file, name, call) for name in names for call in file.facts.calls.get(name, ())):
                if target in site.targets:
                    sites.append(site)
                elif site.is_confident and any(self._may_dispatch(each, target, overridden) for each in site.targets):
                    reasons = (*site.reasons, "may dispatch here from a base type or interface")
                    targets = (target, *site.targets)
                    sites.append(
                        site._replace(targets=targets, resolution="ambiguous", confidence=0.45, reasons=reasons)
                    )
        return sorted(sites, key=lambda site: (-site.confidence, site.file.path, site.line, site.column))

    @staticmethod
    def _may_dispatch(reached: Definition, target: Definition, overridden: set[Value]) -> bool:
        if target.kind != "method" or reached.short != target.short or target.short in target.file.dialect.constructors:
            return False
        owners = reached.file.by_name.get(reached.owner, [])
        return reached in overridden or (
            target.file.dialect.structural and any(it.kind == "interface" for it in owners)
        )

    def resolve(self, file: File, name: str, call: Call) -> CallSite:
        self.files.check()
        if (site := self._sites.get((file, name, call))) is None:
            targets, resolution, confidence, reason = self._targets.judge(file, name, call)
            site = CallSite(
                file, line_of(call.at), column_of(call.at), name, tuple(targets), resolution, confidence, (reason,)
            )
            self._sites[file, name, call] = site
        return site
