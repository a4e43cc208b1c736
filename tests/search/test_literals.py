import json

import pytest

from dowse.query.reader import Reader
from dowse.query.search.literals.finding import LiteralSearch
from dowse.sources.scope import EVERYTHING
from dowse.sources.translations import is_translation
from indexing import segment_of, shown, snapshot_of
from support import paths, write


def literals(files, query):
    """The path and line of each place that is put first."""
    findings = LiteralSearch(Reader(snapshot_of(files)), EVERYTHING).findings(query)
    return [(found.result.path, found.name_line) for found in findings]


@pytest.mark.parametrize(
    ("path", "code", "query"),
    [
        ("a.go", 'var e = fmt.Errorf("user %d not found", id)', "user 42 not found"),
        ("a.go", 'var e = fmt.Errorf("user %d not found", id)', "user %d not found"),
        ("a.go", "var e = fmt.Errorf(`store: user %q not found: %v`, id, e)", 'user "alice" not found'),
        ("a.py", 'fail(f"Order {order.id!r} has shipped")', "ValueError: Order 'A-17' has shipped."),
        ("a.py", 'fail("The disk is full, "\n     "so nothing was saved")', "The disk is full, so nothing was saved"),
        ("a.py", 'fail("can\'t open %(name)s for writing")', "can't open /tmp/a.txt for writing"),
        ("a.ts", "fail(`Timed out after ${limit}ms`)", "Timed out after 500ms"),
        ("A.java", 'class A { String s = "Unknown command: " + name; }', "Unknown command: frobnicate"),
        ("a.js", 'fail("seat " + seat.id + " is taken")', "seat 12 is taken"),
        ("a.rb", 'raise "no route for #{verb} here"', "no route for PATCH here"),
        ("a.rs", "#[error(\"invalid header {0}\")]\nstruct E<'a>(&'a str);", "invalid header X-Id"),
        ("a.c", '#define FULL "the queue is full"', 'where is "queue is full" logged'),
        ("a.tsx", "const a = <p>Nothing here yet</p>;", "Nothing here yet"),
        ("a.py", 'fail(f"用户{name}不存在")', "用户42不存在"),
        ("a.py", 'show("sign in")', '"sign in"'),
        ("a.py", 'log("Unable to send mail")', 'time=2026-01-02T10:00:00Z level=WARN msg="Unable to send mail" id=1'),
        (
            "a.go",
            "var e = fmt.Errorf(`store: unable to add feed %q: %v`, url, e)",
            '2026/01/02 10:00:00 [ERROR] store: unable to add feed "a": pq: duplicate key value violates a constraint',
        ),
        ("a.go", 'var r = put("PUT /v1/feeds/{feedID}/refresh")', "/v1/feeds/{feedID}/refresh"),
        ("a.js", "app.get('/users/:id/posts', list)", "GET https://example.org/api/users/7/posts?page=2"),
        ("a.py", 'path("books/<int:pk>/", view)', "/books/3/"),
        ("a.py", 'url = os.environ["DATABASE_URL"]', "DATABASE_URL"),
        ("a.js", "listen(process.env.PORT)", "PORT"),
        ("a.sh", 'echo "${CACHE_DIR}/x"', "$CACHE_DIR"),
        ("a.js", "request.get('X-Request-Id')", "X-Request-Id"),
    ],
)
def test_a_literal_is_found(path, code, query):
    assert literals({path: code + "\n"}, query) == [(path, 1)]


@pytest.mark.parametrize(
    ("path", "code", "query"),
    [
        ("a.py", '# Says "user 42 not found".', "user 42 not found"),
        ("a.go", '/* Reads "DATABASE_URL". */', "DATABASE_URL"),
        ("a.py", 'def f():\n    """The user was not found."""', "The user was not found"),
        ("a.md", 'It says "user 42 not found".', "user 42 not found"),
        ("tests/test_a.py", 'check("serves static files")', "serves static files"),
        ("a.py", 'show("static files")', "static files"),
        ("a.py", 'fail("%s not found")', "code that handles a page which is not found"),
        ("a.py", 'fail("user %d not allowed")', "user 42 not found"),
        ("a.py", 'kind = "JSON"', "JSON"),
        ("a.js", "app.get('/users/:id', show)", "/users/7/posts"),
        ("a.py", 'MAX_SIZE = 3\nlook_up("MAX_SIZE")', "MAX_SIZE"),
        ("a.py", 'def overdue_fee():\n    log("overdueFee")', "overdueFee"),
        ("cart.py", 'def total():\n    patch("cart.total")', "cart.total"),
    ],
)
def test_what_is_no_literal(path, code, query):
    assert literals({path: code + "\n"}, query) == []


