from dataclasses import replace

import pytest

from dowse.index.merging import merged
from dowse.index.vectors import QueryVector
from dowse.query.reader import Reader
from dowse.query.search.query import read_query
from dowse.query.search.ranking import rank
from dowse.query.search.retrieval import Retrieval
from dowse.query.search.similar import find_similar
from dowse.query.search.symbols import find_symbols
from dowse.query.snippets import needles
from dowse.sources.scope import EVERYTHING, Scope
from indexing import model, shown, snapshot_of, view_of
from support import LIBRARY, function


def search(files, text, embed=False, scope=EVERYTHING, max_tokens=None, explain=False):
    snapshot, query = snapshot_of(files, embed), read_query(text)
    query_vector = QueryVector.of(model().fingerprint, model().embed_query(query.gist)) if embed else None
    evidence = Retrieval(snapshot, scope, query, 10).evidence(query_vector)
    hits = rank(evidence, query, 10, explain) if evidence else []
    return shown(Reader(snapshot).hits(hits), needles(query.words), max_tokens)


@pytest.mark.parametrize(
    ("query", "symbol"),
    [("spin a photo", "turnCover"), ("penalty for tardiness", "overdue_fee"), ("write a letter", "notify_member")],
)
def test_meaning_finds_what_words_cannot(query, symbol):
    assert search(LIBRARY, query) == []
    assert search(LIBRARY, query, embed=True)[0]["symbol"] == symbol


@pytest.mark.parametrize("embed", [False, True])
@pytest.mark.parametrize("query", ["overdue_fee", "overdueFee", "overdue_fee()", "overdue fees"])
def test_a_definition_beats_its_uses_and_its_tests(query, embed):
    files = LIBRARY | {"tests/test_fines.py": "def test_overdue_fee():\n    assert overdue_fee(1) < overdue_fee(2)\n"}
    assert search(files, query, embed)[0]["symbol"] == "overdue_fee"


def test_the_only_use_of_a_word_beats_what_merely_sounds_like_it():
    animals = "".join(function(name) for name in ("striped_horse", "lion", "giraffe", "antelope") * 20)
    assert search({"animals.py": animals, "deep/in/here/x.py": "print('zebra')\n"}, "zebra", True)[0]["symbol"] is None


def test_a_word_that_most_of_a_file_uses_says_little_about_which_function():
    writer = "".join(f"def write_{name}(out):\n    out.markdown()\n" for name in ("table", "list", "link", "note"))
    files = {f"other{n}.py": f"def read{n}():\n    return quote\n" for n in range(4)}
    files["writer.py"] = writer + "def write_aside(out):\n    out.quote()\n"
    parts = {hit["symbol"]: hit["explain"] for hit in search(files, "markdown quote", explain=True)}
    common, rare = parts["write_table"], parts["write_aside"]
    assert common["unit.words"] > rare["unit.words"]
    assert common["unit.words_rare_in_its_file"] < rare["unit.words_rare_in_its_file"]


def test_namesakes_are_counted_within_a_file():
    text = "".join(f"class {name}:\n" + "    x = 1\n" * 70 + "    def close(self):\n        pass\n" for name in "AB")
    view = merged([view_of("a.py", text + function("start")), view_of("b.py", function("close"))])
    segment = view.segment
    counts = {
        segment.names[number]: count
        for chunk, count in enumerate(segment.chunk_namesakes)
        if (number := segment.definition_of(chunk)) is not None
    }
    assert [counts[name] for name in ("A.close", "B.close", "start", "close")] == [2, 2, 1, 1]


def test_every_line_is_findable_and_ranges_match_the_file():
    body = [f"    step = 'needle{chr(97 + n // 26)}{chr(97 + n % 26)}x'" for n in range(250)]
    lines = ["LOOSE = 'zebra'", "# 计算总价", "def one(): return 'привет'", "def long():", *body]
    for query, line in {"zebra": 1, "总价": 2, "Привет": 3, "needleaax": 5, "needlejpx": 254}.items():
        best = search({"a.py": "\n".join(lines)}, query)[0]
        assert best["start_line"] <= line <= best["end_line"] < best["start_line"] + 100
        assert best["snippet"] == "\n".join(lines[best["start_line"] - 1 : best["end_line"]])


