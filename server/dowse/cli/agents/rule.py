"""The few lines that tell an agent when Dowse beats grep, kept between marks in its instructions."""

import os
import re
from pathlib import Path

from dowse.cli.agents.catalog import Files
from dowse.cli.agents.file_edit import FileEdit, mentions_dowse
from dowse.cli.agents.plan import Action
from dowse.core.errors import DowseError

RULE = """\
To find code by what it does, call Dowse's `search_code` before grep. In a strange repository, `get_overview` first.
Use `find_symbol` for a definition, `find_references` for its uses, and `search_text` for every line with a string.
Ask `analyze_impact` before a change. After it, `since` ("HEAD", "main") gives uses left behind and tests to run.
Before you use a library's API, ask `query-docs`: it answers from the version that this project has installed."""
# As earlier versions wrote it, starting with 0.1.
_EARLIER_RULES = (
    """\
To find code by what it does, call Dowse's `search_code` before grep. Use grep for an exact string or every occurrence.
Use `find_symbol` for a definition, `trace_calls` for its callers, and `analyze_impact` before you change it.
Before you use a library's API, ask `query-docs`: it answers from the version that this project has installed.""",
    """\
To find code by what it does, call Dowse's `search_code` before grep. Use grep for an exact string.
Use `find_symbol` for a definition, `find_references` for its uses, and `analyze_impact` before you change it.
After your edits, `analyze_impact` with `since`, such as "HEAD" or "main", gives uses left behind and tests to run.
Before you use a library's API, ask `query-docs`: it answers from the version that this project has installed.""",
)

_START, _END = "<!-- dowse:start -->", "<!-- dowse:end -->"
_BLOCK = re.compile(rf"(?:^\n)?{_START}(?:(?!{_START}).)*?{_END}\n?", re.DOTALL | re.MULTILINE)
# Without it, Cursor applies a rule only when it is mentioned.
_CURSOR_HEADER = "---\nalwaysApply: true\n---\n"


def file_for(files: Files) -> Path | None:
    """Where an agent's rule belongs: where it is, else in the user's own instructions, else in a file of its own."""
    if files.rule and _BLOCK.search(_text(files.rule)):
        return files.rule
    return next(filter(_is_users_own, files.hosts), files.rule)


def files_with_rule(files: Files) -> list[Path]:
    candidates = (files.rule, *filter(_is_users_own, files.hosts), files.former_rule)
    return [file for file in dict.fromkeys(candidates) if file and mentions_dowse(file)]


def stranded(files: Files) -> str | None:
    """The rule with its marks, if it is all that the former file holds."""
    if not files.former_rule or _is_users_own(files.former_rule):
        return None
    return _text(files.former_rule).strip() or None


def is_outdated(files: Files) -> bool:
    text = _text(file) if (file := file_for(files)) else ""
    return _renewed(text) != text or bool(stranded(files))


def add(edit: FileEdit, moved: str | None = None) -> Action:
    """Appends the rule, or the one `moved` here, or renews an earlier version's. A user's rewording stays as it is."""
    if _BLOCK.search(edit.text):
        edit.text = _renewed(edit.text)
        return "update"
    text = edit.text or (_CURSOR_HEADER if edit.file.suffix == ".mdc" else "")
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    edit.text = f"{text}{gap}{_renewed(moved or _marked(RULE))}\n"
    return "add"


def remove(edit: FileEdit) -> Action:
    text, found = _BLOCK.subn("", edit.text)
    edit.text = "" if found and text == _CURSOR_HEADER else text
    return "remove"


def _is_users_own(file: Path) -> bool:
    """Whether the file is there for more than the rule."""
    if not os.path.exists(file):
        return False
    rest, rules = _BLOCK.subn("", _text(file))
    return file.is_symlink() or not rules or bool(rest.strip())


def _text(file: Path) -> str:
    try:
        return FileEdit(file).text
    except DowseError:  # If the file has to change, its step reports this.
        return ""


def _renewed(text: str) -> str:
    for earlier in _EARLIER_RULES:
        text = text.replace(_marked(earlier), _marked(RULE))
    return text


def _marked(rule: str) -> str:
    return f"{_START}\n{rule}\n{_END}"
