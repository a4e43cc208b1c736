"""Call sites, each with what it may reach and how sure that is."""

import posixpath
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from dowse.core.words import split_words
from dowse.extract.expressions import MACRO
from dowse.extract.facts import Call, column_of, line_of
from dowse.extract.passages import stem_of
from dowse.extract.signatures import VARIABLE
from dowse.index.snapshot import Snapshot
from dowse.query.graph.files import FUNCTION_KINDS, TYPE_KINDS, Definition, FactsOf, File, Files
from dowse.query.graph.overloads import by_types
from dowse.query.graph.resolver import Resolver
from dowse.query.graph.values import Instance, Module, Outside, Value

Resolution = Literal["exact", "likely", "ambiguous", "unresolved"]

_MOST_ALIASES = 8
_MOST_HEIRS = 20
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh")
# Methods of the standard libraries' strings, collections and streams: a namesake in the workspace proves little.
_COMMON_METHODS = frozenset(
    "add all any append apply assign at bind call cancel catch clear clone close collect concat contains copy count "
    "debug decode delete done emit encode end entries equals error exec exists extend fill filter find first flush "
    "fmt forEach format from get group has hash hashCode includes index indexOf info insert into isEmpty is_empty "
    "items iter join keys last len length log lower map match name new next now off on once open parse pop push put "
    "read readline reduce reject release remove replace reset resolve result run search seek send set shift size "
    "slice some sort split start strip tell test then toString to_string trim update upper value values wait warn "
    "write as_mut as_ref as_str is_err is_none is_ok is_some try_from try_into unwrap Close Error Get Len Lock Read "
    "Set String Write".split()
)


class CallSite(NamedTuple):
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


class _Verdict(NamedTuple):
    targets: list[Definition]
    resolution: Resolution
    confidence: float
    reason: str


