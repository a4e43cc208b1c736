"""Members that are added to a type from outside it, which is most often a library's."""

from typing import NamedTuple

from dowse.extract.expressions import LITERAL, types_of
from dowse.extract.facts import point
from dowse.query.graph.files import TYPE_KINDS, Definition, File
from dowse.query.graph.resolver import Resolver
from dowse.query.graph.values import OUTSIDE, Instance, Outside, Value
from dowse.query.graph.written_types import WrittenTypes

_LITERAL_TYPES = frozenset(("string", "str", "int", "i32", "long", "double", "f64", "char"))


class Extension(NamedTuple):
    member: Definition
    # The last name of the type that it extends, and that type; no values for a type parameter with no bounds.
    type_name: str
    values: list[Value]


class Extensions:
    """The extensions of one snapshot."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._named: dict[tuple[str, str], list[Extension]] = {}

    def fitting(self, file: File, name: str, receiver: str, at: int) -> tuple[list[Definition], bool]:
        """Those that a receiver with no such member of its own may have, and whether its type shows that it does."""
        if not file.dialect.extensions or not (named := self._extensions(name, file.dialect.family)):
            return [], False
        if not (lineage := self._lineage(self._resolver.chain(file, receiver, at))):
            return [], False
        # The nearest type's extension hides those of its bases.
        for value in lineage:
            if isinstance(value, Instance) and (own := [each.member for each in named if value in each.values]):
                return own, True
        is_foreign = any(isinstance(each, Outside) for each in lineage)
        foreign = [each for each in named if all(isinstance(it, Outside) and is_foreign for it in each.values)]
        written = _last_name(self._resolver.declared(file, receiver, at))
        same = [
            each.member
            for each in foreign
            if (each.type_name.lower() in _LITERAL_TYPES if receiver == LITERAL else written == each.type_name != "")
        ]
        return (same, True) if same else ([each.member for each in foreign], False)

    def _lineage(self, receivers: list[Value]) -> list[Value]:
        found: list[Value] = [
            Instance(each.file, each.name) if isinstance(each, Definition) else each
            for each in receivers
            if isinstance(each, Instance | Outside) or (isinstance(each, Definition) and each.kind in TYPE_KINDS)
        ]
        for each in found:
            if isinstance(each, Instance):
                found += [base for base in self._resolver.bases(each._replace(is_super=False)) if base not in found]
        return found

    def _extensions(self, name: str, family: str) -> list[Extension]:
        if (found := self._named.get((name, family))) is None:
            files = self._resolver.files
            files.load_facts([each.file for each in files.named(name, family)])
            found = [self._extension(each, *it) for each in files.named(name, family) for it in _extended(each)]
            self._named[name, family] = found
        return found

    def _extension(self, member: Definition, written: str, line: int) -> Extension:
        # The end of the line is within the scope of any type parameter that the line declares.
        bindings = member.file.facts.bindings.get(f"<{_last_name(written)}>", ())
        at = next(
            (each.at for each in bindings if each.scope[0] < point(line + 1, 0) and point(line, 0) < each.scope[1]), 0
        )
        values = WrittenTypes(self._resolver, member.file, at or point(line, 0)).values(types_of(written))
        return Extension(member, _last_name(written), values or ([] if at else OUTSIDE))


def _extended(member: Definition) -> list[tuple[str, int]]:
    """The types that a member is added to, each with its line. A trait's goes to those that its file gives it to."""
    facts = member.file.facts
    if written := facts.extensions.get(member.name_line):
        return [(written, member.name_line)]
    adopted = (each for each in facts.bases if each.owner and _last_name(each.type) == member.owner)
    return [
        (each.owner, each.line)
        for each in adopted
        if f"{_last_name(each.owner)}.{member.short}" not in member.file.by_name
    ]


def _last_name(written: str) -> str:
    return next((each.path[-1] for each in types_of(written) if each.path), "")
