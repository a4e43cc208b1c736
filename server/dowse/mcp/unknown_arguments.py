"""Arguments that a tool does not have. Some clients add their own to every call, so they are left out with a note."""

from difflib import get_close_matches
from typing import Any

from dowse.api.arguments import Json
from dowse.api.operations import Operation

_MOST_NAMED = 5
_NAME_CHARACTERS = 40


def set_aside(operation: Operation[Any, Any], given: Json) -> tuple[Json, list[str]]:
    """The arguments to pass on, and notes on the others."""
    known = operation.arguments.__struct_encode_fields__
    unknown = [name for name, value in given.items() if name not in known and value is not None]
    if operation.writes:
        # Without a misspelt folder or pattern, the wrong index would be changed. Those stay, and are refused.
        unknown = [name for name in unknown if isinstance(given[name], bool)]
    notes = [_note(name[:_NAME_CHARACTERS], known) for name in unknown[:_MOST_NAMED]]
    if unknown[_MOST_NAMED:]:
        notes.append(f"Further unknown arguments were ignored: {len(unknown) - _MOST_NAMED}.")
    ignored = set(unknown)
    return {name: value for name, value in given.items() if name not in ignored}, notes


def _note(name: str, known: tuple[str, ...]) -> str:
    plain, spellings = name.lower().replace("_", ""), {each.lower(): each for each in known}
    near = get_close_matches(plain, spellings, n=1) or [each for each in spellings if plain and each.startswith(plain)]
    return f"The unknown argument {name} was ignored." + (f" Did you mean {spellings[near[0]]}?" if near else "")
