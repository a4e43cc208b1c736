"""A workspace's `.dowse.toml`, which chooses files and nothing else."""

import re
import tomllib
from pathlib import Path
from typing import NamedTuple

from dowse.sources.reading import Refusal, read_any_kind

SETTINGS_FILE = ".dowse.toml"

_KEYS = ("exclude", "include", "json_paths")
# Only keys that Dowse knows are named in a note, since a note never holds repository text.
_USER_KEYS = ("embedding", "endpoint", "indexing", "limits", "log", "model", "root", "roots", "secrets", "team")


class WorkspaceSettings(NamedTuple):
    exclude: list[str]
    include: list[str]
    json_paths: list[str]
    notes: list[str]


def load_settings(root: Path) -> WorkspaceSettings:
    table, notes = _load_table(root)
    lists: dict[str, list[str]] = {key: [] for key in _KEYS}
    for key in _KEYS:
        value = table.pop(key, [])
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            lists[key] = value
        else:
            notes.append(f"{key} in {SETTINGS_FILE} was ignored: it must be a list of strings.")
    if table:
        known = ", ".join(key for key in _USER_KEYS if key in table)
        notes.append(
            f"{SETTINGS_FILE} can set only exclude, include and json_paths; "
            f"its other keys{f' ({known})' if known else ''} were ignored."
        )
    return WorkspaceSettings(**lists, notes=notes)


def _load_table(root: Path) -> tuple[dict[str, object], list[str]]:
    source = read_any_kind(root, SETTINGS_FILE)
    if source is None:
        return {}, []
    if isinstance(source, Refusal):
        return {}, [f"{SETTINGS_FILE} was not read: {source.reason}."]
    try:
        return tomllib.loads(source.text), []
    except (ValueError, RecursionError) as error:
        # The parser's own message can quote the file.
        place = re.search(r" \(at (?:line \d+, column \d+|end of document)\)$", str(error))
        return {}, [f"{SETTINGS_FILE} was ignored: it is not valid TOML{place[0] if place else ''}."]
