"""Uses as applications write them, beside those of `reference_samples`."""

import difflib

import pytest

from answering import answer, related
from call_graph import graph_of

POST = "class Post < ApplicationRecord\n  def initialize; end\n  def word_count; end\nend\n"
# In each, the file `use` has one sure use of the definition on every line that ends in a comment.
CASES = {
    "c:log_level": (
        "int log_level = 2;\n",
        "extern int log_level; //\nvoid a(void) { log_level++; } //\nvoid b(int log_level) { log_level++; }\n",
    ),
    "c:conf.size": (
        "struct conf { int size; };\nstruct other { int size; };\nstruct conf current;\n",
        "int a(void) { return current.size; } //\n",
    ),
    "cpp:Pump.Pump": (
        "namespace plant {\nstruct Pump {\n  Pump(int rate) {}\n};\n}\n",
        "void a() {\n  plant::Pump pump(1); //\n  std::make_unique<plant::Pump>(2); //\n}\n",
    ),
    "cpp:Box.as": (
        "struct Box {\n  template <class T> T as() {}\n};\n",
        "void a(Box box) { box.template as<int>(); } //\n",
    ),
    "rb:Post.initialize": (POST, "Post.new #\n"),
    "rb:Post.word_count": (
        POST,
        "Post.new.word_count #\nPost.create.word_count #\nclass Post\n  def a\n    b while word_count #\n  end\nend\n",
    ),
    "cs:Todo.Title": (
        "class Todo {\n  public string Title;\n}\nclass Store {\n  public Task<Todo> Find() {}\n}\n",
        "class A {\n  async void B(Store store) {\n    var todo = await store.Find().ConfigureAwait(false);\n"
        "    Show(todo.Title); //\n    Show(store.Find().Result.Title); //\n  }\n}\n",
    ),
    "java:Audited.level": ("@interface Audited {\n  int level();\n}\n", "@Audited(level = 1) class A {} //\n"),
    "php:Home.show": ("<?php\nclass Home {\n  function show() {}\n}\n", '<?php\nget([Home::class, "show"]); //\n'),
    "swift:Page.isOpen": (
        "struct Page {\n  @State var isOpen = false\n}\n",
        "extension Page {\n  func a() { sheet(isPresented: $isOpen) } //\n}\n",
    ),
    "dart:Cart.count": ("class Cart {\n  int count;\n}\n", "a(x) => switch (x) { Cart(:var count) => 2 }; //\n"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_marked_lines_are_the_uses(tmp_path, case):
    (ending, name), (defining, using) = case.split(":"), CASES[case]
    graph = graph_of(tmp_path, {f"own.{ending}": defining, f"use.{ending}": using})
    sites = graph.references(graph.files.at(f"own.{ending}").by_name[name][0])
    marked = [number for number, line in enumerate(using.split("\n"), 1) if line.endswith(("//", "#"))]
    assert [site.line for site in sites if site.is_confident] == marked


def test_a_glob_import_does_not_depend_on_what_was_asked_before(tmp_path):
    files = {
        "src/lib.rs": "mod conf;\nuse crate::conf::{Mode::*, PORT};\nfn go() { run(PORT, Fast); }\n",
        "src/conf.rs": "pub const PORT: u16 = 1;\npub enum Mode { Fast }\n",
    }
    graph = graph_of(tmp_path, files)
    port, _, fast = graph.files.at("src/conf.rs").definitions
    assert graph.references(port) and [site.line for site in graph.references(fast)] == [3]


def test_a_deleted_overload_leaves_its_calls_behind(tmp_path):
    old = ["class Fmt {\n", "  static void money(int a) {}\n", "  static void money(int a, int b) {}\n", "}\n"]
    new = old[:2] + old[3:]
    files = {"Fmt.java": "".join(new), "Bill.java": "class Bill {\n  void a() { Fmt.money(1, 2); }\n}\n"}
    diff = "".join(difflib.unified_diff(old, new, "a/Fmt.java", "b/Fmt.java"))
    [caller] = related(answer(tmp_path, files, "analyze_impact", diff=diff), "caller")
    assert caller["left_behind"]