class CallGraph:
    """Answers from one snapshot. `check` is called often, and raises to stop the work."""

    def __init__(self, snapshot: Snapshot, facts_of: FactsOf, check: Callable[[], None] = lambda: None) -> None:
        self.files = Files(snapshot, facts_of)
        self.resolver = Resolver(self.files)
        self._check = check
        self._sites: dict[tuple[File, Call], CallSite] = {}

    def callees(self, definition: Definition) -> list[CallSite]:
        return self.calls_in(definition.file, definition.start_line, definition.end_line)

    def calls_in(self, file: File, first_line: int, last_line: int) -> list[CallSite]:
        calls = [(call.at, name, call) for name, calls in file.facts.calls.items() for call in calls]
        inside = sorted(
            (entry for entry in calls if first_line <= line_of(entry[0]) <= last_line), key=lambda it: it[0]
        )
        return [self.resolve(file, name, call) for _, name, call in inside]

    def callers(self, target: Definition) -> list[CallSite]:
        """The surest first."""
        sites, overridden = [], self._overridden(target)
        for site in self.calls_named(self._spellings(target), target.file.dialect.family):
            if target in site.targets:
                sites.append(site)
            elif site.is_confident and any(self._may_dispatch(each, target, overridden) for each in site.targets):
                reasons = (*site.reasons, "may dispatch here from a base type or interface")
                sites.append(
                    site._replace(
                        targets=(target, *site.targets), resolution="ambiguous", confidence=0.45, reasons=reasons
                    )
                )
        return sorted(sites, key=lambda site: (-site.confidence, site.file.path, site.line, site.column))

    def calls_named(self, names: list[str], family: str) -> Iterator[CallSite]:
        """Every call of one of these names, or of an alias that an import gives it."""
        names, seen = list(names), set()
        for name in names:
            files = [file for file in self.files.with_term("file_words", name) if file.dialect.family == family]
            self.files.load_facts(files)
            for file in files:
                self._check()
                aliases = [
                    local
                    for local, imports in file.facts.imports.items()
                    if any(_brings(each.module, each.name, name) for each in imports)
                ]
                names += [alias for alias in aliases if alias not in (*names, "default", "*")][
                    : _MOST_ALIASES - len(names)
                ]
                for local in {name, *aliases}:
                    if (file, local) not in seen:
                        seen.add((file, local))
                        yield from (self.resolve(file, local, call) for call in file.facts.calls.get(local, ()))

    def _spellings(self, target: Definition) -> list[str]:
        dialect, names = target.file.dialect, [target.short]
        if target.short == target.owner.rpartition(".")[2]:
            names += [*dialect.self_names[:1], *dialect.super_names]
        elif target.short in dialect.constructors:
            names += [*self._with_heirs(target), *dialect.super_names, "new", *dialect.self_names[1:]]
        if any(
            each.name == names[-1] or each.name == target.short for each in target.file.facts.imports.get("default", ())
        ):
            names.append(stem_of(target.file.path))
        return names

    def _with_heirs(self, constructor: Definition) -> list[str]:
        """The name of its type, and of those that may inherit it."""
        names = [constructor.owner.rpartition(".")[2]]
        for name in islice(names, _MOST_HEIRS):
            files = [
                file for file in self.files.with_term("file_words", name) if file.dialect is constructor.file.dialect
            ]
            self.files.load_facts(files)
            for file in files:
                bases = (base for base in file.facts.bases if name in base.type)
                heirs = {heir.short for base in bases for heir in file.around(base.line)[:1]}
                names += sorted(heirs.difference(names))
        return names

    def _overridden(self, method: Definition) -> set[Value]:
        found: set[Value] = set()
        pending: list[Value] = list(self.resolver.own_type(method.file, [method])) if method.kind == "method" else []
        for instance in pending:
            if isinstance(instance, Instance):
                found.update(self.resolver.member(instance, method.short))
                pending += [base for base in self.resolver.bases(instance) if base not in pending]
        return found - set(method.file.by_name[method.name])

    @staticmethod
    def _may_dispatch(reached: Definition, target: Definition, overridden: set[Value]) -> bool:
        if target.kind != "method" or target.short in target.file.dialect.constructors:
            return False
        owners = reached.file.by_name.get(reached.owner, [])
        return reached in overridden or (
            target.file.dialect.structural and any(it.kind == "interface" for it in owners)
        )

    def resolve(self, file: File, name: str, call: Call) -> CallSite:
        if (site := self._sites.get((file, call))) is None:
            targets, resolution, confidence, reason = self._judge(file, name, call)
            site = CallSite(
                file, line_of(call.at), column_of(call.at), name, tuple(targets), resolution, confidence, (reason,)
            )
            self._sites[file, call] = site
        return site

    def _judge(self, file: File, name: str, call: Call) -> _Verdict:
        resolver = self.resolver
        if call.receiver == MACRO:
            return self._macro(file, name, call)
        if call.receiver:
            first, *steps = call.receiver.split()
            receivers = resolver.chain(file, call.receiver, call.at)
            values = list(dict.fromkeys(found for each in receivers for found in resolver.member(each, name)))
            if name == "new" and not values:  # Ruby's way to construct.
                values = [each for each in receivers if isinstance(each, Definition)]
            how = "receiver's " + (
                "type, followed through members" if steps else resolver.name(file, first, call.at)[1]
            )
        else:
            values, how = resolver.name(file, name, call.at, is_called=True)
        if targets := list(
            dict.fromkeys(found for value in values for found in self._reached(value, not call.receiver))
        ):
            if call.types and len(targets) > 1:
                given = [
                    resolver.declared(file, it[1:], call.at) if it.startswith(VARIABLE) else it for it in call.types
                ]
                if chosen := by_types(targets, given):
                    targets, call = chosen, Call(call.at, call.receiver)
            return self._among(targets, call, how)
        if values and all(isinstance(value, Outside) for value in values):
            return _Verdict([], "unresolved", 0, "belongs to the language or a library")
        if call.receiver and values and not any(isinstance(value, Definition) for value in values):
            return _Verdict([], "unresolved", 0, "a field or variant, not a function")
        if not call.receiver and how in ("written type", "assigned value"):
            return _Verdict([], "unresolved", 0, "a local variable or parameter")
        return self._by_name(file, name, call)

    def _macro(self, file: File, name: str, call: Call) -> _Verdict:
        """Macros reach other files without an import, so the nearest in the tree is taken."""
        macros = [each for each in self.files.named(name, file.dialect.family) if each.kind == "macro"]
        if not macros:
            return _Verdict([], "unresolved", 0, "belongs to the language or a library")
        shared = {each: len(posixpath.commonpath((file.path, each.file.path))) for each in macros}
        nearest = [each for each in macros if shared[each] == max(shared.values())]
        if nearest[0].file is file:
            return self._among(
                [it for it in nearest if it.name_line <= line_of(call.at)][-1:] or nearest, call, "same file"
            )
        if len(nearest) > 1:
            return self._among(nearest, call, "the nearest macros")
        return _Verdict(nearest, "likely", 0.8, "the nearest macro with this name")

    def _reached(self, value: Value, is_bare: bool) -> list[Definition]:
        """To call a type is to call its constructor too."""
        if isinstance(value, Module) and value.file:
            return [
                it
                for each in self.resolver.top_level(value.file, "default")
                if isinstance(each, Definition)
                for it in self._reached(each, is_bare)
            ]
        if isinstance(value, Definition) and value.kind not in TYPE_KINDS:
            return [value]
        if not isinstance(value, Definition) and not (isinstance(value, Instance) and is_bare):
            return []
        instance = value if isinstance(value, Instance) else Instance(value.file, value.name)
        if instance.is_super and not value.file.dialect.constructors:
            bases = self.resolver.bases(instance._replace(is_super=False))
            return [found for base in bases for found in self._reached(base, is_bare)]
        names = (*value.file.dialect.constructors, value.name.rpartition(".")[2])
        members = (found for name in names for found in self.resolver.member(instance, name))
        constructors = [each for each in members if isinstance(each, Definition) and each.kind in FUNCTION_KINDS]
        return [*constructors, value] if isinstance(value, Definition) else constructors

    def _among(self, targets: list[Definition], call: Call, how: str) -> _Verdict:
        targets = _fitting(self._with_inherited(targets, call), call)
        functions = [each for each in targets if each.kind not in TYPE_KINDS] or targets
        if not _is_one(functions):
            is_overloaded = len({each.name for each in functions}) == 1 and functions[0].file.dialect.overloads
            if is_overloaded or (len(functions) > 1 and not any(each.kind in TYPE_KINDS for each in targets)):
                doubt = "several overloads fit" if is_overloaded else "it may have several types"
                return _Verdict(targets, "ambiguous", round(min(0.5, 1 / len(functions)), 2), f"{how}; {doubt}")
        is_inferred = how.endswith(("assigned value", "members"))
        return _Verdict(targets, "likely", 0.9, how) if is_inferred else _Verdict(targets, "exact", 1.0, how)

    def _with_inherited(self, targets: list[Definition], call: Call) -> list[Definition]:
        """A base type's overloads too, if none of these takes as many arguments as the call gives."""
        if call.arguments < 0 or any(_takes(each) in (call.arguments, -1, None) for each in targets):
            return targets
        inherited = [each for each in self._overridden(targets[0]) if isinstance(each, Definition)]
        return targets + sorted(inherited, key=lambda each: (each.file.path, each.row))

    def _by_name(self, file: File, name: str, call: Call) -> _Verdict:
        """Nothing is known of the receiver, or the language's imports are not followed."""
        named = [
            each for each in self.files.named(name, file.dialect.family) if each.kind in FUNCTION_KINDS | TYPE_KINDS
        ]
        if not call.receiver:
            may_be_inherited = file.dialect.implicit_self and not file.dialect.locator
            named = [each for each in named if each.kind != "method"] or named * may_be_inherited
        # A constructor that is named after its type comes with that type.
        types = {each.name for each in named if each.kind in TYPE_KINDS}
        named = [each for each in named if each.owner not in types]
        if not (named := _fitting(named, call)):
            return _Verdict([], "unresolved", 0, "no definition in the workspace has this name")
        if file.dialect.locator and call.receiver:
            plausible = [each for each in named if each.owner and each.kind in FUNCTION_KINDS and not _in_module(each)]
        else:
            plausible = named
        is_common = bool(call.receiver) and (name in _COMMON_METHODS or name.startswith("__"))
        if not file.dialect.locator:
            is_common |= _may_be_a_librarys(name, call, plausible)
        said = (
            "".join(split_words(call.receiver.replace("()", "").replace("[]", "").split()[-1])) if call.receiver else ""
        )
        if len(said) > 2:
            alike = [each for each in plausible if _holder(each).endswith(said) or said.endswith(_holder(each))]
            alike = [each for each in alike if len(_holder(each)) > 2]
            if _is_one(alike) and (not is_common or _holder(alike[0]) == said):
                return _Verdict(
                    self._with_constructors(alike), "likely", 0.7, "the receiver is named after its type or module"
                )
        if _is_one(plausible) and not is_common:
            return _Verdict(self._with_constructors(plausible), "likely", 0.75, "the only definition with this name")
        reason = "the receiver's type is unknown" if call.receiver else "several definitions have this name"
        if len(named) == 1 and not call.receiver:
            reason = "its only namesake is a member of another type"
        return _Verdict(named, "ambiguous", max(0.01, round(min(0.4, 1 / (len(named) + is_common)), 2)), reason)

    def _with_constructors(self, targets: list[Definition]) -> list[Definition]:
        return [found for target in targets for found in self._reached(target, is_bare=False)]


