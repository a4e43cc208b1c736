from dowse.extract.outline import outline
from dowse.extract.paragraphs import by_paragraph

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

    assert starts("a.py", function(9)) == [["def", "connect():"], *([":param", f"p{n}:"] for n in range(9))]
    assert starts("a.py", function(2)) == [["def", "connect():"]]


def test_an_example_stays_with_its_introduction():
    section = f"Try this. {SENTENCE}\n\n```js\nfirst()\n\nsecond()\n```\n\n"
    assert starts("a.md", f"# Use\n\n{section * 3}") == [["#", "Use"], ["Try", "this."], ["Try", "this."]]
