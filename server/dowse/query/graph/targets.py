"""What one call or other use may reach, and how sure that is: by the resolver, or else by the name alone."""

import posixpath
from collections.abc import Hashable
from typing import NamedTuple

from dowse.api.results import Resolution
from dowse.core.words import split_words
from dowse.extract.expressions import MACRO, ROOT, types_of
from dowse.extract.facts import DEFAULT_EXPORT, Call, Use, Way, line_of, point
from dowse.extract.passages import stem_of
from dowse.extract.signatures import VARIABLE
from dowse.languages.records import Dialect
from dowse.query.graph.declarations import identity
from dowse.query.graph.extensions import Extensions, Fit
from dowse.query.graph.fields import as_fields, as_methods, may_be_method
from dowse.query.graph.files import FUNCTION_KINDS, TYPE_KINDS, Definition, File
from dowse.query.graph.namespaces import is_out_of_sight, is_top_level, is_unshared
from dowse.query.graph.overloads import by_types
from dowse.query.graph.resolver import NEW, Resolver
from dowse.query.graph.values import Instance, Module, Outside, Value, each_of
from dowse.query.graph.written_types import WrittenTypes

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

IS_LOCAL = "a local variable or parameter"
_LOCAL = ("written type", "assigned value")
# How the resolver found a name that the file neither defines nor imports.
_AT_LARGE = "same package"


class Verdict(NamedTuple):
    """What a call may reach, how sure that is, and why."""

    targets: list[Definition]
    resolution: Resolution
    confidence: float
    reason: str


def constructing_names(dialect: Dialect) -> tuple[str, ...]:
    """The keywords whose call constructs the enclosing type or its base, such as `cls()` and `super()`."""
    # The first name is the instance's, which is called to construct only where constructors have no name of their own.
    return *dialect.self_names[bool(dialect.constructors) :], *dialect.super_names


