"""Reads the occurrences of names that are not calls. A language's query in `queries/occurrences/` captures them:

    @use        a name that is read; most languages end with `(identifier) @use`
    @use.read   a name that is read, though a later pattern takes it for a type
    @use.write  a name that is assigned to
    @use.type   a name in a written type
    @use.base   a type that is inherited from or implemented
    @use.case   the label of a case, which may be a member of its @receiver
    @imports    a node in which every use is an import
    @not.use    a name that is no use, though a pattern above takes it

A use may have a @receiver or a @link, as a call may, or a @receiver.type: the type whose member a key or a keyword
names. The way and the receiver of one name may come from different patterns, and of each the first in the file wins.
Calls, the names of definitions and of bindings, and local variables are left out with no help from the query.
"""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from tree_sitter import Node

from dowse.extract.facts import WHOLE_FILE, Facts, Use, Way
from dowse.extract.marks import Mark
from dowse.extract.nodes import Captures, Nodes
from dowse.extract.records import MEMBER_KINDS, NAME_BYTES

_WAYS = {
    "use": Way.READ,
    "use.read": Way.READ,
    "use.write": Way.WRITE,
    "use.type": Way.TYPE,
    "use.base": Way.BASE,
    "use.case": Way.CASE,
}


def read_uses(nodes: Nodes, matches: list[Captures], facts: Facts, definitions: Iterable[Mark]) -> dict[str, list[Use]]:
    """The uses by name, each list in source order. `facts` has the file's calls and bindings."""
    found: dict[int, Node] = {}
    ways: dict[int, Way] = {}
    receivers: dict[int, Captures] = {}
    refused, imports = set[int](), list[int]()
    for captures in matches:
        for role, captured in captures.items():
            if (way := _WAYS.get(role)) is not None:
                found[byte := captured[0].start_byte] = captured[0]
                if role != "use":
                    ways.setdefault(byte, way)
                if "receiver" in captures or "receiver.type" in captures or "link" in captures:
                    receivers.setdefault(byte, captures)
            elif role == "not.use":
                refused.add(captured[0].start_byte)
            elif role == "imports":
                imports += captured[0].byte_range
    imports.sort()
    marks = [mark for mark in definitions if mark.role != "scope"]
    declared = {(mark.name_line - 1, mark.name_column) for mark in marks if not mark.is_assigned}
    # A local name that a function, a class or an import is given is no mere variable.
    defined = {mark.name.rpartition(".")[2] for mark in marks if mark.role not in MEMBER_KINDS} | facts.imports.keys()
    taken = {call.at for calls in facts.calls.values() for call in calls}
    bound = {each.at for table in (facts.bindings, facts.fields) for bindings in table.values() for each in bindings}

    local = _Locals(facts)
    uses: dict[str, list[Use]] = {}
    for byte, node in sorted(found.items()):
        name, at, way = nodes.text(node, NAME_BYTES), nodes.start(node), ways.get(byte, Way.READ)
        if (at in taken and way != Way.BASE) or byte in refused or node.start_point in declared or not name:
            continue
        if bisect_right(imports, byte) % 2:
            uses.setdefault(name, []).append(Use(at, Way.IMPORT))
        elif byte in receivers:
            uses.setdefault(name, []).append(Use(at, way, nodes.receiver(receivers[byte])))
        elif (at not in bound or way in (Way.WRITE, Way.TYPE)) and (
            name in defined or not local.has(f"<{name}>" if way == Way.TYPE else name, at)
        ):
            uses.setdefault(name, []).append(Use(at, way))
    return uses


class _Locals:
    """Where each name is a local one, arranged so that a look-up does not cost as much as the name has bindings."""

    def __init__(self, facts: Facts) -> None:
        self._bindings = facts.bindings
        self._spans: dict[str, tuple[list[int], list[int]]] = {}

    def has(self, name: str, at: int) -> bool:
        if name not in self._spans:
            local = [each for each in self._bindings.get(name, ()) if each.scope != WHOLE_FILE]
            seen = ((max(each.scope[0], each.seen_from), each.scope[1]) for each in local)
            spans = sorted([*seen, *((each.at, each.at + 1) for each in local)])
            self._spans[name] = [start for start, _ in spans], [0, *accumulate((end for _, end in spans), max)]
        starts, ends = self._spans[name]
        return at < ends[bisect_right(starts, at)]
