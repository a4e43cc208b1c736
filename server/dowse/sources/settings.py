"""A workspace's `.dowse.toml`, which chooses files and nothing else."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dowse.sources.ignore_files import UnknownRulesError, read_rule_file
from dowse.sources.patterns import Patterns

SETTINGS_FILE = ".dowse.toml"

_KEYS = ("exclude", "include", "json_paths")
# Only keys that Dowse knows are named in a note, since a note never holds repository text.
_USER_KEYS = ("embedding", "endpoint", "indexing", "limits", "log", "model", "root", "roots", "secrets", "team")
_MEANS_EXCLUDE = re.compile("exclu|ignor|skip|deny|omit")


class WorkspaceSettings(NamedTuple):
    """What the file says, and where it is broken, what it last said."""

    # By key. There is no `exclude` if the file is missing, or if its exclusions were never known.
    lists: Mapping[str, list[str]] = {}
    notes: tuple[str, ...] = ()
    # Exclusions that can still be read in a broken file. They apply besides the last good ones.
    salvaged: tuple[str, ...] = ()
    # Why nothing may be indexed.
    blocked: str | None = None


def load_settings(root: Path, last_good: Mapping[str, list[str]]) -> WorkspaceSettings:
    try:
        if (text := read_rule_file(root, SETTINGS_FILE)) is None:
            return WorkspaceSettings()
        table = tomllib.loads(text)
    except UnknownRulesError as error:
        return _broken(f"{SETTINGS_FILE} was not read: {error}.", WorkspaceSettings(last_good))
    except (ValueError, RecursionError) as error:
        # The parser's own message can quote the file.
        place = re.search(r" \(at (?:line \d+, column \d+|end of document)\)$", str(error))
        return _broken(f"{SETTINGS_FILE} is not valid TOML{place[0] if place else ''}.", WorkspaceSettings(last_good))

    values = {key: table.pop(key, []) for key in _KEYS}
    valid = {key: value for key, value in values.items() if _is_list_of_strings(value)}
    # The other keys only add files, so a fault in them exposes nothing.
    notes = [f"{key} in {SETTINGS_FILE} must be a list of strings." for key in _KEYS[1:] if key not in valid]
    if table:
        known = ", ".join(key for key in _USER_KEYS if key in table)
        notes.append(
            f"{SETTINGS_FILE} can set only exclude, include and json_paths; "
            f"its other keys{f' ({known})' if known else ''} were ignored."
        )
    if fault := _exclusion_fault(valid.get("exclude"), table):
        salvaged = tuple(valid.pop("exclude", ()))
        return _broken(fault, WorkspaceSettings({**last_good, **valid}, tuple(notes), salvaged))
    return WorkspaceSettings({**last_good, **valid}, tuple(notes))


def _broken(fault: str, settings: WorkspaceSettings) -> WorkspaceSettings:
    if "exclude" in settings.lists:
        return settings._replace(notes=(f"{fault} Its last good rules still apply.", *settings.notes))
    return settings._replace(blocked=f"{fault} Nothing is indexed until it is mended, since it may exclude any file.")


def _is_list_of_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _exclusion_fault(exclude: list[str] | None, unknown: dict[str, object]) -> str | None:
    if exclude is None:
        return f"exclude in {SETTINGS_FILE} must be a list of strings."
    if invalid := Patterns(exclude).invalid:
        return f"In exclude of {SETTINGS_FILE}, pattern {invalid[0]} is malformed, or has too many wildcards."
    if _holds_stray_exclusion(unknown):
        return f"{SETTINGS_FILE} has a key that seems meant as exclude, which must be spelt so and be in no table."
    return None


def _holds_stray_exclusion(table: dict[str, object]) -> bool:
    pending: list[object] = [table]
    for value in pending:
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            for key in (key.lower() for key, inner in value.items() if isinstance(inner, str | list | dict)):
                if _MEANS_EXCLUDE.search(key) or difflib.get_close_matches(key, _KEYS, 1, 0.7) == ["exclude"]:
                    return True
            pending += value.values()
    return False
