"""What the heads of definitions say: the types that they take or extend, and from where they can be named.

The captures that `read_signatures` takes:

    @extension  a member that is added to a type from outside    @extended (that type)
    @anonymous  a method of a class that has no name             @extended (its base)
    @declared   a name that is defined elsewhere                 @signature (what holds its parameters)
    @defined    a name that may be declared elsewhere            @signature
    @namespace  the name of a namespace or package; @namespace.inner, if it lies in the one before
    @opened     a namespace whose names the file sees, or a file that it includes; @for.all, if its whole project does
    @private    a top-level name that other files cannot use, unless it is in a header
    @unshared   a type that they can then only point to
    @fixed      a method that a subtype's namesake hides, and does not override
    @scoped     an enum whose members are named only after it, in a language that also has the other sort
"""

import re

from tree_sitter import Node

from dowse.extract.facts import Facts, Signature
from dowse.extract.nodes import Captures, Nodes

# Before a name, in place of a type: the argument is that variable.
VARIABLE = "="

_NOISE = re.compile(r"@[\w.]+(?:\([^()]*\))?|\bfinal\b|\b(?:\w+\.)+(?=\w)")
_GENERICS = re.compile(r"<[^<>]*>")
_PARAMETER = re.compile(r"(.*?)\s*[\w$]+\s*((?:\[\s*\]\s*)*)", re.DOTALL)
_LITERALS = {
    "String": r'"(?:\\.|[^"\\])*"(?:\s*\+[^?=<>]*)?',
    "char": r"'(?:\\.\w*|[^'\\])'",
    "boolean": r"true|false",
    "int": r"-?\d[\d_]*",
    "long": r"-?\d[\d_]*[lL]",
    "double": r"-?\d+\.\d+",
    "Class": r"[\w.]+\.class",
}
_LITERAL = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _LITERALS.items()))
_CAST = re.compile(r"\(([\w.<>?\[\], ]+)\)\s*\w[\w.]*")


def plain_type(text: str) -> str:
    """A written type without its package, type arguments, annotations and spaces."""
    text, replaced = _NOISE.sub("", text), 1
    while replaced:
        text, replaced = _GENERICS.subn("", text)
    return "".join(text.split())


def parameter_type(text: str) -> str:
    match = _PARAMETER.fullmatch(text)
    return plain_type(match[1] + match[2]) if match else "Object"


def argument_type(text: str) -> str:
    """The type of an argument, or an empty string if its text does not show it."""
    if literal := _LITERAL.fullmatch(text):
        return literal.lastgroup or ""
    if cast := _CAST.fullmatch(text):
        return plain_type(cast[1])
    return VARIABLE + text if text.isidentifier() else ""


def read_signatures(nodes: Nodes, matches: list[Captures], facts: Facts) -> None:
    """Fills in a file's extensions, signatures and namespaces."""
    lines = {"private": facts.private, "unshared": facts.unshared, "fixed": facts.fixed, "scoped": facts.scoped}
    for captures in matches:
        if "extension" in captures:
            facts.extensions[captures["extension"][0].start_point[0] + 1] = nodes.optional(captures, "extended")
        elif "anonymous" in captures:
            facts.anonymous[captures["anonymous"][0].start_point[0] + 1] = nodes.optional(captures, "extended")
        elif name := captures.get("declared") or captures.get("defined"):
            items = captures["signature"][0].named_children if "signature" in captures else []
            types = (_shape(nodes, item) for item in items if "parameter" in item.type)
            signature = Signature("declared" in captures, tuple(each for each in types if each != "void"))
            short = nodes.text(name[0]).rpartition("::")[2].strip()
            facts.signatures.setdefault(name[0].end_point[0] + 1, {}).setdefault(short, signature)
        elif written := nodes.optional(captures, "namespace", "namespace.inner"):
            outer = facts.namespaces[-1:] if "namespace.inner" in captures else []
            if (space := ".".join([*outer, *re.findall(r"\w+", written)])) not in facts.namespaces:
                facts.namespaces.append(space)
        elif "opened" in captures:
            facts.opened.append(nodes.optional(captures, "opened").strip("\"'<>"))
            facts.opened_for_all += facts.opened[-1:] * ("for.all" in captures)
        elif marked := lines.keys() & captures:
            for role in marked:
                lines[role].add(captures[role][0].start_point[0] + 1)


def _shape(nodes: Nodes, parameter: Node) -> str:
    """A parameter's type without its namespace and qualifiers, which a declaration and a definition may spell apart."""
    written, declarator = parameter.child_by_field_name("type"), parameter.child_by_field_name("declarator")
    if written is None:  # A part of a selector.
        return nodes.text(parameter.prev_named_sibling or parameter)
    marks = re.findall(r"[*&]", nodes.text(declarator)) if declarator else []
    return re.sub(r"\w*::|\s", "", nodes.text(written)) + "".join(marks)