class Targets:
    """Judges the calls of one snapshot."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self.files = resolver, resolver.files
        self._guesses: dict[Hashable, Verdict] = {}
        self._extensions = Extensions(resolver)

    def judge(self, file: File, name: str, call: Call) -> Verdict:
        resolver = self.resolver
        if call.receiver == MACRO:
            return self._macro(file, name, call)
        if call.receiver:
            first, *steps = call.receiver.split()
            receivers = resolver.chain(file, call.receiver, call.at)
            values = each_of(receivers, lambda each: resolver.held(as_methods(resolver, each, name)))
            if not receivers and not file.dialect.locator:
                values = (
                    resolver.namespaces.qualified(file, f"{call.receiver} {name}") if _is_path(call.receiver) else []
                )
            if name == NEW and not values:
                values = [each for each in receivers if isinstance(each, Definition) and each.kind != "module"]
            how = "receiver's " + (
                "type, followed through members" if steps else resolver.name(file, first, call.at)[1]
            )
        else:
            values, how = resolver.name(file, name, call.at, is_called=True)
            if file.dialect.fields_apart and how == "enclosing type":
                owners = resolver.enclosing(file, file.around(line_of(call.at)))
                found = (as_methods(resolver, owner, name) for level in owners for owner in level)
                values = next(filter(None, found), values) if name in file.facts.fields else values
        # To call an instance is not to construct it, unless the name is a keyword for its type, or that type's own.
        types = [each.name.rpartition(".")[2] for each in values if isinstance(each, Instance)]
        is_type = not call.receiver and name in (*constructing_names(file.dialect), *types)
        if targets := list(dict.fromkeys(found for value in values for found in self.reached(value, is_type))):
            if call.types and len(targets) > 1:
                given = [
                    resolver.declared(file, it[1:], call.at) if it.startswith(VARIABLE) else it for it in call.types
                ]
                if chosen := by_types(targets, given):
                    targets, call = chosen, Call(call.at, call.receiver)
            return self._among(targets, call, how)
        if how not in _LOCAL and (verdict := self._extension(file, name, call)):
            return verdict
        if values and all(isinstance(value, Outside) for value in values):
            return Verdict([], "unresolved", 0, "belongs to the language or a library")
        if call.receiver and values and not any(isinstance(value, Definition) for value in values):
            return Verdict([], "unresolved", 0, "a field or variant, not a function")
        is_instance = file.dialect.locator and values and len(types) == len(values)
        if not call.receiver and (how in _LOCAL or (is_instance and not is_type)):
            return Verdict([], "unresolved", 0, IS_LOCAL)
        # A guess depends on little of the call, so many calls share one, however many namesakes it has to weigh.
        key = name, file.dialect, call.receiver, call.arguments
        if key not in self._guesses:
            self._guesses[key] = self._by_name(file, name, call)
        return self._guesses[key]

    def declared(
        self, file: File, name: str, receiver: str, at: int, is_called: bool = False
    ) -> tuple[list[Value], str]:
        """What an occurrence names, as opposed to what that holds, and how it was found."""
        resolver = self.resolver
        if not receiver:
            return resolver.declared_name(file, name, at, is_called)
        first, *steps = receiver.split()
        receivers = resolver.chain(file, receiver, at)
        values = each_of(receivers, lambda each: resolver.declared_member(each, name))
        if not receivers and not file.dialect.locator and _is_path(receiver):
            values = resolver.namespaces.qualified(file, f"{receiver} {name}")
        return values, "receiver's " + (
            "type, followed through members" if steps else resolver.name(file, first, at)[1]
        )

    def judge_use(self, file: File, name: str, use: Use) -> Verdict:
        """Judges an occurrence that is not a call."""
        if use.way == Way.CASE:
            member = self.judge_use(file, name, Use(use.at, Way.READ, use.receiver))
            bare = self.judge_use(file, name, Use(use.at))
            return member if member.confidence > bare.confidence else bare
        if use.way == Way.IMPORT:
            values, how = self.resolver.imported_as(file, name), "import"
            if not values and not file.dialect.locator and name not in file.facts.imports:
                values, how = self.resolver.namespaces.visible(file, name), _AT_LARGE
        elif use.way in (Way.TYPE, Way.BASE) and not use.receiver:
            values, how = self.resolver.type_named(file, name, use.at, use.way == Way.BASE), "written type"
        else:
            values, how = self.declared(file, name, use.receiver, use.at)
            if how in _LOCAL:
                return Verdict([], "unresolved", 0, IS_LOCAL)
            values = as_fields(self.resolver, file, name, use, values)
        if not use.receiver:
            # A module that is used as a whole is its default export.
            values = each_of(
                values,
                lambda it: (
                    self.resolver.exported(it.file, DEFAULT_EXPORT) or [it]
                    if isinstance(it, Module) and it.file
                    else [it]
                ),
            )
        if targets := [
            each for each in values if isinstance(each, Definition) and (not use.receiver or each.short == name)
        ]:
            if use.way == Way.IMPORT and file.dialect.closed_namespaces and len(targets) < len(values):
                return Verdict(targets, "ambiguous", 0.5, "the file also imports a library's namesake")
            prototype = file.facts.signatures.get(line_of(use.at), {}).get(name) if use.way == Way.IMPORT else None
            return self._among(targets, Call(use.at, arguments=len(prototype.parameters) if prototype else -1), how)
        if (
            use.receiver
            and not file.dialect.fields_apart
            and (verdict := self._extension(file, name, Call(use.at, use.receiver)))
        ):
            return verdict
        if values:
            return Verdict([], "unresolved", 0, "belongs to the language or a library")
        # A way is a number, which would equal a call's count of arguments.
        key = name, file.dialect, use.receiver, use.way.name
        if key not in self._guesses:
            self._guesses[key] = self._use_by_name(file, name, use)
        return self._guesses[key]

    def _extension(self, file: File, name: str, call: Call) -> Verdict | None:
        members, fit = self._extensions.fitting(file, name, call.receiver, call.at)
        if not members:
            return None
        verdict = self._among(members, call, "an extension of the receiver's type")
        # A library's type may have a member of its own by a common name, which would come first.
        if fit == Fit.OWN or (fit == Fit.WRITTEN and not _is_common(name)):
            return verdict
        if verdict.resolution == "ambiguous" or fit == Fit.DOUBTFUL or _is_common(name):
            return Verdict(verdict.targets, "ambiguous", min(0.4, verdict.confidence), "it may be an extension")
        return Verdict(verdict.targets, "likely", 0.75, "the only extension with this name")

    def _use_by_name(self, file: File, name: str, use: Use) -> Verdict:
        named = [each for each in self.files.named(name, file.dialect.family) if each.kind != "heading"]
        if use.way in (Way.TYPE, Way.BASE):
            named = [each for each in named if each.kind in TYPE_KINDS]
        elif not use.receiver and not (file.dialect.implicit_self and not file.dialect.locator):
            named = [each for each in named if is_top_level(each) or _in_module(each)]
        if not may_be_method(file, use):
            named = [each for each in named if each.kind != "method"]
        if not use.receiver and use.way != Way.IMPORT:
            named = [each for each in named if not is_out_of_sight(each, file)]
        elif use.receiver and file.dialect.headers and not file.dialect.implicit_self:
            named = [each for each in named if each.kind == "field"]
        if not (named := self.resolver.declarations.settled(named)):
            return Verdict([], "unresolved", 0, "no definition in the workspace has this name")
        plausible = [each for each in named if each.owner] if use.receiver and file.dialect.locator else named
        # A plain word, unlike a name of several, is as likely to be a library's or a local one.
        is_common = len(split_words(name)) < 2 and (bool(use.receiver) or name.islower())
        if not file.dialect.locator:
            # A member that is out of its type's reach, or comes after a type that is not here, may be a library's.
            is_common |= _is_type_like(use.receiver) if use.receiver else not all(map(is_top_level, named))
            is_common |= file.dialect.implicit_self and all(map(is_unshared, named))
        if alike := _named_after(use.receiver, plausible, is_common):
            return Verdict(alike, "likely", 0.7, "the receiver is named after its type or module")
        if _is_one(plausible) and not is_common:
            return Verdict(plausible, "likely", 0.75, "the only definition with this name")
        reason = "the receiver's type is unknown" if use.receiver else "nothing in scope has this name"
        return Verdict(named, "ambiguous", max(0.01, round(min(0.4, 1 / (len(named) + 1)), 2)), reason)

    def _macro(self, file: File, name: str, call: Call) -> Verdict:
        """Judges a macro's call. Macros reach other files without an import, so the nearest in the tree is taken."""
        macros = [each for each in self.files.named(name, file.dialect.family) if each.kind == "macro"]
        if not macros:
            return Verdict([], "unresolved", 0, "belongs to the language or a library")
        shared = {each: len(posixpath.commonpath((file.path, each.file.path))) for each in macros}
        most = max(shared.values())
        nearest = [each for each in macros if shared[each] == most]
        if nearest[0].file is file:
            return self._among(
                [it for it in nearest if it.name_line <= line_of(call.at)][-1:] or nearest, call, "same file"
            )
        if len(nearest) > 1:
            return self._among(nearest, call, "the nearest macros")
        return Verdict(nearest, "likely", 0.8, "the nearest macro with this name")

    def reached(self, value: Value, is_type: bool = False) -> list[Definition]:
        """The definitions that a call of this value runs. To call a type is to call its constructors too."""
        if isinstance(value, Module) and value.file:
            return [
                it
                for each in self.resolver.top_level(value.file, DEFAULT_EXPORT)
                if isinstance(each, Definition)
                for it in self.reached(each, is_type)
            ]
        if isinstance(value, Definition) and value.kind not in TYPE_KINDS:
            return [value]
        if not isinstance(value, Definition) and not (isinstance(value, Instance) and is_type):
            return []
        instance = value if isinstance(value, Instance) else Instance(value.file, value.name)
        if instance.is_super and not value.file.dialect.constructors:
            bases = self.resolver.bases(instance._replace(is_super=False))
            return [found for base in bases for found in self.reached(base, is_type)]
        names = (*value.file.dialect.constructors, value.name.rpartition(".")[2])
        members = (found for name in names for found in self.resolver.member(instance, name))
        constructors = [each for each in members if isinstance(each, Definition) and each.kind in FUNCTION_KINDS]
        return [*constructors, value] if isinstance(value, Definition) else constructors

    def _among(self, targets: list[Definition], call: Call, how: str) -> Verdict:
        # Only a declaration may show which arguments have defaults, so it is weighed before it gives way.
        targets = self.resolver.declarations.settled(_fitting(self._with_inherited(targets, call), call))
        functions = [each for each in targets if each.kind not in TYPE_KINDS] or targets
        if not _is_one(functions):
            is_overloaded = len({each.name for each in functions}) == 1 and functions[0].file.dialect.overloads
            if is_overloaded or (len(functions) > 1 and not any(each.kind in TYPE_KINDS for each in targets)):
                doubt = "several overloads fit" if is_overloaded else "it may have several types"
                return Verdict(targets, "ambiguous", round(min(0.5, 1 / len(functions)), 2), f"{how}; {doubt}")
        is_inferred = how.endswith(("assigned value", "members"))
        if how == _AT_LARGE and functions[0].kind not in TYPE_KINDS:
            is_inferred = not (functions[0].file.dialect.locator or functions[0].file.dialect.closed_namespaces)
        return Verdict(targets, "likely", 0.9, how) if is_inferred else Verdict(targets, "exact", 1.0, how)

    def _with_inherited(self, targets: list[Definition], call: Call) -> list[Definition]:
        """The targets, with a base type's overloads if none of them takes as many arguments as the call gives."""
        if call.arguments < 0 or any(_takes(each) in (call.arguments, -1, None) for each in targets):
            return targets
        inherited = [each for each in self.overridden(targets[0]) if isinstance(each, Definition)]
        return targets + sorted(inherited, key=lambda each: (each.file.path, each.row))

    def _by_name(self, file: File, name: str, call: Call) -> Verdict:
        """Guesses by the name, where nothing is known of the receiver or the language's imports are not followed."""
        named = [
            each for each in self.files.named(name, file.dialect.family) if each.kind in FUNCTION_KINDS | TYPE_KINDS
        ]
        if not call.receiver:
            may_be_inherited = file.dialect.implicit_self and not file.dialect.locator
            named = [each for each in named if not is_out_of_sight(each, file)]
            named = [each for each in named if each.kind != "method"] or named * may_be_inherited
        # A constructor that is named after its type comes with that type.
        types = {each.name for each in named if each.kind in TYPE_KINDS}
        named = [each for each in named if each.owner not in types]
        if not (named := self.resolver.declarations.settled(_fitting(named, call))):
            return Verdict([], "unresolved", 0, "no definition in the workspace has this name")
        if file.dialect.locator and call.receiver:
            plausible = [each for each in named if each.owner and each.kind in FUNCTION_KINDS and not _in_module(each)]
        else:
            plausible = named
        is_common = bool(call.receiver) and (name in _COMMON_METHODS or name.startswith("__"))
        if not file.dialect.locator:
            is_common |= _may_be_a_librarys(name, call, plausible)
        if alike := _named_after(call.receiver, plausible, is_common):
            return Verdict(
                self._with_constructors(alike), "likely", 0.7, "the receiver is named after its type or module"
            )
        if _is_one(plausible) and not is_common:
            return Verdict(self._with_constructors(plausible), "likely", 0.75, "the only definition with this name")
        reason = "the receiver's type is unknown" if call.receiver else "several definitions have this name"
        if len(named) == 1 and not call.receiver:
            reason = "its only namesake is a member of another type"
        return Verdict(named, "ambiguous", max(0.01, round(min(0.4, 1 / (len(named) + is_common)), 2)), reason)

    def _with_constructors(self, targets: list[Definition]) -> list[Definition]:
        return self.resolver.declarations.settled(found for target in targets for found in self.reached(target))

    def overridden(self, method: Definition) -> set[Value]:
        """The members of base types that a method takes the place of."""
        found: set[Value] = set()
        is_member = bool(method.owner) and method.kind in method.file.dialect.overriding
        pending = each_of(self.resolver.own_type(method.file, [method]) if is_member else [], self.resolver.bases)
        if written := method.file.facts.anonymous.get(method.name_line):
            pending = WrittenTypes(self.resolver, method.file, point(method.name_line, 0)).values(types_of(written))
        for instance in pending:
            if isinstance(instance, Instance):
                found.update(self.resolver.declared_member(instance, method.short))
                pending += [base for base in self.resolver.bases(instance) if base not in pending]
        inherited = self.resolver.declarations.settled(each for each in found if isinstance(each, Definition))
        return {each for each in inherited if each.name != method.name or each.file is not method.file}