def _brings(module: str, imported: str, name: str) -> bool:
    """Whether an import brings in that name, or the default export of a file so named."""
    if imported in ("", "default"):
        return name in (module.rpartition(".")[2], module.rpartition("/")[2].partition(".")[0])
    return imported == name


def _may_be_a_librarys(name: str, call: Call, namesakes: list[Definition]) -> bool:
    """Where imports are not followed: a member out of its type's reach, or a call on a type that is not defined."""
    if not call.receiver:
        return any(each.owner and each.kind in FUNCTION_KINDS for each in namesakes)
    return name[:1].lower() + name[1:] in _COMMON_METHODS or all(step[0].isupper() for step in call.receiver.split())


def _holder(definition: Definition) -> str:
    return "".join(split_words(definition.owner.rpartition(".")[2] or stem_of(definition.file.path))) or "?"


def _in_module(definition: Definition) -> bool:
    return any(each.kind == "module" for each in definition.file.by_name.get(definition.owner, ()))


def _is_one(definitions: list[Definition]) -> bool:
    """A method's declaration in a header and its definition elsewhere are one."""
    if len(definitions) == 2 and all(each.file.dialect.has_headers and each.owner for each in definitions):
        first, second = definitions
        if first.name == second.name and first.file.path.endswith(_HEADERS) != second.file.path.endswith(_HEADERS):
            return True
    return len({(each.file, each.name, each.file.dialect.overloads and each.row) for each in definitions}) == 1


def _takes(definition: Definition) -> int | None:
    function = definition.file.facts.functions.get(definition.name_line)
    return function.parameters if function else None


def _fitting(definitions: list[Definition], call: Call) -> list[Definition]:
    """Of overloads, those that take as many arguments as the call gives."""
    if call.arguments < 0 or not 1 < len(definitions) <= 50:
        return definitions
    for wanted in (call.arguments, -1):
        if any(_takes(each) == wanted for each in definitions):
            return [each for each in definitions if _takes(each) in (wanted, None)]
    return definitions
