"""What a variable holds or a function returns, where the text of the expression is not enough to tell.

JavaScript and Python gather functions in literals and wrap them in calls. Both are seen through here.
"""

import re

from tree_sitter import Node

from dowse.extract.expressions import CALL, DEFINED, LITERAL, MODULE, RECORD, UNKNOWN, chain_of
from dowse.extract.facts import DEFAULT_EXPORT, EVERY_NAME, Binding, Facts
from dowse.extract.nodes import Nodes
from dowse.extract.records import NAME_BYTES

# Calls whose result is used as their first argument would be.
_WRAPPERS = re.compile(
    r"memo|forwardRef|observer|styled|connect|inject|with[A-Z]\w*|useCallback|useEffectEvent|useMemoizedFn|"
    r"(?:use)?(?:[dD]ebounce|[tT]hrottle)\w*|memoize\w*|once|cache|promisify|curry|partial|partialmethod|staticmethod|"
    r"lru_cache|freeze|seal|reactive|shallowReactive|readonly|markRaw|toRefs|storeToRefs|defineComponent|extend"
)
# A default export is taken for what it wraps, unless the call is named as one that makes something else of it.
_MAKERS = re.compile(r"create|make|build|configure|combine|init|setup|use|get|load|parse|model|mount")
_FUNCTIONS = ("arrow_function", "function_expression")
_SEQUENCES = ("array", "tuple", "expression_list")
_SAME = ("parenthesized_expression", "satisfies_expression", "non_null_expression", "await_expression")
_DEEPEST = 6
_MOST_ENTRIES = 300
_LONGEST_SEQUENCE = 8
_NOWHERE = (0, 0)


class Held:
    """Reduces one file's expressions to chains, and adds the entries of the literals among them to its facts."""

    def __init__(self, nodes: Nodes, facts: Facts) -> None:
        self._nodes, self._facts = nodes, facts

    def chain(self, node: Node, depth: int = 0, is_exported: bool = False) -> str:
        kind = node.type
        if depth > _DEEPEST:
            return UNKNOWN
        if kind in _SAME or (kind == "as_expression" and self._nodes.text(node.children[-1]) == "const"):
            return next((self.chain(each, depth + 1, is_exported) for each in _parts(node)), UNKNOWN)
        if kind == "object" and node.named_child_count:
            return self._object(node, depth + 1)
        if kind in ("function_expression", "class") and (name := node.child_by_field_name("name")):
            return f"{DEFINED}{self._nodes.start(name)}:{self._nodes.text(name, NAME_BYTES)}"
        if kind in ("call_expression", "call") and (found := self._call(node, depth + 1, is_exported)):
            return found
        return UNKNOWN if kind in _FUNCTIONS else chain_of(self._nodes.text(node))

    def returned(self, node: Node) -> str:
        """As `chain`, but a short sequence is several results, which are told apart by their places."""
        inner = _parts(node)[0] if node.type == "as_expression" else node
        if inner.type not in _SEQUENCES or not 1 < inner.named_child_count <= _LONGEST_SEQUENCE:
            return self.chain(node)
        holder = self._holder(inner)
        for place, each in enumerate(_parts(inner)):
            self.enter(holder, f"[{place}]", each, self.chain(each, 1))
        return holder

    def enter(self, holder: str, key: str, node: Node, value: str) -> None:
        """Notes that the literal or the name `holder` has a member."""
        if value != UNKNOWN:
            self._facts.entries.setdefault(holder, {})[key] = Binding(self._nodes.start(node), _NOWHERE, "", value)

    def _holder(self, node: Node) -> str:
        return f"{RECORD}{self._nodes.start(node)}"

    def _object(self, node: Node, depth: int) -> str:
        holder = self._holder(node)
        for place, each in enumerate(_parts(node)[:_MOST_ENTRIES]):
            key = each.child_by_field_name("key") or each.child_by_field_name("name") or each
            value = each.child_by_field_name("value") or each
            name = self._nodes.text(key, NAME_BYTES).strip("\"'")
            if each.type == "spread_element":
                self._spread(holder, place, each.children[-1], depth)
            elif name.replace("$", "_").isidentifier():
                # A function that is written in place is a definition at its key.
                is_defined = value.type in (*_FUNCTIONS, "method_definition")
                chain = "" if is_defined else self.chain(value, depth)
                # Data is left out, since an object that is passed on may be of any type.
                self.enter(holder, name, key, UNKNOWN if chain == LITERAL else chain)
        return holder if holder in self._facts.entries else UNKNOWN

    def _spread(self, holder: str, place: int, node: Node, depth: int) -> None:
        self.enter(holder, f"{EVERY_NAME}{place}", node, self.chain(node, depth))

    def _call(self, node: Node, depth: int, is_exported: bool) -> str | None:
        callee, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        if callee is None or listed is None or not (arguments := _parts(listed)):
            return None
        # In `connect(state)(View)`, the first call names the wrapper.
        is_curried = callee.type == node.type
        callee = (callee.child_by_field_name("function") or callee) if is_curried else callee
        member, receiver = callee.child_by_field_name("property"), callee.child_by_field_name("object")
        name = self._nodes.text(member or callee.child_by_field_name("attribute") or callee, NAME_BYTES)
        first = arguments[0]
        body = first.child_by_field_name("body") if first.type == "arrow_function" else None
        if receiver and name == "bind":
            return self.chain(receiver, depth)
        if receiver and name == "assign" and self._nodes.text(receiver) == "Object":
            self.enter(holder := self._holder(node), CALL, first, self.chain(first, depth))
            for place, each in enumerate(arguments[1:]):
                self._spread(holder, place, each, depth)
            return holder
        if body and name == "useMemo":
            return self.chain(body, depth)
        if body and (loaded := self._loaded(body, depth)):
            return loaded
        if receiver and name == "extend" and self._nodes.text(receiver) != "Vue":
            return None
        is_wrapper = _WRAPPERS.fullmatch(name) and (is_curried or name not in ("connect", "inject"))
        if is_wrapper or (is_exported and first.type != "object" and not _MAKERS.match(name)):
            wrapped = self.chain(first, depth, is_exported)
            return UNKNOWN if wrapped == LITERAL else wrapped
        return None

    def _loaded(self, body: Node, depth: int) -> str | None:
        """What the body of a function such as `() => import("./chart")` loads, if it is one."""
        if not self._nodes.text(body, 7).startswith("import("):
            return None
        arguments = body.child_by_field_name("arguments")
        picked = _parts(arguments)[0].child_by_field_name("body") if arguments and _parts(arguments) else None
        chain = self.chain(picked or body, depth)
        if picked and picked.type == "member_expression":  # As in `.then((module) => module.Chart)`.
            return f"{self.chain(body, depth).split()[0]} {chain.partition(' ')[2]}"
        return f"{chain} {DEFAULT_EXPORT}" if chain.startswith((MODULE, RECORD)) else chain


def _parts(node: Node) -> list[Node]:
    return [each for each in node.named_children if not each.is_extra]