def test_code_is_found_below_a_docstring_that_is_cut_in_two():
    text = 'def f():\n    """\n' + "    More.\n" * 70 + '    """\n    fail("the shelf is empty")\n'
    assert literals({"a.py": text}, "the shelf is empty") == [("a.py", 74)]


def test_a_route_is_served_before_it_is_requested():
    files = {"a.go": 'var a = get(Sprintf("/feeds/%d/icon", id))\n', "b.go": 'var b = Handle("/feeds/{id}/icon", it)\n'}
    assert literals(files, "/feeds/7/icon") == [("b.go", 1), ("a.go", 1)]


def test_a_short_snippet_shows_the_literal_among_its_likes():
    text = 'get("/feeds/{id}/icon")\n' + "pass\n" * 20 + 'get("/feeds/icon/feeds/icons")\n' * 30
    findings = LiteralSearch(Reader(snapshot_of({"a.py": text})), EVERYTHING).findings("/feeds/7/icon")
    assert shown(findings, ["feed", "icon"], max_tokens=160)[0]["snippet"].startswith('get("/feeds/{id}/icon")')


def test_a_literal_beside_a_secret_is_found():
    token = "gh" + "p_" + "Xk29LmQ8vB4n" + "Rt7Yw3Zc6Hd1" + "Js5Fa0GpUe8N"
    files = {"a.py": f'def push():\n    send("{token}", "push was not allowed")\n'}
    assert literals(files, "push was not allowed") == [("a.py", 2)]


@pytest.mark.parametrize(
    "query", ['" "', '"   "', "/", "//", "%s", "{} {}", "...", "'", "\\", '"{a} b"', "/{a}", "a" * 600]
)
def test_odd_queries_find_nothing(query):
    assert literals({"a.py": 'show("", "%s", "/", "{}", "c")\n', "locales/en.json": '{"": "", "a": "{}"}'}, query) == []


SENTENCE = "Your basket holds 3 books"


@pytest.mark.parametrize(
    ("path", "catalog", "use"),
    [
        ("locales/en.json", '{\n"cart.size": "Your basket holds %d books"}', 't("cart.size")'),
        (
            "i18n/en/shop.json",
            '{"a": {"b": "c"}, "cart": {\n"size_other": "Your basket holds {{n}} books"}}',
            "t('shop:cart.size')",
        ),
        ("messages/en.json", '{"Cart": {\n"size": "Your basket holds {n} books"}}', 'use("Cart")("size")'),
        ("_locales/en/messages.json", '{"cartSize": {\n"message": "Your basket holds $n books"}}', 'get("cartSize")'),
        ("config/locales/en.yml", "en:\n  size: Your basket holds %{n} books\n  other: x", 't("size")'),
        ("locales/en.yml", "cart:\n  size: >\n    Your basket\n    holds %{n} books", 't("cart.size")'),
        ("po/en.po", 'msgid "%d in the cart"\nmsgstr ""\n"Your basket "\n"holds %d books"', '_("%d in the cart")'),
        ("messages_en.properties", "# Shop\ncart.size = Your basket holds {0} books", 'get("cart.size")'),
        (
            "res/values/strings.xml",
            '<resources>\n<string name="cart_size">Your basket holds <b>%1$d</b> books</string>',
            "show(R.string.cart_size)",
        ),
        ("l10n/app_en.arb", '{\n"cartSize": "Your basket holds {n} books"}', "show(l10n.cartSize(3))"),
        ("lang/en/cart.php", "<?php return [\n'size' => 'Your basket holds :n books'];", "__('cart.size')"),
        ("en.lproj/Main.strings", '/* Shop */\n"cart.size" = "Your basket holds %d books";', 'local("cart.size")'),
    ],
)
def test_a_sentence_leads_to_its_key_and_the_key_to_the_code(path, catalog, use):
    files = {path: catalog + "\n", "a.js": f"// The size of the cart.\n{use}\n", "b.js": "cart.size = cartSize;\n"}
    assert literals(files, SENTENCE) == [(path, 2), ("a.js", 2)]
    assert not segment_of(path, catalog).vector_keys.any()


