import pytest

from dowse.extract.outline import outline
from dowse.extract.paragraphs import by_paragraph, entry_name

SENTENCE = (
    "Every word of this sentence is here only to make it longer than the shortest paragraph is allowed to be. " * 2
)


def starts(path, text):
    chunks = by_paragraph(outline(path, text), text, path.endswith(".md")).chunks
    lines = text.split("\n")
    covered = [number for chunk in chunks for number in range(chunk.start_line, chunk.end_line + 1)]
    assert len(covered) == len(set(covered))
    assert {number for number, line in enumerate(lines, 1) if line.strip()} <= set(covered)
    return [lines[chunk.start_line - 1].split()[:2] for chunk in chunks]


def test_a_long_docstring_is_cut_at_its_parameters_and_a_short_one_is_not():
    def function(count):
        entries = "".join(f"    :param p{number}: {SENTENCE}\n        More.\n" for number in range(count))
        return f'def connect():\n    """{SENTENCE}\n\n{entries}    """\n    return 1\n'

    entries = [[":param", f"p{n}:"] for n in range(9)]
    assert starts("a.py", function(9)) == [["def", "connect():"], *entries, ["return", "1"]]
    assert starts("a.py", function(2)) == [["def", "connect():"]]


def test_an_example_stays_with_its_introduction():
    section = f"Try this. {SENTENCE}\n\n```js\nfirst()\n\nsecond()\n```\n\n"
    assert starts("a.md", f"# Use\n\n{section * 3}") == [["#", "Use"], ["Try", "this."], ["Try", "this."]]


def pieces(path, text):
    """Each chunk's definition, and its first words."""
    found = by_paragraph(outline(path, text), text, False)
    names = [found.definitions[chunk.definition].name for chunk in found.chunks]
    return list(zip(names, map(" ".join, starts(path, text)), strict=True))


@pytest.mark.parametrize(
    ("heading", "entry"),
    [
        ("", ":param int {}: Is short, but says enough."),
        ("Args:", "    {}: Is short, but says enough.\n            default: none"),
        ("Args:", "    {} (int, optional): Is short, but says enough."),
        ("Parameters\n    ----------", "{} : int\n        Is short, but says enough."),
        ("", "    `{}`\n            Is short, but says enough."),
    ],
)
def test_each_parameter_of_a_docstring_is_a_chunk_in_every_style(heading, entry):
    entries = "".join(f"    {entry.format(name)}\n" for name in ("host", "port", "max_wait"))
    text = (
        f'def connect():\n    """Opens a connection to the server.\n\n    {heading}\n{entries}    """\n    return 1\n'
    )
    lines = text.split("\n")
    chunks = by_paragraph(outline("a.py", text), text, False).chunks
    assert [entry_name(lines[chunk.start_line - 1]) for chunk in chunks] == [None, "host", "port", "max_wait", None]


def test_a_documented_field_is_a_chunk_under_its_own_name():
    typings = "type O = {\n  /**\n   * Hidden too.\n   */\n  dot?: boolean;\n  x: 1; /* own */\n  y: 2;\n};\n"
    assert pieces("a.d.ts", typings) == [("O", "type O"), ("O.dot", "/**"), ("O", "x: 1;")]
    assert pieces("a.go", "package a\ntype T struct {\n\t// Waits.\n\tA int\n\tB int\n}\n")[2] == ("T.A", "// Waits.")
    python = (
        'class A:\n    #: Above.\n    x = 1\n    y: int = 2\n    """Below."""\n\n'
        "    def __init__(self):\n        #: Doc.\n        self.z = 1\n        # A mere remark.\n        self.w = 1\n"
    )
    assert [name for name, _ in pieces("a.py", python)] == ["A", "A.x", "A.y", "A.__init__", "A.z", "A.__init__"]
