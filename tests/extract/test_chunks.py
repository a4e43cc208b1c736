import random

import pytest

from extract.language_samples import SAMPLES
from extract.outlines import checked_outline, unmarked


def chunks(path, text):
    definitions, found, _ = checked_outline(path, text)
    return [(start, end, definitions[index].name if index >= 0 else None) for start, end, index in found]


def statements(count, indent="    "):
    return f"{indent}x = 1\n" * count


def test_comments_go_with_a_method_and_closers_with_the_chunk_before():
    text = (
        "import a.B;\n\n/** A cart. */\nclass A {\n  int n;\n\n  // Sums.\n  void f() {\n  }\n\n}\nenum E {\n  X\n}\n"
    )
    assert chunks("A.java", text) == [(1, 1, None), (3, 5, "A"), (7, 11, "A.f"), (12, 14, "E")]


def test_one_line_prototypes_and_constants_are_grouped():
    text = "class A {\n  void f();\n  void g();\n  int h() { return 1; }\n};\n#define X 1\n#define Y 2\n"
    assert chunks("a.cc", text) == [(1, 3, "A"), (4, 5, "A.h"), (6, 7, None)]


def test_long_functions_split_evenly_or_at_a_near_blank_line():
    assert chunks("a.py", "def f():\n" + statements(79)) == [(1, 40, "f"), (41, 80, "f")]
    assert chunks("a.py", "def f():\n" + statements(35) + "\n" + statements(43)) == [(1, 36, "f"), (38, 80, "f")]


def test_nested_functions_get_chunks_only_in_long_ones():
    head = "def f():\n    def g():\n        pass\n"
    assert chunks("a.py", head + statements(57)) == [(1, 60, "f")]
    assert chunks("a.py", head + statements(58)) == [(1, 1, "f"), (2, 3, "f.g"), (4, 61, "f")]


def test_appending_a_function_changes_no_other_chunk():
    text = statements(130, indent="") + "def f(): pass\n"
    assert chunks("a.py", text + "def g(): pass\n")[:-1] == chunks("a.py", text)


def test_markdown_goes_by_heading():
    assert chunks("a.md", "intro\n\n# A\ntext\n\n## B\n\nmore\n") == [(1, 1, None), (3, 4, "A"), (6, 8, "B")]


@pytest.mark.parametrize(
    ("path", "text", "lines", "doc"),
    [
        ("a.py", '# note\n@a(\n  1)\ndef f():\n    """Doc\n    more."""\n', (2, 6), (5, 6)),
        ("a.rs", "// licence\n\n/// Doc\n#[inline]\nfn f() {}\n", (4, 5), (3, 3)),
        ("a.c", "extern int n; /* of n */\nint f() {}\n", (2, 2), (0, 0)),
        ("a.cc", "/*\n * Doc\n */\ntemplate <class T>\nT f() {}\n", (4, 5), (1, 3)),
        ("a.ex", '@doc """\nDoc\n"""\n@spec f(any) :: any\ndef f(1), do: 1\ndef f(_), do: 2\n', (4, 6), (1, 3)),
        ("a.hs", "-- | Doc\nf :: Int -> Int\nf 0 = 1\nf n = n\n\n-- next\n", (2, 4), (1, 1)),
        ("a.scala", "def f =\n  1\n\n/** Next. */\nimport a.b\n", (1, 2), (0, 0)),
        ("a.sh", "#!/bin/sh\nf() { :; }\n", (2, 2), (0, 0)),
    ],
)
def test_range_and_doc(path, text, lines, doc):
    (found,) = checked_outline(path, text).definitions
    assert ((found.start_line, found.end_line), (found.doc_start, found.doc_end)) == (lines, doc)


def test_columns_count_code_points_and_only_line_feeds_end_lines():
    (found,) = checked_outline("a.js", "// a\fb\n/* é😀 */ function f() {}").definitions
    assert (found.name_line, found.name_column) == (2, 18)


@pytest.mark.parametrize("path", [*SAMPLES, "a.txt"])
def test_invariants_hold_for_mangled_text(path):
    chance = random.Random(path)
    scraps = ["", "\n", "\n\n", "{", "}", "(", '"', "/*", "end", "é\u2028", "\ud800", "\0", "\nx" * 70]
    for _ in range(25):
        text = unmarked(SAMPLES.get(path, SAMPLES["a.py"])) * chance.randint(1, 3)
        for _ in range(chance.randint(0, 5)):
            at = chance.randrange(len(text) + 1)
            text = text[:at] + chance.choice(scraps) + text[at + chance.choice([0, 0, 1, 20]) :]
        checked_outline(path, text)
