"""Definitions that a call makes, and the heads of those whose text is rewritten for the grammar."""

import pytest

from extract.outlines import check, checked_outline


def test_methods_that_ruby_calls_make():
    sample = """
        class Post  « class Post
          attr_reader :title, "body"  « field Post.title « field Post.body
          private attr_writer(*%i[slug])  « field Post.slug
          belongs_to :author, inverse_of: :posts  « field Post.author
          scope :recent, -> { order(:id) }  « method Post.recent
          delegate :name, to: :author  « method Post.name
          delegate :email, to: :author, prefix: true
          def_delegators :@tags, :size  « method Post.size
          alias heading title  « method Post.heading
          alias_method :text, :body  « method Post.text
          define_method(:draft?) { true }  « method Post.draft?
        end
        Point = Struct.new(:x)  « constant Point « field Point.x
        scope :admin do
        end
    """
    check("post.rb", sample)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.kt", 'package a\n/** Doc. */\n@A\n@B(\n  "x"\n)\nclass C {\n}\n'),
        ("a.groovy", "package a\n/** Doc. */\n@A\n@B(\n  'x'\n)\nclass C {\n}\n"),
        ("a.sol", "pragma solidity ^0.8.0;\n/// Doc.\ncontract\n\n\n\nC {\n}\n"),
        ("a.rs", 'cfg_rt! {\n/// Doc.\n#[a]\n#[b(\n  "x"\n)]\nstruct C {\n}\n}\n'),
    ],
)
def test_a_definition_keeps_its_doc_and_annotations(path, text):
    [found] = checked_outline(path, text).definitions
    assert (found.doc_start, found.doc_end, found.start_line, found.name_line, found.end_line) == (2, 2, 3, 7, 8)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.cpp",
            "struct A {\n  void foreach(Fn f, int n) {}\n  void go() {\n    foreach (const A::B &b, all) { f(b); }\n"
            "    Q_FOREACH(b, all) { f(b); }\n  }\n};\n",
            "A A.foreach A.go",
        ),
        ("a.graphql", 'extend schema @link(url: "a", import: ["@key"])\ntype A {\n  b: ID\n}\n', "A A.b"),
        ("a.ps1", 'function A { 1 }\nfunction B { $y = @"\nc\n"@\n $z = $x ?? 1; $z ??= 2 }\n', "A B"),
        (
            "a.jl",
            'module Shop\nfunction a(x)\n    y = [1, 2\nend\n"""\nend\n"""\nb(x) = 1\n'
            "module Inner\nstruct C end\nend\nd(x) = 1\nend # module\ne(x) = 1\n",
            "Shop Shop.a Shop.b Shop.Inner Shop.Inner.C Shop.d e",
        ),
    ],
)
def test_what_the_grammar_misreads_leaves_the_names_right(path, text, expected):
    assert [each.name for each in checked_outline(path, text).definitions] == expected.split()
