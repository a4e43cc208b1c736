"""Reading a unified diff, and rebuilding whichever side of it the workspace does not hold."""

import codecs
import os
import re
from typing import NamedTuple

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchedFile, PatchSet

from dowse.core.errors import DowseError

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_GIT_PREFIX = re.compile(r"[abciow12]/")
_NO_FILE = "/dev/null"
# Blank context at a diff's end is often trimmed on its way here.
_PADDING = "\n" * 4
_FARTHEST_SHIFT = 2_000
_MOST_COMPARED_LINES = 2_000_000


class Side(NamedTuple):
    # Counted from 0.
    start: int
    lines: list[str]


class Hunk(NamedTuple):
    old: Side
    new: Side
    # The first and last lines that differ, from 1, on the new side.
    changed: tuple[int, int]


class Patch(NamedTuple):
    """One file's part of a diff. Its names are spellings to try, the likeliest first."""

    names: list[str]
    # Only if the file is renamed.
    old_names: list[str]
    hunks: list[Hunk]


class Fit(NamedTuple):
    is_applied: bool
    other_text: str


def read_diff(diff: str) -> list[Patch]:
    text = _COLOUR.sub("", diff).removeprefix("\ufeff").replace("\r\n", "\n")
    try:
        files = PatchSet(text + _PADDING)
    except (UnidiffParseError, ValueError, LookupError, AttributeError, UnboundLocalError):
        raise DowseError("The diff cannot be read: a hunk is cut short, or does not match its @@ line.") from None
    if not (patches := [patch for file in files if (patch := _patch(file)).names]):
        raise DowseError("The diff cannot be read: it must be a unified diff, as from `git diff` or `diff -u`.")
    return patches


def _patch(file: PatchedFile) -> Patch:
    hunks = []
    for hunk in file:
        old = [line.value.removesuffix("\n") for line in hunk if line.is_context or line.is_removed]
        new = [line.value.removesuffix("\n") for line in hunk if line.is_context or line.is_added]
        changed, number = [], hunk.target_start
        for line in hunk:
            if line.is_added or line.is_removed:
                changed.append(max(number, 1))
            number += line.is_context or line.is_added
        if changed:
            # An empty side names the line before its place.
            sides = Side(hunk.source_start - bool(old), old), Side(hunk.target_start - bool(new), new)
            hunks.append(Hunk(*sides, (changed[0], changed[-1])))
    old_name, new_name = _unquoted(file.source_file.rstrip()), _unquoted(file.target_file.rstrip())
    old_names, names = _spellings(old_name, new_name), _spellings(new_name, old_name)
    header = list(file.patch_info or ())
    if any(line.startswith("rename from ") for line in header):
        return Patch(names, old_names, hunks)
    if any(line.startswith("copy from ") for line in header):
        return Patch(names, [], hunks)
    return Patch(list(dict.fromkeys(names + old_names)), [], hunks)


def _unquoted(name: str) -> str:
    """Git quotes an unusual name as C would, with its bytes in octal."""
    if not (quoted := re.fullmatch(r'([ab]/)?"(.*)"', name)):
        return name
    try:
        escaped = codecs.decode(quoted[2].encode(), "unicode_escape")
        return (quoted[1] or "") + escaped.encode("latin-1").decode()
    except UnicodeError:
        return name


def _spellings(name: str, other: str) -> list[str]:
    """With and without the first folder, which is often a prefix such as `b/`."""
    if name == _NO_FILE or not name:
        return []
    first, _, rest = name.partition("/")
    if not rest or os.path.isabs(name) or first == "..":
        return [name]
    is_prefix = name != other and (_GIT_PREFIX.match(name) or other.partition("/")[2] == rest)
    return [rest, name] if is_prefix else [name, rest]


def fit(hunks: list[Hunk], text: str) -> Fit | None:
    """Which side of the hunks a text is, and the other side's text. None if it is neither."""
    lines = text.removesuffix("\n").split("\n") if text else []
    trimmed, fits = [line.rstrip() for line in lines], []
    for is_applied in (True, False):
        pairs = [(hunk.new, hunk.old) if is_applied else (hunk.old, hunk.new) for hunk in hunks]
        if (starts := _locate([held for held, _ in pairs], trimmed)) is None:
            continue
        other, done, shift = [], 0, 0
        for start, (held, replacement) in zip(starts, pairs, strict=True):
            other += lines[done:start] + replacement.lines
            done, shift = start + len(held.lines), shift + abs(start - held.start)
        matched = sum(len(held.lines) for held, _ in pairs)
        # Both sides fit where lines are only added or removed at an edge: the nearer and longer one is meant.
        fits.append(((shift, -matched), Fit(is_applied, "".join(f"{line}\n" for line in other + lines[done:]))))
    return min(fits, key=lambda entry: entry[0])[1] if fits else None


def _locate(sides: list[Side], lines: list[str]) -> list[int] | None:
    """Where each side lies, in order. As `patch` does, it allows for lines added or removed elsewhere."""
    starts, done, shift, effort = [], 0, 0, 0
    for side in sides:
        wanted, expected = [line.rstrip() for line in side.lines], side.start + shift
        nearby = (expected + sign * distance for distance in range(_FARTHEST_SHIFT) for sign in (1, -1))
        for start in nearby:
            effort += 1
            if done <= start <= len(lines) - len(wanted) and lines[start : start + len(wanted[:1])] == wanted[:1]:
                if lines[start : start + len(wanted)] == wanted:
                    break
                effort += len(wanted)
            if effort > _MOST_COMPARED_LINES:
                return None
        else:
            return None
        starts.append(start)
        done, shift = start + len(wanted), start - side.start
    return starts
