"""msgspec's validation errors in plain words."""

import re

_KINDS = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table of keys and values",
    "null": "nothing",
}
_BOUNDS = {">=": "at least", ">": "over", "<=": "at most", "<": "under"}
_LONGEST = 200


def in_plain_words(error: Exception) -> tuple[str, str]:
    """The name of the value at fault, which is empty for the whole, and a clause on what is wrong with it."""
    problem, _, place = str(error).partition(" - at `$")
    return place.removeprefix(".").removesuffix("`"), _reworded(problem)[:_LONGEST].rstrip(".")


def _reworded(problem: str) -> str:
    if found := re.fullmatch(r"Expected `(\w+)` of length (<=|>=) (\d+)", problem):
        unit = "characters" if found[1] == "str" else "entries"
        return f"it is {'longer' if found[2] == '<=' else 'shorter'} than the limit of {int(found[3]):,} {unit}"
    if found := re.fullmatch(r"Expected `\w+` ([<>]=?) (\S+)", problem):
        return f"it must be {_BOUNDS[found[1]]} {found[2]}"
    if found := re.fullmatch(r"Expected `([\w |]+)`, got `(\w+)`", problem):
        wanted = " or ".join(_KINDS.get(kind, kind) for kind in found[1].split(" | ") if kind != "null")
        return f"it must be {wanted}, not {'a fraction' if found[2] == 'float' else _KINDS.get(found[2], found[2])}"
    if found := re.fullmatch(r"Object missing required field `(.*)`", problem):
        return f"`{found[1]}` is missing"
    if found := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        return f"`{found[1][:100]}` is unknown"
    if found := re.fullmatch(r"Invalid enum value (.*)", problem, re.DOTALL):
        return f"{found[1][:100]} is not one of its choices"
    return "it is not in the form that is needed" if problem.startswith("Expected `") else problem
