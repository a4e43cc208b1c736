"""A buffer that is indexed edit by edit gives the same segment as one that is indexed afresh."""

import random
import re
from textwrap import dedent

import pytest

from dowse.extract import grammars
from dowse.extract.builder import index_buffer, index_text
from dowse.sources.reading import admit_text
from extract.language_samples import SAMPLES

SCRAPS = ["", "x", "é", "🙂", " ", "    ", "\n", "\n\n", "(", "}", '"', '"""', "/*", "*/", "// a\n", "# a\n", "end"]


def edited(text, chance):
    if chance.random() < 0.5:
        start = chance.randint(0, len(text))
        return text[:start] + chance.choice(SCRAPS) + text[start + chance.choice([0, 0, 1, 5]) :]
    lines = text.splitlines(keepends=True) or [""]
    start = chance.randint(0, len(lines))
    lines[start : start + chance.randint(0, 2)] = chance.choices(lines, k=chance.randint(0, 2))
    return "".join(lines)


@pytest.mark.parametrize("path", SAMPLES)
def test_random_edits_give_the_segment_of_a_fresh_build(path):
    chance = random.Random(path)
    text = original = dedent(re.sub(r" *«.*", "", SAMPLES[path])) * 3
    for _ in range(20):
        # Often back to the original, or errors would pile up and no tree be reused.
        text = edited(text if chance.random() < 0.5 else original, chance)
        source = admit_text(path, text)
        assert index_buffer(path, source) == index_text(path, source), text


def test_a_sound_edit_reuses_the_last_tree_even_after_a_broken_one(monkeypatch):
    for text in ["def one(): ...\n", "def one(): ...\ndef two(\n"]:
        index_buffer("typed.py", admit_text("typed.py", text))
    reused, parse_tree = [], grammars.parse_tree

    def watched(*arguments, earlier=None):
        reused.append(earlier is not None)
        return parse_tree(*arguments, earlier=earlier)

    monkeypatch.setattr(grammars, "parse_tree", watched)
    index_buffer("typed.py", admit_text("typed.py", "def one(): ...\ndef two(): ...\n"))
    assert reused == [True]
