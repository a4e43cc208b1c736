"""Half-typed and extreme text."""

import time

import pytest

from dowse.extract import outline as outline_module
from extract.language_samples import SAMPLES
from extract.outlines import checked_outline

# The text around the members, a whole member, and half-typed ones.
HOLDERS = {
    "a.py": ("class A:\n%s", "def %s(self):\n    return 1", ["def x(self,", "def x(self):\n    y = f([1,"]),
    "a.js": ("class A {\n%s\n}", "%s() {\n  return 1;\n}", ["x() {", "x() {\n  if (y) {\n}", "x() {\n  }\n}"]),
    "a.ts": ("export class A {\n%s\n}", "%s(): number {\n  return 1;\n}", ["x(a: ", "x() {\n  f(`a\n}"]),
    "A.java": ("class A {\n%s\n}", "int %s() {\n  return 1;\n}", ["void x(int", "void x() {\n  if (y) {\n}"]),
    "a.rs": ("impl A {\n%s\n}", "fn %s() {\n  1\n}", ["fn x(a: ", "fn x() {\n  match y {\n}"]),
    "a.kt": ("class A {\n%s\n}", "fun %s() {\n  f()\n}", ["fun x(a: ", "fun x() {\n  if (y) {\n}"]),
    "a.cc": ("class A {\n%s\n};", "int %s() {\n  return 1;\n}", ["void x(int", "void x() {\n  if (y) {\n}"]),
    "a.php": ("<?php\nclass A\n{\n%s\n}", "function %s()\n{\n  f();\n}", ["function x(", "function x() {"]),
    "a.rb": ("class A\n%s\nend", "def %s\n  1\nend", ["def x(a,", "def x\n  if y\nend"]),
    "a.ex": ("defmodule A do\n%s\nend", "def %s do\n  1\nend", ["def x(a,", "def x do\n  if y do\nend"]),
}


@pytest.mark.parametrize(("path", "broken"), [(path, broken) for path in HOLDERS for broken in HOLDERS[path][2]])
def test_whole_members_survive_a_half_typed_one(path, broken):
    holder, whole, _ = HOLDERS[path]
    members = "\n\n".join([whole % "before", broken, whole % "later", whole % "last"])
    text = holder % "\n".join(f"    {line}".rstrip() for line in members.split("\n"))
    heights = {found.name: found.end_line - found.start_line for found in checked_outline(path, text).definitions}
    assert [heights.get(name) for name in ("A.before", "A.later", "A.last")] == [whole.count("\n")] * 3


@pytest.mark.parametrize("path", SAMPLES)
@pytest.mark.parametrize("text", ["x = " + "(" * 20_000, "x = " + "(" * 20_000 + ")" * 20_000], ids=len)
def test_deep_nesting_is_bounded(path, text):
    started = time.thread_time()
    assert len(checked_outline(path, text).chunks) == 1
    assert time.thread_time() - started < 3


def test_deeply_nested_markdown_keeps_its_headings():
    text = ">" * 5_000 + " a\n\n" + "".join("  " * depth + "- a\n" for depth in range(600)) + "\n# End\n"
    assert [found.name for found in checked_outline("a.md", text).definitions] == ["End"]


def test_a_minified_line_gives_one_chunk():
    assert len(checked_outline("a.js", "function é(){};" * 20_000).chunks) == 1


def test_a_slow_parse_falls_back_to_lines(monkeypatch):
    monkeypatch.setattr(outline_module, "_BASE_SECONDS", -60)
    assert checked_outline("a.py", "def f():\n    pass\n" * 500).definitions == []
