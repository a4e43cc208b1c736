"""Which lines a pattern matches, and that the index never rules out one of them."""

import random
import re

import numpy as np
import pytest

from dowse.core.errors import CancelledError, DowseError
from dowse.query.text.matching import Pattern
from dowse.query.text.narrowing import may_match
from indexing import segment_of


def found(pattern, text, **flags):
    """Each matching line's number and first match."""
    lines = Pattern(pattern, **flags).lines(text.encode(), lambda: None)
    return [(line.number, line.text[line.start : line.end]) for line in lines]


@pytest.mark.parametrize(
    ("pattern", "flags", "text", "expected"),
    [
        (r"\w+", {}, "- größe\n…\nहिन्दी!", [(1, "größe"), (3, "हिन्दी")]),
        (r"[^\W\d]\d\s", {}, "é٣\u00a0\n33 ", [(1, "é٣\u00a0")]),
        (r"\bcaf\b", {}, "café\n«caf»\ncaf\nécaf", [(2, "caf"), (3, "caf")]),
        (r"\bйод\b", {}, "йодид\nэто йод.", [(2, "йод")]),
        (r"é\B.", {}, "é x\néx", [(2, "éx")]),
        (r"w \b", {}, "éé", []),
        ("ab|abc", {"whole_word": True}, "äab\nx abc\nab_", [(2, "abc")]),
        ("-x", {"whole_word": True}, "a -x\na-x", [(1, "-x")]),
        ("a", {"whole_word": True, "ignore_case": True}, "ask\nA", [(2, "A")]),
        ("σκ", {"ignore_case": True}, "ΣΚ\nςκ\nsk", [(1, "ΣΚ"), (2, "ςκ")]),
        ("a.(", {"literal": True}, "ab(\na.(", [(2, "a.(")]),
        (r"\u00e9\Q.*\E", {}, "éx\né.*", [(2, "é.*")]),
        (r"\Ab\z", {}, "a\nb\nbb", [(2, "b")]),
        ("^$", {}, "\na\n\n", [(1, ""), (3, "")]),
        ("x*", {}, "a\nb", [(1, ""), (2, "")]),
        ("^", {}, "", []),
        (r"a\s+b|(?s)a.b|a[^x]b", {}, "a\nb", []),
        (r"^\sb$", {}, "a\fb\n\vb", [(2, "\vb")]),
        ("^(a+)+$", {}, "a" * 100_000 + "!\naa", [(2, "aa")]),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_lines_match_as_in_ripgrep(pattern, flags, text, expected):
    assert found(pattern, text, **flags) == expected


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("levy(", r"missing \): levy\(.*-F"),
        ("a)(b", r"unexpected \)"),
        ("[z-a]", "z-a"),
        ("a\\", "trailing"),
        ("a(?!b)", "look-ahead.*neighbouring"),
        ("(?<=a)b", "look-behind"),
        (r"(a)\1", "back-references.*again"),
        (r"a\nb", "line break"),
        (r"\<a\>", r"Use \\b"),
        (r"[\w&&[^a]]", "one class"),
        ("a{,3}", r"Write \{0,3\}"),
        ("(a{900}){900}", "smaller counts"),
    ],
)
def test_a_bad_pattern_is_refused_with_a_cure_and_is_not_logged(pattern, message, capfd):
    with pytest.raises(DowseError, match=message):
        Pattern(pattern)
    assert capfd.readouterr().err == ""


def test_a_long_file_is_searched_in_blocks_between_which_it_can_be_cancelled():
    text, checks = "\n".join(["x" * 99, ""] * 2_000), iter([None])

    def check():
        if next(checks, True):
            raise CancelledError("Cancelled.")

    assert [number for number, _ in found("^$", text)] == list(range(2, 4_000, 2))
    with pytest.raises(CancelledError):
        list(Pattern("y").lines(text.encode(), check))


# Python's `re` reads these as ripgrep does.
_WORDS = ["getUser", "HTTPServer", "running", "the", "is_ok", "größe", "ΣΟΦΟΣ", "σοφος", "\u212aelvin", "ta\u017fk"]
_WORDS += ["漢字", "x2", "Kelvin", "task", "    ", "\u00a0\u00a0", " ", " ", "(", ".", "—", "\n", "\n", "\n"]
_SHAPES = ["{}", "{}", "{}{}", "{}|{}", "({})?{}", "(?:{}|{})", "(?:{}|){}", "({}){{0,2}}{}", "(?i:{}){}", "{}.*{}"]
_SHAPES += [r"\b{}", r"{}\b", r"{}\B\w", "^{}", "{}$", "{}x*", "{}[a-z]+", r"{}\s{}", "({})+"]


def _random_pattern(chance, texts, depth=2):
    if depth:
        return chance.choice(_SHAPES).format(*(f"(?:{_random_pattern(chance, texts, depth - 1)})" for _ in "ab"))
    line = chance.choice([line for line in chance.choice(texts).split("\n") if line])
    part = line[(start := chance.randrange(len(line))) : start + chance.randint(1, 9)]
    part = chance.choice([part, part, part.upper(), part.lower()])
    return re.escape(part).replace("\\ ", " ") + chance.choice(["", "", "", "?", "*", "{0}"])


def test_random_patterns_match_as_a_plain_loop_does_and_narrowing_loses_no_line():
    chance = random.Random(14)
    texts = ["x" + "".join(chance.choices(_WORDS, k=12)) + "\n    \n" for _ in range(30)]
    sketches = np.concatenate([segment_of("a.txt", text).sketches for text in texts])
    matched = ruled_out = 0
    for _ in range(250):
        source, ignore_case = _random_pattern(chance, texts, chance.randint(0, 2)), chance.random() < 0.4
        pattern, plain = Pattern(source, ignore_case=ignore_case), re.compile(source, re.I * ignore_case)
        for text, is_kept in zip(texts, may_match(pattern, sketches), strict=True):
            lines = enumerate(map(plain.search, text.split("\n")[:-1]), 1)
            expected = [(number, match.start()) for number, match in lines if match]
            assert [(it.number, it.start) for it in pattern.lines(text.encode(), bool)] == expected, (source, text)
            assert is_kept or not expected, (source, ignore_case, text)
            matched, ruled_out = matched + bool(expected), ruled_out + (not is_kept)
    assert matched > 1_000 and ruled_out > 1_000
