"""The keys of literals, patterns and tags, which name the members of a type that only their place tells.

In `const user: User = { name }`, `save({ name })`, `<Card name="a" />` and Go's `[]User{{Name: "a"}}`, the key is a use
with the chain of the whole literal as its receiver.
"""

from collections.abc import Iterator

from tree_sitter import Node

from dowse.extract.expressions import INDEX, UNKNOWN, argument_step, chain_of, typed_step
from dowse.extract.facts import Use, Way
from dowse.extract.nodes import Nodes
from dowse.extract.records import NAME_BYTES

_DEEPEST = 8
_MOST_ARGUMENTS = 12
_NAMES = "identifier property_identifier shorthand_property_identifier shorthand_property_identifier_pattern".split()
# Nodes whose parts are expected to be what they themselves are.
_SAME = ("parenthesized_expression", "ternary_expression", "binary_expression", "jsx_expression", "literal_element")
_DECLARATIONS = ("variable_declarator", "public_field_definition", "required_parameter", "optional_parameter")
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_TAGS = ("jsx_opening_element", "jsx_self_closing_element")
_ITERATING = ("map", "forEach", "filter", "find", "some", "every", "flatMap")


class Keys:
    """Reads the keys of one file."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes

    def of(self, holder: Node) -> Iterator[tuple[str, Use]]:
        chain, way = "", Way.READ if holder.type == "object_pattern" else Way.WRITE
        for part in holder.named_children:
            if key := _key_of(part):
                chain = chain or self._chain(holder, 0)
                receiver = UNKNOWN if chain.startswith(UNKNOWN) else chain
                yield self._nodes.text(key, NAME_BYTES), Use(self._nodes.start(key), way, receiver, is_key=True)

    def _chain(self, node: Node, depth: int) -> str:
        """The chain of what a node is expected to be, or of what a pattern takes apart."""
        if node.type in _TAGS:
            return f"{self._written(node, 'name')} {argument_step(0)}"
        if (parent := node.parent) is None or depth > _DEEPEST:
            return UNKNOWN
        kind, depth = parent.type, depth + 1
        if kind in _SAME:
            return self._chain(parent, depth)
        if kind in ("as_expression", "satisfies_expression"):
            written = parent.children[-1]
            return self._chain(parent, depth) if written.type == "const" else self._typed(written)
        if kind in ("pair", "pair_pattern", "jsx_attribute") and (key := _key_of(parent)) and parent.parent:
            return f"{self._chain(parent.parent, depth)} {self._nodes.text(key, NAME_BYTES)}"
        if kind in ("array", "literal_value"):
            return f"{self._chain(parent, depth)} {INDEX}"
        if kind == "keyed_element" and parent.parent:
            return f"{self._chain(parent.parent, depth)} {INDEX}" if parent.children[0] != node else UNKNOWN
        if kind == "composite_literal":
            return self._typed(parent.children[0])
        if kind in _DECLARATIONS:
            return self._declared(parent, node)
        if kind == "formal_parameters":
            return self._parameter(node)
        if kind == "arguments" and parent.parent:
            callee = self._written(parent.parent, "function", "constructor")
            return f"{callee} {argument_step(place)}" if (place := _place_of(node)) is not None else UNKNOWN
        if kind == "assignment_expression":
            return self._written(parent, "right" if node.type == "object_pattern" else "left")
        if kind == "for_in_statement" and node.type == "object_pattern":
            return f"{self._written(parent, 'right')} {INDEX}"
        return self._returned(parent) if kind in ("return_statement", "arrow_function") else UNKNOWN

    def _declared(self, declaration: Node, node: Node) -> str:
        if written := declaration.child_by_field_name("type"):
            return self._typed(written.children[-1])
        if declaration.type.endswith("parameter"):
            return self._parameter(declaration)
        return self._written(declaration, "value") if node.type == "object_pattern" else UNKNOWN

    def _parameter(self, parameter: Node) -> str:
        """What a parameter with no written type is given, by where its function stands."""
        function = parameter.parent and parameter.parent.parent
        if not function or not (holder := function.parent) or _place_of(parameter) != 0:
            return UNKNOWN
        if holder.type == "variable_declarator":
            return f"{self._written(holder, 'name')} {argument_step(0)}"
        if holder.type == "arguments" and holder.parent:
            receiver, _, method = self._written(holder.parent, "function").rpartition(" ")
            return f"{receiver} {INDEX}" if receiver and method in _ITERATING else UNKNOWN
        return UNKNOWN

    def _returned(self, start: Node) -> str:
        node: Node | None = start
        while node and node.type not in _FUNCTIONS:
            node = node.parent
        written = node.child_by_field_name("return_type") if node else None
        return self._typed(written.children[-1]) if written else UNKNOWN

    def _typed(self, written: Node) -> str:
        return typed_step(self._nodes.text(written))

    def _written(self, node: Node, *fields: str) -> str:
        found = next(filter(None, map(node.child_by_field_name, fields)), None)
        return chain_of(self._nodes.text(found)) if found else UNKNOWN


def _key_of(part: Node) -> Node | None:
    """The name that a member of a literal, a pattern or a tag starts with."""
    if part.type == "method_definition":
        part = part.child_by_field_name("name") or part
    elif part.type in ("pair", "pair_pattern", "object_assignment_pattern", "jsx_attribute"):
        part = part.children[0]
    elif part.type == "keyed_element":
        part = part.children[0].children[0]
    elif not part.type.startswith("shorthand"):
        return None
    return part if part.type in _NAMES else None


def _place_of(node: Node) -> int | None:
    """Its place in a list of arguments or parameters, if that is among the first."""
    place, earlier = 0, node.prev_named_sibling
    while earlier and place < _MOST_ARGUMENTS:
        place, earlier = place + (not earlier.is_extra), earlier.prev_named_sibling
    return None if earlier else place
