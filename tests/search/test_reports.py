"""A whole report leads to the code that would have to change."""

import pytest

from dowse.query.reader import Reader
from dowse.query.reports.match import fits_report
from dowse.query.reports.ranking import rank_for_report
from dowse.query.reports.reading import is_report, read_report
from dowse.query.reports.retrieval import ReportRetrieval
from dowse.sources.scope import EVERYTHING, Scope
from indexing import snapshot_of
from support import function, paths, write

TITLE = "Checkout goes wrong now and then\n\nSince last week some customers cannot finish their order at all.\n"
# They share the title's words, as most of an application does.
RIVALS = {
    f"shop/{name}.py": f'def {name}(order):\n    """A step in the checkout of an order."""\n    return order.{name}\n'
    for name in ("address", "basket", "coupon", "delivery", "invoice")
}
STOCK = (
    "class Shelf:\n    def take(self, item):\n        return self.items.pop(item)\n\n\n"
    "class Depot:\n    def take(self, item):\n        return self.items.pop(item)\n\n\n"
    'def reserve(item, count):\n    raise ValueError(f"only {count} pieces of {item} remain in stock")\n'
)
SHOP = {**RIVALS, "shop/stock.py": STOCK}


def found(files, text, scope=EVERYTHING):
    """The path and name of each hit."""
    reader = Reader(snapshot_of(files))
    evidence = ReportRetrieval(reader, scope, read_report(text)).evidence(None)
    hits = reader.hits(rank_for_report(evidence, 10)) if evidence else []
    return [(hit.result.path, hit.result.symbol) for hit in hits]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("where do we retry a request after it has failed because of a timeout in the pool of connections", False),
        ("retry a request\nafter a failure", False),
        (TITLE, True),
        ("TypeError: oops\n    at charge (pay/card.ts:2:3)", True),
        ("结账失败\n从上周开始，有些顾客在点击付款按钮之后完全无法完成他们的订单。", True),
        ("word " * 65, True),
    ],
)
def test_a_report_is_told_from_a_question(text, expected):
    assert is_report(text) is expected


def test_a_report_is_read_in_parts():
    report = read_report(
        "<!-- Please fill in\nthe template -->\n## Title: `levy` rounds down\n- [x] I have searched the old issues\n"
        "The total of a cart is one cent short.\n```\nthese words are only a log\n```\nx = Cart().total(1, 2)\n"
    )
    assert report.title == ("`levy` rounds down", {"levy"})
    assert report.prose.text == "`levy` rounds down\nThe total of a cart is one cent short."
    assert "template" not in report.whole.text and "searched" not in report.whole.text
    assert {"Cart", "total"} <= report.whole.names


@pytest.mark.parametrize(
    ("clue", "expected"),
    [
        ("I think that `Depot.take` is at fault.", "Depot.take"),
        ("ValueError: only 3 pieces of teapot remain in stock", "reserve"),
        (
            'Traceback (most recent call last):\n  File "/srv/app/shop/stock.py", line 3, in take\nKeyError',
            "Shelf.take",
        ),
        ('Traceback (most recent call last):\n  File "C:\\app\\shop\\stock.py", line 90, in reserve\nOops', "reserve"),
    ],
)
def test_what_a_report_spells_out_outweighs_its_topic(clue, expected):
    assert found(SHOP, TITLE + clue)[0] == ("shop/stock.py", expected)


@pytest.mark.parametrize(
    ("path", "code", "trace"),
    [
        ("pay/card.go", "package pay\n\nfunc Charge() {\n\tgo1()\n}\n", "x/pay.Charge()\n\t/src/pay/card.go:4 +0x1d"),
        ("pay/card.ts", "export function charge() {\n  go();\n}\n", "    at charge (/srv/pay/card.ts:2:3)"),
        ("pay/Card.java", "class Card {\n  void charge() {\n  }\n}\n", "\tat pay.Card.charge(Card.java:2)"),
    ],
)
def test_frames_count_in_other_languages(path, code, trace):
    (first_path, name), *_ = found({**SHOP, path: code}, f"{TITLE}\n{trace}\n")
    assert (first_path, name.lower()[-6:]) == (path, "charge")


def test_a_link_chooses_among_the_functions_of_its_file():
    for line, name in ((3, "Shelf.take"), (8, "Depot.take")):
        hits = found(SHOP, f"{TITLE}See https://example.org/shop/blob/main/shop/stock.py#L{line}")
        assert next(symbol for path, symbol in hits if path == "shop/stock.py") == name


def test_a_clue_counts_at_either_end_of_a_long_log():
    log = "".join(f"2026-01-01 worker{n} answered probe {n} after {n} ms\n" for n in range(1_700))
    clue = "ValueError: only 3 pieces of teapot remain in stock\n"
    for text in (f"{TITLE}```\n{log}{clue}```", f"{TITLE}```\n{clue}{log}```"):
        assert found(SHOP, text)[0] == ("shop/stock.py", "reserve")


def test_code_comes_before_the_tests_and_docs_that_talk_about_it():
    text = "Reserving more pieces than remain in stock\n\nWhen too few pieces remain, reserve should say so."
    talk = {
        "tests/test_stock.py": 'def test_reserving_more_than_remain_in_stock():\n    reserve("few pieces", 3)\n',
        "docs/stock.md": "# Stock\n\nReserving is refused if too few pieces remain in stock, and reserve says so.\n",
    }
    assert found({**SHOP, **talk}, text)[0] == ("shop/stock.py", "reserve")


