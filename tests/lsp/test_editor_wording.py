"""What reaches an editor names no command of the terminal and no part of the API."""

import ast
import re
from pathlib import Path

import pytest

import dowse as package
from dowse.api import operations
from dowse.core.advice import Advice, for_editor
from dowse.core.errors import DowseError

SOURCE = Path(package.__file__).parent
TOOLS = [name for name, operation in operations.OPERATIONS.items() if operation.description]
NOT_FOR_EDITORS = re.compile("|".join([r"`dowse [a-z]", r"\(-[a-zA-Z]\)", *(rf" {tool}\b" for tool in TOOLS)]))
# Only the terminal and agents get what these say.
NEVER_SENT = ("cli/", "mcp/", "api/operations.py", "host/commands/health.py", "host/commands/team.py")


def strings_in(node):
    """All but docstrings, and the cures that only `dowse doctor` shows."""
    match node:
        case ast.Expr(ast.Constant()) | ast.AnnAssign(ast.Name("faults")):
            return
        case ast.Constant(str(text)):
            yield text
    for child in ast.iter_child_nodes(node):
        yield from strings_in(child)


def test_a_message_takes_its_terminal_command_from_the_table_of_advice():
    files = {file.relative_to(SOURCE).as_posix(): file for file in SOURCE.rglob("*.py")}
    texts = {name: file.read_text(encoding="utf-8") for name, file in files.items() if not name.startswith(NEVER_SENT)}
    suspects = {name: ast.parse(text) for name, text in texts.items() if NOT_FOR_EDITORS.search(text)}
    found = {name: [*filter(NOT_FOR_EDITORS.search, strings_in(tree))] for name, tree in suspects.items()}
    assert found.pop("core/advice.py")
    assert {name: strings for name, strings in found.items() if strings} == {}


@pytest.mark.parametrize("advice", Advice, ids=lambda advice: advice.name)
def test_each_advice_has_words_for_an_editor(advice):
    [message], cures = for_editor(f"It broke; {advice}. So it goes.")
    assert message == f"It broke{advice.value.editor and '; '}{advice.value.editor}. So it goes."
    assert not NOT_FOR_EDITORS.search(message)
    assert cures == ([advice.value.cure] if advice.value.cure else [])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "The argument `symbol` is missing."),
        ({"symbol": "a", "sort": 1}, "The argument `sort` is unknown."),
        ({"symbol": "a" * 2_001}, "Bad symbol: it is longer than the limit of 2,000 characters."),
        ({"symbol": 7}, "Bad symbol: it must be text, not a whole number."),
        ({"symbol": "a", "limit": 0}, "Bad limit: it must be at least 1."),
        ({"symbol": "a", "limit": 1.5}, "Bad limit: it must be a whole number, not a fraction."),
        ({"symbol": "a", "roles": "call"}, "Bad roles: it must be a list, not text."),
        ({"symbol": "a", "roles": ["call"] * 201}, "Bad roles: it is longer than the limit of 200 entries."),
        ({"symbol": "a", "roles": ["cal"]}, "Bad roles[0]: 'cal' is not one of its choices."),
    ],
)
def test_a_bad_argument_is_told_in_plain_words(given, message):
    with pytest.raises(DowseError) as raised:
        operations.FIND_REFERENCES.check(given)
    assert str(raised.value) == message
