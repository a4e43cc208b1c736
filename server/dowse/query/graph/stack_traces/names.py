"""The name that a frame's function has in the source, without what compilers and runtimes add to it."""

import re

from dowse.query.graph.stack_traces.formats import Frame

_LONGEST_NAME = 500
_DEEPEST_BRACKETS = 8

# Type arguments, aliases, hashes and closures, none of which a definition's name has.
_DECORATION = re.compile(r" \[as .*|\[[^\[\]]*\]|::h[0-9a-f]{16}$|::\{\{?closure[^:]*|(?:\.func\d+|\.gowrap\d+)[.\d]*$")
_JAVA_LAMBDA = re.compile(r"lambda\$(\w+)\$\d+")
_WORD = re.compile(r"[\w$]+[?!]?")
_DOTNET_GENERATED = re.compile(r"(?<=[.+/])<+([\w.]+)>(\$?)(?:>g__(\w+))?")
_DOTNET_UNNAMED = re.compile(r"[gs]et_Item|op_\w+|Finalize")
_BEAM_FUNCTION = re.compile(r"[.:](?:[\"']-([\w?!]+)/\d.*|[\"']?(?:MACRO-)?([\w?!]+)[\"']?(?:/\d+)?)$")
_BRACKETS = re.compile(r"<[^<>()]*+>|\([^()]*+\)|\[[^\[\]]*+\]")
# Qualifiers, and the endings of an optimiser's copies.
_NATIVE_ENDING = re.compile(r"(?: (?:const|volatile|&&?)|\.(?:isra|part|cold|constprop|lto_priv|llvm|_omp_fn)[.\d]*)")
_NATIVE_UNNAMED = re.compile(r"\boperator\b|\b(?:TestBody|__invoke|_FUN)$|_GLOBAL__|__static_init|__cxx_global|^_Z")


def function_name(frame: Frame) -> str:
    """The last part of the name, as a definition would have it; empty if it is anonymous."""
    spelled = frame.name[:_LONGEST_NAME]
    match frame.path.rpartition(".")[2].lower():
        case "cs" | "vb" | "fs" | "":
            name = dotnet_name(spelled).rpartition(".")[2]
        case "rb" | "rake" | "ru":
            name = "" if spelled.endswith(">") else re.split(r"[ #.]", spelled)[-1].removesuffix("=")
        case "php" | "phtml" | "inc" | "module" | "theme" | "install" | "ctp":
            name = re.split(r"->|::|\\", spelled)[-1]
            name = "" if "{" in spelled or re.fullmatch(r"(?:require|include)(?:_once)?|eval", name) else name
        case "dart":
            name = re.split(r"[ .|#]", re.sub(r"\.<[\w ]+>|\.new$", "", spelled))[-1].removesuffix("=")
        case "ex" | "exs" | "erl":
            name = found[1] or found[2] if (found := _BEAM_FUNCTION.search(spelled)) else ""
        case "c" | "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx" | "cu" | "inl":
            name = _native_name(frame.name)
        # A template is compiled to a function that it does not name.
        case "erb" | "haml" | "slim" | "jbuilder" | "eex" | "heex" | "leex" | "cshtml" | "razor" | "xaml":
            name = ""
        case _:
            name = _plain_name(frame.name)
    return name if _WORD.fullmatch(name) and not name.isdecimal() else ""


def dotnet_name(spelled: str) -> str:
    """`Shop.Till.Pay`, also for its lambdas and state machines. A constructor has its type's name."""
    spelled = re.sub(r"\[[^\[\]]*\]|`\d+|(?<=\w)<[\w, ]*>", "", spelled[:_LONGEST_NAME]).replace(":", ".")
    if generated := _DOTNET_GENERATED.search(spelled):
        owner = re.split(r"[.+/]<", spelled)[0]
        # `<Main>$` is a file's top-level statements.
        method = generated[3] or "" if generated[2] else generated[1]
        spelled = f"{owner}.{method}"
    spelled = re.sub(r"[+/]", ".", spelled)
    if spelled.endswith((".ctor", ".cctor")):
        owner = spelled.rpartition(".")[0].rstrip(".")
        return f"{owner}.{owner.rpartition('.')[2]}"
    owner, _, method = spelled.rpartition(".")
    return f"{owner}.{'' if _DOTNET_UNNAMED.fullmatch(method) else re.sub(r'^(?:[gs]et|add|remove)_', '', method)}"


def _native_name(spelled: str) -> str:
    for _ in range(_DEEPEST_BRACKETS):
        spelled = _BRACKETS.sub("", spelled)
    spelled = _NATIVE_ENDING.sub("", spelled).strip()
    return "" if _NATIVE_UNNAMED.search(spelled) else re.split(r"[: ~*&]", spelled)[-1]


def _plain_name(spelled: str) -> str:
    parts = re.split(r"::|[. ]", _DECORATION.sub("", spelled))
    name = parts[-1]
    if name == "<init>" and len(parts) > 1:
        name = parts[-2].rpartition("$")[2]
    elif inner := _JAVA_LAMBDA.fullmatch(name):
        name = "" if inner[1] in ("new", "static", "null") else inner[1]
    return name.removeprefix("#")
