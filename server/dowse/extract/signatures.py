"""The types of parameters and arguments, for languages that write a type before its name and overload by it."""

import re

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
