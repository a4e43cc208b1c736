import pytest

from call_graph import graph_of


@pytest.mark.parametrize(
    ("path", "text", "is_test"),
    [
        ("tests/a.py", "def helper():\n    here()\n", True),
        ("a.py", "def test_total():\n    here()\n", True),
        ("a.py", "class TestCart:\n    def test_total(self):\n        here()\n", True),
        ("a.py", "@mark\n#[test]\ndef total():\n    here()\n", False),
        ("a.rs", "#[tokio::test]\nfn total() {\n    here();\n}\n", True),
        ("a.rs", "#[cfg(test)]\nmod checks {\n    fn total() {\n        here();\n    }\n}\n", True),
        ("a.rs", "#[inline]\nfn total() {\n    here();\n}\n", False),
    ],
)
def test_a_test_is_told_by_its_path_name_or_attribute(tmp_path, path, text, is_test):
    file = graph_of(tmp_path, {path: text}).files.at(path)
    assert file.is_test(file.around(text.count("\n", 0, text.index("here")) + 1), lambda: text) == is_test