@pytest.mark.parametrize(
    "path",
    ["i18n/index.ts", "src/lang/go.ts", "languages/ts.json", "Translation/composer.json", "app.properties", "en.json"],
)
def test_what_is_no_translation(path):
    assert not is_translation(path)


def test_literals_come_first_and_twenty_languages_take_one_place(keyword_host, tmp_path):
    languages = "ar bg cs da el en es fi fr he hu it ja ko nl pl pt ru sv tr".split()
    catalogs = dict.fromkeys(languages, "Remove this feed") | {
        "de": "Dieses Abonnement entfernen",
        "zh": "删除此订阅源",
    }
    files = {
        f"locales/{name}.json": json.dumps({"feed": {"drop": said}}, indent=1, ensure_ascii=False)
        for name, said in catalogs.items()
    }
    files |= {
        f"feeds/remove_{n}.py": f"def remove_feed_{n}(user):\n    # This user is not found.\n    pass\n"
        for n in range(25)
    }
    files |= {"menu.js": "button(t('feed.drop'));\n", "store.py": 'def load(n):\n    fail(f"user {n} not found")\n'}
    files |= {"tests/test_store.py": 'check("user 42 not found")\n'}
    root = write(tmp_path / "w", files)

    assert paths(keyword_host.search(root, "user 42 not found"))[0] == "store.py"
    assert paths(keyword_host.search(root, "feed.drop"))[0] == "menu.js"
    for language in ("en", "de", "zh"):
        reply = keyword_host.search(root, catalogs[language])
        assert paths(reply)[:2] == [f"locales/{language}.json", "menu.js"]
        assert reply["results"][0]["snippet"].strip() == f'"drop": "{catalogs[language]}"'
        assert sum(path.startswith("locales/") for path in paths(reply)) == 1
    assert paths(keyword_host.search(root, catalogs["de"], extensionFilter=[".js"])) == ["menu.js"]


def test_a_note_says_when_skipped_files_might_hold_the_answer(keyword_host, library):
    write(library, {"config/routes.json": '{"path": "/v2/overdue/fees"}', "prod.env": "A=1"})

    def is_told(query, path=library, **arguments):
        return any("1 JSON file that" in note for note in keyword_host.search(path, query, **arguments)["notes"])

    assert is_told("/v2/overdue/fees") and is_told("zebra") and is_told("fee", extensionFilter=[".py", ".json"])
    assert not is_told("overdue fee") and not is_told("desk@example.org") and not is_told("zebra", library / "web")
    assert not is_told("zebra", extensionFilter=[".py"])


def test_a_path_finds_its_file_and_line():
    files = {"shop/cart.py": "def add():\n    pass\n\n\ndef drop():\n    pass\n", "web/cart.py": "x = 1\n"}
    assert literals(files, "shop/cart.py") == [("shop/cart.py", 1)]
    assert literals(files, "/srv/shop/cart.py:6:2") == [("shop/cart.py", 6)]
    assert literals(files, r"C:\My Work\shop\cart.py:6") == [("shop/cart.py", 6)]
    assert literals(files, "cart.py") == literals(files, "mall/cart.py") == []


def test_a_part_of_a_quoted_phrase_is_not_the_phrase():
    assert literals({"a.py": 'show("Arrow binding")\n'}, '"arrow binding distance"') == []


def test_a_route_that_stands_nowhere_is_a_weak_match(keyword_host, tmp_path):
    keyword_host.index(root := write(tmp_path / "w", {"feeds.py": 'def refresh_feeds():\n    put("/v1/feeds")\n'}))
    reply = keyword_host.search(root, "/feeds/42/refresh")
    assert reply["match"] == "weak" and any("this route" in note for note in reply["notes"])
