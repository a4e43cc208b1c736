"""Reducing an expression or a type, in any language, to the little that resolution can use.

An expression becomes a chain of steps: `await self.carts[0].total(x)` is `self carts [] total ()`. It is read from the
text, since the languages differ far less in how they spell a chain than in the trees that they make of it.
"""

import re
from typing import NamedTuple

CALL, INDEX = "()", "[]"
# First steps: a literal, whose type is the language's own, and anything that cannot be followed.
LITERAL, UNKNOWN = '"', "?"
# As a whole chain: the namespace that holds all others, which PHP spells this way.
ROOT = "\\"
# In place of a receiver: what is called is a macro.
MACRO = "!"
# First steps that start with these: a module that is loaded on the spot, by its name; and, each by its point in the
# file, a literal that has entries and a definition.
MODULE, RECORD, DEFINED = "<", "{", "="
# A last step: of a smart pointer, the pointer is meant and not what it holds.
ITSELF = "."
# A first step that starts with this is a value of the written type that follows.
TYPED = ":"
# A step that starts with this, and has a number, is what a function takes in that place.
ARGUMENT = "(:"

_LONGEST = 3_000
_DEEPEST = 8
_LONGEST_TYPED = 120
_PLAIN = re.compile(r"[^\W\d][\w$]*(?:\.[\w$]+)*")
_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\#\s[^\n]*|[a-zA-Z]{0,2}"(?:\\.|[^"\\])*"|[a-zA-Z]{0,2}'(?:\\.|[^'\\\n])*'|`[^`]*`"""
    r"|[@$\#]*[\w$]+|[?!&]\.|\??->|::|\|\||\?\?|=>|\S",
    re.DOTALL,
)
_LOADED = re.compile(r"""\(["'`]([\w@~#$./-]{1,200})["'`]\)""")
_TYPE_TOKEN = re.compile(r"'\w+\b(?![\w.\[\], |]*')|[\w$]+|::|=>|->|\.\.\.|[^\s\"']")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_SEPARATORS = {".", "?.", "!.", "&.", "->", "?->", "::", ":", "\\"}
_PREFIXES = {"await", "try", "mut", "&", "*", "\\"}
# Calls that give their argument back, or a smart pointer to it.
_WRAPPING = re.compile(r"(std :: \w+ :: )?(Box|Rc|Arc|Mutex|RwLock|RefCell) :: (new|clone|pin|from) \(|std :: move \(")
_ALTERNATIVES = {"or", "||", "??", "if", "satisfies"}
_TYPE_NOISE = {ROOT, *"* & ? ! : -> mut dyn impl const readonly final extends struct union enum some inout".split()}
_NOTHING = {"None", "null", "undefined", "void", "never", "nil"}


def _is_name(token: str) -> bool:
    return token[-1] not in "\"'`" and (token[-1].isalnum() or token[-1] in "_$") and not token[0].isdigit()


def _past(tokens: list[str], start: int) -> int:
    """The position after the bracket that closes the one at `start`."""
    opener, closer, depth = tokens[start], _CLOSERS[tokens[start]], 0
    for position in range(start, len(tokens)):
        depth += (tokens[position] == opener) - (tokens[position] == closer)
        if not depth:
            return position + 1
    return len(tokens) + 1


def typed_step(written: str) -> str:
    """Spaces part the steps of a chain, so those of the type are replaced."""
    return TYPED + "\0".join(written.split()) if len(written) <= _LONGEST_TYPED else UNKNOWN


def type_in(step: str) -> str:
    return step.removeprefix(TYPED).replace("\0", " ")


def argument_step(place: int) -> str:
    return f"{ARGUMENT}{place}"


def chain_of(text: str) -> str:
    if len(text) > _LONGEST:
        return UNKNOWN
    if text == ROOT or _PLAIN.fullmatch(text):
        return text.replace(".", " ")
    return " ".join(_chain([token for token in _TOKEN.findall(text) if not token.startswith(("//", "/*", "# "))], 0))


def _chain(tokens: list[str], depth: int) -> list[str]:
    position = 0
    while position < len(tokens) - 1 and tokens[position] in _PREFIXES:
        position += 1
    is_new = (
        tokens[position : position + 1] == ["new"] and position + 1 < len(tokens) and _is_name(tokens[position + 1])
    )
    position += is_new
    if position >= len(tokens) or depth > _DEEPEST:
        return [UNKNOWN]
    steps, position = _first_step(tokens, position, depth)
    while position < len(tokens):
        token, following = tokens[position], tokens[position + 1 : position + 2]
        if token in _SEPARATORS and following and _is_name(following[0]):
            steps.append(following[0])
            position += 2
        elif token == "." and following == ["("]:  # Go's type assertion.
            steps, position = _instance(tokens[position + 2 : (end := _past(tokens, position + 1)) - 1]), end
        elif token in "([{":
            steps.append(INDEX if token == "[" else CALL)
            position = _past(tokens, position)
        elif token == "<" and tokens[(end := _past(tokens, position)) : end + 1] in (["("], ["{"], ["::"]):
            position = end
        elif token == "as":
            return steps if following == ["const"] else _instance(tokens[position + 1 :])
        elif token in _ALTERNATIVES:
            break
        elif token in _SEPARATORS or token == "!" or (token == "?" and following in ([], ["."])):
            position += 1
        else:
            return [UNKNOWN]
    return [*steps, CALL] if is_new and CALL not in steps else steps


