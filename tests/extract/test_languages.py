import subprocess
import sys

import pytest

from dowse.languages.table import LANGUAGES, follows_calls, language_of
from extract.language_samples import SAMPLES
from extract.outlines import check


@pytest.mark.parametrize("path", SAMPLES)
def test_usual_forms(path):
    check(path, SAMPLES[path])


def test_every_language_has_a_sample():
    assert {language_of(path) for path in SAMPLES} == {language.name for language in LANGUAGES}


@pytest.mark.parametrize(
    ("path", "name"),
    [("a/b.PY", "python"), ("x/Rakefile", "ruby"), ("CMakeLists.txt", "cmake"), ("a.yml", "yaml"), ("a.py/b", "text")],
)
def test_language_of(path, name):
    assert language_of(path) == name


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("a.h", "int f(void);", "c"),
        ("a.h", "namespace a {}", "cpp"),
        ("a.h", "@interface A\n@end", "objc"),
        ("a.m", '#import "a.h"', "objc"),
        ("a.m", "function y = f(x)", "text"),
        ("a.pl", 'print "hello";', "perl"),
        ("a.pl", ":- module(a, []).", "prolog"),
        ("a.pl", "% Facts.\nparent(tom, bob).", "prolog"),
        ("a.pl", "use strict;\nprint f(1).\ng(2).\n'x';", "perl"),
        ("a.t", "use Test::More;", "perl"),
        ("a.t", "A test of Cram's:\n  $ ls", "text"),
    ],
)
def test_the_text_settles_a_shared_extension(path, text, name):
    assert language_of(path, text) == name


@pytest.mark.parametrize(("name", "is_followed"), [("objc", True), ("vue", True), ("sql", False), ("text", False)])
def test_follows_calls(name, is_followed):
    assert follows_calls(name) == is_followed


def test_records_and_languages_load_no_parser():
    program = "import sys, dowse.extract.records, dowse.languages.table; sys.exit('tree_sitter' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