def test_a_short_failure_gives_its_test_and_then_the_code():
    files = {
        "url/url.go": "package url\n\nfunc RootURL(address string) string {\n\treturn address\n}\n",
        "url/url_test.go": 'package url\n\nfunc TestRootURL(t *testing.T) {\n\tif got := RootURL("a"); got != "b" {\n'
        '\t\tt.Errorf("Wrong root: %q", got)\n\t}\n}\n',
    }
    log = '--- FAIL: TestRootURL (0.00s)\n    url_test.go:5: Wrong root: "a"\nFAIL\nFAIL\tshop/url\t0.004s'
    # The code should come first, but every word here is the test's, which outweighs what a test is marked down by.
    assert found(SHOP | files, log)[:2] == [("url/url_test.go", "TestRootURL"), ("url/url.go", "RootURL")]


def test_pasted_code_finds_itself_even_in_a_test():
    test = "def test_reserve():\n    with raises(ValueError, match='remain in stock'):\n        reserve(item, count)\n"
    test += "    assert depot.take(item) is item and not shelf.items\n"
    assert found({**SHOP, "tests/test_stock.py": test}, test)[0] == ("tests/test_stock.py", "test_reserve")


def test_a_long_function_takes_one_place():
    long = "def checkout(order):\n" + "".join(f"    order.customers.finish({n})\n" for n in range(200))
    hits = found({**SHOP, "shop/flow.py": long}, TITLE)
    assert hits.count(("shop/flow.py", "checkout")) == 1 and len(hits) > 1


def test_a_scope_holds_whatever_the_report_names():
    hits = found({**SHOP, "web/cart.py": function("checkout")}, TITLE + "`Depot.take`", Scope(("web",)))
    assert hits == [("web/cart.py", "checkout")]


@pytest.mark.parametrize("text", ["<!-- " + "a b\n" * 20 + "-->", "? !\n" * 20, "the of\n" * 20, "\ud800 x\n" * 20])
def test_a_report_that_says_nothing_finds_nothing(text):
    assert found(SHOP, text) == []


def test_a_report_about_another_program_is_a_weak_match():
    def fits(text):
        snapshot, report = snapshot_of(SHOP), read_report(text)
        evidence = ReportRetrieval(Reader(snapshot), EVERYTHING, report).evidence(None)
        return fits_report(snapshot, EVERYTHING, report, evidence)

    assert fits(TITLE + "ValueError: only 3 pieces of teapot remain in stock")
    assert not fits("Shader compilation stalls\n\nOn some graphics cards, textures flicker in the wrong order.")


def test_a_report_is_answered_with_vectors_and_buffers(host, tmp_path):
    host.index(root := write(tmp_path / "w", SHOP))
    host.open_file(root / "shop/draft.py", function("settle_up"))
    reply = host.search(root, TITLE + "It began when I added `settle_up` to shop/draft.py.")
    assert (paths(reply)[0], reply["results"][0]["source"], reply["match"]) == ("shop/draft.py", "buffer", "strong")


SHADERS = "On some graphics cards, textures flicker while shaders are compiled, and the driver stalls for seconds.\n"


@pytest.mark.parametrize(
    "text",
    [
        f"Checkout\n\n{SHADERS}",
        f"### Describe the order\n\n{SHADERS}",
        f"Shader compilation stalls\n{SHADERS}main.main()\n\t/home/me/viewer/main.go:4 +0x1d",
        'Traceback (most recent call last):\n  File "gl.py", line 3, in draw\nRuntimeError: shader linkage stalls',
        "TypeError: order checkout\n    at draw (/srv/viewer/src/index.ts:12:5)",
    ],
)
def test_what_any_program_shares_is_no_sign_of_a_match(text):
    others = {"main.go": "package main\n\nfunc main() {\n\trun()\n}\n", "log.py": function("most_recent_traceback")}
    others["web/src/index.ts"] = "export function boot() {\n  run();\n}\n"
    snapshot, report = snapshot_of(SHOP | others), read_report(text)
    evidence = ReportRetrieval(Reader(snapshot), EVERYTHING, report).evidence(None)
    assert not fits_report(snapshot, EVERYTHING, report, evidence)


def test_a_report_may_start_with_a_fence():
    report = read_report("```\nthese words are only a log\n```\nThe total of a cart is one cent short.")
    assert report.prose.text.split("\n")[1:] == ["The total of a cart is one cent short."]


def test_a_report_leads_to_what_it_copies_from_the_program(keyword_host, tmp_path):
    files = {
        "locales/de.json": '{\n"errors": {"e1": "Der Betrag ist zu hoch"},\n"b1": "Jetzt sofort alles kaufen"\n}\n',
        "web/form.js": 'function submit() {\n  show(t("errors.e1"));\n}\n',
        "web/button.js": 'function draw() {\n  show(t("b1"));\n}\n',
        "web/urls.js": 'app.put("/v1/carts/:id/pay", finish);\n',
    }
    keyword_host.index(root := write(tmp_path / "w", SHOP | files))

    def first(text):
        return paths(keyword_host.search(root, text))[0]

    assert first(TITLE + "Es erscheint „Der Betrag ist zu hoch“.") == "web/form.js"
    assert first(TITLE + "\n> Der Betrag ist zu hoch\r\n") == "web/form.js"
    assert first(TITLE + 'I click on "Jetzt sofort alles kaufen".') != "web/button.js"
    assert first(f"PUT /v1/carts/7/pay: {TITLE}") == "web/urls.js"
    assert first(TITLE + "\x1b[31mValueError\x1b[0m: \x1b[1monly 3 pieces of \x1b[1mtea remain \x1b[0min stock") == (
        "shop/stock.py"
    )