def _first_step(tokens: list[str], position: int, depth: int) -> tuple[list[str], int]:
    if tokens[position + 1 : position + 2] == ["::"] and _WRAPPING.match(" ".join(tokens[position : position + 8])):
        position = tokens.index("(", position)
    token = tokens[position]
    if token == "(":
        end = _past(tokens, position)
        if end < len(tokens) and _is_name(tokens[end]) and tokens[end] not in (*_ALTERNATIVES, "as"):  # A cast.
            return _instance(tokens[position + 1 : end - 1]), len(tokens)
        return _chain(tokens[position + 1 : end - 1], depth + 1), end
    if token in "[{":
        # An object literal may be given any type by where it goes.
        is_object = token == "{" and tokens[position + 1 : position + 2] != ["}"]
        return [UNKNOWN if is_object else LITERAL], _past(tokens, position)
    if token in ("import", "require") and (loaded := _LOADED.fullmatch("".join(tokens[position + 1 : position + 4]))):
        return [MODULE + loaded[1]], position + 4
    if _is_name(token):
        return [token], position + 1
    return [LITERAL if token[0].isdigit() or token[-1] in "\"'`" else UNKNOWN], position + 1


def _instance(tokens: list[str]) -> list[str]:
    types = types_of(" ".join(tokens[len(tokens) - tokens[::-1].index("as") :] if "as" in tokens else tokens))
    return [*types[0].path, CALL] if types and types[0].path not in ((), ("any",), ("unknown",)) else [UNKNOWN]


class Type(NamedTuple):
    # Empty for a container that the language spells with brackets.
    path: tuple[str, ...]
    # Each argument's alternatives.
    arguments: tuple[tuple["Type", ...], ...] = ()


def types_of(text: str) -> tuple[Type, ...]:
    """The alternatives of a written type, without those that stand for nothing."""
    tokens = [token for token in _TYPE_TOKEN.findall(text[:_LONGEST]) if token[0] != "'"]
    return _alternatives(tokens, 0)


def _split(tokens: list[str], separators: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    position = 0
    while position < len(tokens):
        end = _past(tokens, position) if tokens[position] in _CLOSERS else position + 1
        if tokens[position] in separators and parts[-1]:
            parts.append([])
        else:
            parts[-1] += tokens[position:end]
        position = end
    return parts


def _alternatives(tokens: list[str], depth: int) -> tuple[Type, ...]:
    return tuple(found for part in _split(tokens, "|&+") for found in _type(part, depth + 1))


def _type(tokens: list[str], depth: int) -> tuple[Type, ...]:
    while tokens and (tokens[0] in _TYPE_NOISE or tokens[0] == "|"):
        tokens = tokens[1:]
    if not tokens or tokens[0] in _NOTHING:
        return ()
    if depth > _DEEPEST:
        return (Type((UNKNOWN,)),)
    if tokens[-2:] == ["[", "]"] or tokens[-1] == "...":
        return (Type((), (_alternatives(tokens[: -1 if tokens[-1] == "..." else -2], depth),)),)
    if tokens[0] == "[" or tokens[:2] == ["map", "["]:
        end = _past(tokens, opening := tokens.index("["))
        return (Type((), (_alternatives(tokens[end:] or tokens[opening + 1 : end - 1], depth),)),)
    if tokens[0] == "(" and _past(tokens, 0) == len(tokens):  # Of several results, the first.
        first = _split(tokens[1:-1], ",")[0]
        is_named = len(first) > 1 and _is_name(first[0]) and (first[1] in "*[" or _is_name(first[1]))
        return _alternatives(first[is_named:], depth)
    if tokens[0] == "typeof":
        return (Type(("type",), (_alternatives(tokens[1:], depth),)),)
    if not _is_name(tokens[0]):
        return (Type((UNKNOWN,)),)
    path, position = [tokens[0]], 1
    while position + 1 < len(tokens) and tokens[position] in _SEPARATORS:
        path.append(tokens[position + 1])
        position += 2
    if position == len(tokens) or tokens[position] not in "<[":
        return (Type(tuple(path)),)
    inside = _split(tokens[position + 1 : _past(tokens, position) - 1], ",")
    return (Type(tuple(path), tuple(_alternatives(argument, depth) for argument in inside if argument)),)
