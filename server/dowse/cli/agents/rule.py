"""The few lines that tell an agent when Dowse beats grep, kept between marks in its instructions."""

import re

from dowse.cli.agents.file_edit import FileEdit
from dowse.cli.agents.plan import Action

RULE = """\
To find code by what it does, call Dowse's `search_code` before grep. Use grep for an exact string.
Use `find_symbol` for a definition, `find_references` for its uses, and `analyze_impact` before you change it.
After your edits, `analyze_impact` with `since`, such as "HEAD" or "main", gives uses left behind and tests to run.
Before you use a library's API, ask `query-docs`: it answers from the version that this project has installed."""
# As 0.1 wrote it.
_EARLIER_RULE = """\
To find code by what it does, call Dowse's `search_code` before grep. Use grep for an exact string or every occurrence.
Use `find_symbol` for a definition, `trace_calls` for its callers, and `analyze_impact` before you change it.
Before you use a library's API, ask `query-docs`: it answers from the version that this project has installed."""

_START, _END = "<!-- dowse:start -->", "<!-- dowse:end -->"
_BLOCK = re.compile(rf"(?:^\n)?{_START}(?:(?!{_START}).)*?{_END}\n?", re.DOTALL | re.MULTILINE)
# Without it, Cursor applies a rule only when it is mentioned.
_CURSOR_HEADER = "---\nalwaysApply: true\n---\n"


def add(edit: FileEdit) -> Action:
    """Appends the rule, or renews an earlier release's. One that the user has reworded stays as it is."""
    if (earlier := _marked(_EARLIER_RULE)) in edit.text:
        edit.text = edit.text.replace(earlier, _marked(RULE))
        return "update"
    if _BLOCK.search(edit.text):
        return "none"
    text = edit.text or (_CURSOR_HEADER if edit.file.suffix == ".mdc" else "")
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    edit.text = f"{text}{gap}{_marked(RULE)}\n"
    return "add"


def remove(edit: FileEdit) -> Action:
    text, found = _BLOCK.subn("", edit.text)
    edit.text = "" if found and text == _CURSOR_HEADER else text
    return "remove"


def _marked(rule: str) -> str:
    return f"{_START}\n{rule}\n{_END}"
