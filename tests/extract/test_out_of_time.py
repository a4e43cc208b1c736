"""What was cut short for want of time says so."""

import msgspec
import pytest

from dowse.core import cells
from dowse.extract import calls, grammars, outline
from dowse.extract.facts import Facts

SOUND = "def one():\n    two()\n"
BROKEN = "def one(:\n    x = [\n\ndef two():\n    pass\n"


@pytest.mark.parametrize(("path", "text"), [("a.py", SOUND), ("a.py", BROKEN), ("a.txt", SOUND)])
def test_a_finished_reading_is_whole(path, text):
    assert outline.outline(path, text).is_whole and calls.read_facts(path, text).is_whole


def test_facts_say_that_time_ran_out(monkeypatch):
    monkeypatch.setattr(calls, "_SECONDS", -1)
    assert not msgspec.msgpack.decode(calls.facts_of_text("a.py", SOUND), type=Facts).is_whole


@pytest.mark.parametrize(
    ("path", "text"), [("a.py", SOUND), ("a.ipynb", cells.join([(cells.PYTHON, SOUND), (cells.PLAIN, "words")]))]
)
def test_an_outline_says_that_time_ran_out(monkeypatch, path, text):
    monkeypatch.setattr(outline, "_BASE_SECONDS", -1)
    found = outline.outline(path, text)
    assert found.chunks and not found.is_whole


def test_an_outline_says_that_its_recovery_ran_out_of_time(monkeypatch):
    def too_slow(*_):
        raise grammars.OutOfTime

    in_time = grammars.parse
    monkeypatch.setattr(grammars, "parse", too_slow)
    assert not outline.outline("a.py", BROKEN, in_time).is_whole