@pytest.mark.parametrize(
    ("query", "symbol"),
    [
        ("данные", "получитьДанные"),
        ("получитьданные", "получитьДанные"),
        ("φόρου", "υπολογισμόςΦόρου"),
        ("税", "计算税率"),
    ],
)
def test_a_word_is_found_inside_a_name_in_any_script(query, symbol):
    text = "\n\n".join(map(function, ["получитьДанные", "υπολογισμόςΦόρου", "计算税率", "计算总价"]))
    assert [hit["symbol"] for hit in search({"a.py": text}, query)] == [symbol]


def test_a_long_hit_shows_its_best_lines_and_its_signature():
    filler = "".join(f"    value_{n} = compute({n})\n" for n in range(25))
    text = f"def process(order,\n            rush):\n{filler}    refund(order.deposit)\n{filler}"
    (hit,) = search({"a.py": text}, "refunding deposits", max_tokens=200)
    assert "refund(order.deposit)" in hit["snippet"] and len(hit["snippet"]) < 400
    assert "\n".join(text.split("\n")[hit["snippet_line"] - 1 :]).startswith(hit["snippet"])
    assert hit["signature"] == "def process(order, rush)"


def test_filters_come_before_the_limit():
    files = {f"many/m{n}.py": function(f"parse_invoice_{n}") for n in range(60)} | {"few/x.rb": "puts 'invoice'\n"}
    for scope in (Scope(within=("few",)), Scope(endings=(".rb",))):
        assert [hit["path"] for hit in search(files, "parse invoice", scope=scope)] == ["few/x.rb"]


def test_explain_names_each_part():
    parts = search(LIBRARY, "overdue fee", embed=True, explain=True)[0]["explain"]
    assert {"file.words_in_file", "unit.meaning"} <= set(parts)


def test_code_that_handles_passwords_is_found_but_a_secret_is_not():
    token = "gh" + "p_" + "Xk29LmQ8vB4n" + "Rt7Yw3Zc6Hd1" + "Js5Fa0GpUe8N"
    text = f'def login(password):\n    return check(password)\n\n\ndef push():\n    send("{token}", walrus)\n'
    files = {"a.py": text, "notes.md": f"# Use {token}\n"}
    assert "check(password)" in search(files, "password")[0]["snippet"]
    assert search(files, token[4:]) == []
    (found,) = search(files, "walrus")
    assert found["masked"] == 1 and "MASKED_SECRET".ljust(len(token), "_") + '", walrus)' in found["snippet"]


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("settle", "Loan.settle"),
        ("Fine::settle", "Fine.settle"),
        ("loan", "Loan"),
        ("ovfee", "overdue_fee"),
        ("notify_memebr", "notify_member"),
    ],
)
def test_symbols(name, found):
    files = LIBRARY | {"tests/other.py": "class Fine:\n    def settle(self):\n        pass\n"}
    assert find_symbols(snapshot_of(files), EVERYTHING, name, 10)[0].name == found


def test_approximate_names_are_marked(keyword_host, library):
    def marks(name):
        reply = keyword_host.do("find_symbol", library, name=name)
        return reply["results"][0].get("approximate", False), any("approximate" in note for note in reply["notes"])

    for name in ("settle", "Loan::settle()", "fines.overdue_fee", "lending.loans.Loan.settle"):
        assert marks(name) == (False, False), name
    for name in ("setle", "Fine.settle", "ovfee", "loan"):
        assert marks(name) == (True, True), name


@pytest.mark.parametrize("embed", [False, True])
def test_a_copy_with_changed_names_is_the_most_similar(embed):
    shape = """def {0}({1}):
    {2} = 0
    for {3} in {1}:
        if {3}.{4} > 0:
            {2} += {3}.{4}
    return {2}
"""
    original = shape.format("sum_prices", "items", "total", "item", "price")
    files = LIBRARY | {
        "a.py": original,
        "copy.py": shape.format("weigh", "birds", "grams", "bird", "mass"),
        "topic.py": "def sum_prices_fast(items):\n    total = sum(item.price for item in items)\n    return total\n",
    }
    snapshot = snapshot_of(files, embed)
    hits = find_similar(Reader(snapshot), EVERYTHING, snapshot.find("a.py"), 0, 3)
    assert [hit.place.path for hit in hits[:2]] == ["copy.py", "topic.py"]


@pytest.mark.parametrize("text", ["shop/cart.py", "the total in ./web-app/shop/cart.test.ts is wrong"])
def test_a_path_is_read_alike_with_either_slash(text):
    assert replace(read_query(text.replace("/", "\\")), text=text) == read_query(text)
    assert read_query(r"App\Models\User").names == {"App.Models.User": True}