def _may_be_a_librarys(name: str, call: Call, namesakes: list[Definition]) -> bool:
    """Whether a call looks like a library's: of a member out of its type's reach, or on a type not defined here."""
    if not call.receiver:
        return not all(map(is_top_level, namesakes))
    return _is_common(name) or len(split_words(name)) < 2 or all(map(_is_type_like, call.receiver.split()))


def _is_common(method: str) -> bool:
    return method[:1].lower() + method[1:] in _COMMON_METHODS


def _is_type_like(receiver: str) -> bool:
    return receiver[0].isupper() or receiver == ROOT


def _is_path(receiver: str) -> bool:
    return receiver == ROOT or receiver.replace(" ", "").isidentifier()


def _named_after(receiver: str, definitions: list[Definition], is_common: bool) -> list[Definition]:
    """The one definition whose type or module the receiver's last name is like, if there is just one."""
    said = "".join(split_words(receiver.replace("()", "").replace("[]", "").split()[-1])) if receiver else ""
    holders = {each: _holder(each) for each in definitions} if len(said) > 2 else {}
    alike = [each for each, it in holders.items() if len(it) > 2 and (it.endswith(said) or said.endswith(it))]
    return alike if _is_one(alike) and (not is_common or holders[alike[0]] == said) else []


def _holder(definition: Definition) -> str:
    return "".join(split_words(definition.owner.rpartition(".")[2] or stem_of(definition.file.path))) or "?"


def _in_module(definition: Definition) -> bool:
    return any(each.kind == "module" for each in definition.file.by_name.get(definition.owner, ()))


def _is_one(definitions: list[Definition]) -> bool:
    """Whether these are one function, as several signatures are where a language has no overloads."""
    return len(set(map(identity, definitions))) == 1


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
