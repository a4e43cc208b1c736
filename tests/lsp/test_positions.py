import random
import re

import pytest
from lsprotocol import types

from dowse.lsp.positions import apply_change, offset_at

PIECES = ["a", "bc", " ", "é", "語", "😀", "\n", "\r\n", "\r", "\x0c", "\x85", "\u2028"]
UNITS = {
    "utf-8": lambda text: len(text.encode()),
    "utf-16": lambda text: sum(1 + (ord(character) > 0xFFFF) for character in text),
    "utf-32": len,
}


@pytest.mark.parametrize("encoding", UNITS)
def test_any_sequence_of_edits_gives_the_editors_text(encoding):
    def position(text, offset):
        lines = re.split("\r\n|\r|\n", text[:offset])
        return types.Position(len(lines) - 1, UNITS[encoding](lines[-1]))

    chance, text = random.Random(7), ""
    for _ in range(2000):
        cursors = [offset for offset in range(len(text) + 1) if text[offset - 1 : offset + 1] != "\r\n"]
        start, end = sorted(chance.choices(cursors, k=2))
        typed = "".join(chance.choices(PIECES, k=chance.randrange(12)))
        change = types.TextDocumentContentChangePartial(types.Range(position(text, start), position(text, end)), typed)
        expected = text[:start] + typed + text[end:]
        assert apply_change(text, change, encoding) == expected
        text = expected


@pytest.mark.parametrize(("line", "character", "offset"), [(0, 99, 2), (0, 2, 1), (1, 99, 5), (9, 0, 5)])
def test_a_position_that_is_nowhere_means_the_nearest_before_it(line, character, offset):
    assert offset_at("a😀\r\nb", types.Position(line, character), "utf-16") == offset


def test_a_change_with_no_range_replaces_everything():
    assert apply_change("old", types.TextDocumentContentChangeWholeDocument("new"), "utf-16") == "new"
