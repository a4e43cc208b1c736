"""Callers and callees agree: a call that may reach a definition is among that definition's callers."""

from pathlib import Path

import pytest

from call_graph import disagreements, graph_of
from extract.language_samples import SAMPLES
from extract.outlines import unmarked

PROJECT = Path(__file__).parents[2]
LONG = "very_long_" * 30
TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


def shell(name):
    return {"a.sh": f"{name}() {{ echo; }}\n", "b.sh": f"{name} now # here\n"}


def python(name):
    return {"a.py": f"def {name}(): pass\n", "b.py": f"from a import *\n{name}() # here\n"}


def javascript(name):
    return {"a.js": f"export function {name}() {{}}\n", "b.js": f"import * as a from './a'\na.{name}() // here\n"}


def ruby(name):
    return {"a.rb": f"def {name}(x)\nend\n", "b.rb": f"{name}(1) # here\n"}


def haskell(name):
    return {"A.hs": f"module A where\n{name} x = x\n", "B.hs": f"module B where\nimport A\nb = {name} 1 -- here\n"}


SPELLINGS = [
    *((shell, name) for name in ("run-all", "log::warn", "log.warn", "log:warn", "_", "a-1")),
    *((python, name) for name in ("größe_ändern", "合計を計算する", "ΣύνολοΤιμών", "_", "__", "x" * 90)),
    *((javascript, name) for name in ("$", "$$", "$get", "get$Value", "value$")),
    *((ruby, name) for name in ("is_empty?", "save_all!")),
    *((haskell, name) for name in ("foldAll'", "don'tStop")),
]

CART = "class Cart:\n    def __init__(self): pass\n    def total(self): pass\ndef helper(): pass\n"
DEFAULT = "export default function helper() {}\n"


def using(text):
    return {"a.py": CART, "b.py": f"from a import *\n{text}\n"}


# Each has one line that ends in "here", with a call that reaches the named definition.
CASES = {
    "a .m file": (
        "helper",
        {"a.c": "void helper(void) {}\n", "b.m": '#import "a.h"\nvoid run(void) {\n  helper(); // here\n}\n'},
    ),
    "a private name": ("A.#addUp", {"a.js": "class A {\n #addUp() {}\n run() {\n this.#addUp() // here\n }\n}\n"}),
    "a name in backticks": ("`adds up`", {"a.kt": "fun `adds up`() {}\nfun b() {\n `adds up`() // here\n}\n"}),
    "a name that is cut": (LONG[:200], python(LONG)),
    "a call beside a secret": ("helper", using(f"def run():\n    token = '{TOKEN}'\n    helper() # here")),
    "a variable": ("helper", using("def run():\n    first = helper\n    second = first\n    second() # here")),
    "a bound method": ("Cart.total", using("def run(cart: Cart):\n    add = cart.total\n    add() # here")),
    "a global": ("helper", using("other = helper") | {"c.py": "from b import other\nother() # here\n"}),
    "a field": (
        "Cart.__init__",
        using("class Shop:\n    maker = Cart") | {"c.py": "from b import Shop\nShop().maker() # here\n"},
    ),
    "a returned function": (
        "helper",
        using("def pick():\n    return helper") | {"c.py": "from b import pick\nit = pick()\nit() # here\n"},
    ),
    "a parameter that is a type": ("Cart.__init__", using("def run(maker: type[Cart]):\n    maker() # here")),
    "a list of types": (
        "Cart.__init__",
        using("def run(makers: list[type[Cart]]):\n    for each in makers:\n        each() # here"),
    ),
    "many aliases": (
        "helper",
        {"m0.py": "def helper(): pass\nn0 = helper\n"}
        | {f"m{n + 1}.py": f"from m{n} import n{n} as n{n + 1}\n" for n in range(12)}
        | {"z.py": "from m12 import n12\nn12() # here\n"},
    ),
    "many heirs": (
        "Cart.__init__",
        using("\n".join(f"class Heir{n}(Cart): pass" for n in range(30)))
        | {"c.py": "from b import Heir9\nclass Last(Heir9): pass\n", "d.py": "from c import Last\nLast() # here\n"},
    ),
    "new without a constructor": ("Cart", {"a.rb": "class Cart\nend\n", "b.rb": "Cart.new # here\n"}),
    "a qualified import's alias": (
        "Cart",
        {"Shop/Cart.php": "<?php\nclass Cart {}\n", "b.php": "<?php\nuse Shop\\Cart as Bag;\nnew Bag(); // here\n"},
    ),
    "a default export": ("helper", {"x/main.js": DEFAULT, "x/b.js": "import go from './main'\ngo() // here\n"}),
    "the folder above": ("helper", {"x/index.js": DEFAULT, "x/y/b.js": "const go = require('..')\ngo() // here\n"}),
    "a package's default export": (
        "helper",
        {
            "tools/package.json": '{"name": "tools"}',
            "tools/src/index.js": DEFAULT,
            "b.js": "import go from 'tools'\ngo() // here\n",
        },
    ),
    "an export renamed to default": (
        "helper",
        {
            "a.ts": "function helper() {}\nexport { helper as default }\n",
            "b.ts": "import { default as go } from './a'\ngo() // here\n",
        },
    ),
    "a default export passed on": (
        "helper",
        {
            "one.js": DEFAULT,
            "two.js": "export { default } from './one'\n",
            "b.js": "import go from './two'\ngo() // here\n",
        },
    ),
}


def check_called(root, name, files):
    graph = graph_of(root, files)
    [target] = [each for file in filter(None, map(graph.files.at, files)) for each in file.by_name.get(name, ())]
    lines = ((path, *line) for path, text in files.items() for line in enumerate(text.split("\n"), 1))
    [marked] = [(path, number) for path, number, line in lines if line.endswith(" here")]
    assert marked in [(site.file.path, site.line) for site in graph.callers(target)]
    assert not disagreements(graph, files)


@pytest.mark.parametrize(("project", "name"), SPELLINGS)
def test_a_name_is_found_however_it_is_spelt(tmp_path, project, name):
    check_called(tmp_path, name, project(name))


@pytest.mark.parametrize("case", CASES)
def test_a_call_is_found_from_its_target(tmp_path, case):
    check_called(tmp_path, *CASES[case])


@pytest.mark.parametrize(
    "text", ["def run(cart: Cart):\n    cart()", "cart = Cart()\ncart()", "class B(Cart):\n    def f(self): self()"]
)
def test_to_call_an_instance_is_not_to_construct_it(tmp_path, text):
    graph = graph_of(tmp_path, using(text))
    assert graph.calls_in(graph.files.at("b.py"), 3, 3)[0].targets == ()


def test_the_language_samples_agree(tmp_path):
    files = {path: unmarked(sample) for path, sample in SAMPLES.items()}
    assert not disagreements(graph_of(tmp_path, files), files)


@pytest.mark.parametrize(
    "pattern",
    [
        "server/dowse/extract/*.py",
        "server/dowse/query/graph/**/*.py",
        "vscode-extension/src/**/*.ts",
        "editors/**/*.lua",
    ],
)
def test_our_own_source_agrees(tmp_path, pattern):
    files = {
        path.relative_to(PROJECT).as_posix().removeprefix("server/"): path.read_text("utf-8")
        for path in PROJECT.glob(pattern)
    }
    assert files
    assert not disagreements(graph_of(tmp_path, files), files)
