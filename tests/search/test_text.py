"""Text search over a workspace, through the daemon, the terminal and the page of MCP."""

import json
import re

import msgspec
import pytest

from dowse.api.arguments import SearchText
from dowse.api.operations import SEARCH_TEXT
from dowse.mcp.render import render
from support import write

SECRET = "Vd8Kq2Nw7Xr4" + "Lc9Tb3Hm6Zs1" + "Fy5Gj0PaUe2R"
TOKEN = "gh" + "p_" + SECRET
CART = "# levy\nclass Cart:\n    rate = levy\n\n    def total(self):\n        é = levy(levy(1))\n        return é\n"
CELLS = [{"cell_type": "markdown", "source": ["# Title"]}, {"cell_type": "code", "source": ["x = 1\n", "gauge(x)"]}]
FILES = {
    ".dowse.toml": "",
    ".gitignore": "scratch.py\n",
    "scratch.py": "levy\n",
    "shop/cart.py": CART,
    "saved/crlf.txt": b"a\r\nquay\r\n",
    "saved/bom.txt": b"\xef\xbb\xbfquay",
    "saved/wide.txt": "a\r\n\fb\r\nquay".encode("utf-16"),
    "book/a.ipynb": json.dumps({"cells": CELLS}),
    "data/package.json": '{\n"name": "ferry"\n}\n',
    "data/yarn.lock": "ferry@1\n",
    "data/bundle.js": "é;" * 2_000 + "ferry" + ";b" * 2_000,
    "data/logo.png": b"\0ferry",
    "data/credentials.json": '{"name": "ferry"}',
    "vault/db.py": f'def login():\n    return "{TOKEN}"\n\n\ndef logout():\n    pass\n',
    "vault/db.json": f'{{\n"value": "{TOKEN}"\n}}\n',
    "vault/key.json": f"PuTTY-User-Key-File-3: ssh-rsa\n{SECRET}\n",
    "keys/shop-12ab.json": f'{{\n"private_key_id": "wharf",\n"private_key": "{SECRET}"\n}}',
    "keys/auth.json": '{"example.org": "wharf"}',
    "keys/serviceAccountKey.json": '{"id": "wharf"}',
    "keys/docker.json": '{"auths": {"example.org": {"auth": "wharf"}}}',
    "keys/en.json": '{"refresh_token": "Renew the token for the wharf"}',
    "many.txt": "".join(f"pebble {number} {'.' * 80}\n" for number in range(1, 301)),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write(tmp_path_factory.mktemp("text"), FILES)


@pytest.fixture(scope="module")
def grep(dowse, root):
    client = dowse.client()
    yield lambda pattern, path="", **arguments: client.do("search_text", root / path, pattern=pattern, **arguments)
    client.close()


def rows(reply, *keys):
    return [tuple(hit.get(key) for key in keys) for hit in reply["results"]]


def test_each_line_comes_once_with_its_definition_and_its_first_match(grep):
    assert rows(grep("lev."), "path", "start_line", "symbol", "name_column", "match_length", "snippet") == [
        ("shop/cart.py", 1, "Cart", 2, 4, "# levy"),
        ("shop/cart.py", 3, "Cart", 11, 4, "    rate = levy"),
        ("shop/cart.py", 6, "Cart.total", 12, 4, "        é = levy(levy(1))"),
    ]


def test_files_are_read_as_people_save_them(grep):
    expected = [("saved/bom.txt", 1), ("saved/crlf.txt", 2), ("saved/wide.txt", 3)]
    assert rows(grep("^quay$"), "path", "start_line") == expected
    assert rows(grep("^", "book"), "cell", "start_line", "snippet") == [
        (1, 1, "# Title"),
        (2, 1, "x = 1"),
        (2, 2, "gauge(x)"),
    ]


def test_text_that_the_index_skips_is_searched_and_the_rest_is_counted(grep):
    reply = grep("ferry", "data")
    assert rows(reply, "path", "start_line") == [("data/bundle.js", 1), ("data/package.json", 2), ("data/yarn.lock", 1)]
    assert reply["notes"] == ["Not searched: 2 files (secret file: 1; binary: 1). See `dowse files`."]
    assert rows(grep("ferry", extensionFilter=["lock"]), "path") == [("data/yarn.lock",)]
    long = reply["results"][0]
    assert (long["name_column"], long["line_length"], len(long["snippet"])) == (4_000, 8_005, 300)
    assert long["snippet"][long["name_column"] - long["snippet_column"] :].startswith("ferry")


def test_no_line_of_a_credentials_file_is_searched(grep):
    reply = grep("wharf", "keys")
    assert rows(reply, "path") == [("keys/en.json",)]
    assert reply["notes"] == ["Not searched: 4 files (likely credentials: 4). See `dowse files`."]


def test_a_right_guess_at_a_secret_gets_the_same_reply_as_a_wrong_one(grep):
    def answer(pattern):
        reply = grep(pattern, "vault")
        return reply["results"], reply["total"], reply["notes"]

    for right in (SECRET[:6], r'"\S{40}"', "MASKED"):
        assert answer(right) == answer("Zz9Qq1")
    everything = grep("^", "vault")
    assert [(hit["snippet"], hit["masked"]) for hit in everything["results"] if "masked" in hit] == [
        ('"value": "MASKED_SECRET"', 1),
        ('    return "MASKED_SECRET"', 1),
    ]
    assert "Not searched: 2 values masked as likely secrets." in everything["notes"]


def test_the_reason_for_a_file_lists_its_masked_lines(dowse, root, grep):
    assert "likely secret masked: 2\n" in dowse.run("files", "--why", "vault/db.py", cwd=root).stdout


def test_a_confined_client_learns_nothing_of_other_folders(dowse, root, grep):
    client = dowse.client(roots=[root / "shop"])
    reply = client.do("search_text", pattern="ferry|quay|rate")
    client.close()
    assert (rows(reply, "path"), reply["total"], reply["notes"]) == ([("shop/cart.py",)], 1, [])


def test_an_unsaved_buffer_stands_in_for_its_file(dowse, root, grep):
    editor = dowse.client()
    editor.edit(root / "saved/crlf.txt", "a\r\nb\r\nquayside\r\n")
    reply = editor.do("search_text", root / "saved/crlf.txt", pattern="quay")
    editor.edit(root / "saved/crlf.txt", "", edited=False)
    editor.close()
    assert rows(reply, "start_line", "source") == [(3, "buffer")]


def test_so_does_one_that_the_index_skips_unless_it_is_private(dowse, root, grep):
    editor, names = dowse.client(), ["bundle.js", "credentials.json", "new.json", "package.json"]
    for name in names:
        editor.edit(root / "data" / name, f'"{TOKEN}"\n' + "a;" * 2_000 + "ferry")
    reply = editor.do("search_text", root / "data", pattern=f"ferry|{SECRET[:6]}")
    for name in names:
        editor.edit(root / "data" / name, "", edited=False)
    editor.close()
    unsaved = [(f"data/{name}", 2, "buffer") for name in ("bundle.js", "new.json", "package.json")]
    assert rows(reply, "path", "start_line", "source") == [*unsaved, ("data/yarn.lock", 1, "disk")]


def test_white_space_is_a_pattern(grep):
    assert rows(grep(" " * 8, "shop"), "start_line") == [(6,), (7,)]


def test_a_miss_says_what_may_have_caused_it(grep):
    assert "Nothing was searched, since the workspace leaves out that path" in grep("levy", "scratch.py")["notes"][-1]
    assert "Write a|b" in grep(r"levy\|quay")["notes"][-1]
    assert "It does occur as plain text" in grep("levy(1)")["notes"][-1]
    assert "plain text" not in grep("levy(2)")["notes"][-1]
    assert "No file there has such an ending" in grep("levy", extensionFilter=["py,txt"])["notes"][0]
    assert "such an ending" not in str(grep("absent", extensionFilter=["lock"])["notes"])


def test_pages_have_a_true_total(grep):
    first, last, past = (grep("pebble", limit=200, offset=offset) for offset in (0, 200, 300))
    assert [(page["total"], page["truncated"]) for page in (first, last, past)] == [(300, True), *[(300, False)] * 2]
    assert rows(first, "start_line") + rows(last, "start_line") == [(line,) for line in range(1, 301)]
    assert "The offset is past the last of 300 lines." in past["notes"]


def test_a_page_that_the_budget_cuts_names_the_first_line_left_out(grep):
    reply = msgspec.convert(grep("pebble", offset=10), SEARCH_TEXT.reply)
    text = render(SEARCH_TEXT, reply, 2_000, SearchText(pattern="pebble", offset=10))
    shown = re.findall(r"^(\d+): pebble \1 \.{80}$", text, re.MULTILINE)
    assert len(text) <= 2_000 and shown[0] == "11" and len(shown) < 50
    assert text.startswith(
        f"11-{shown[-1]} of 300 matching lines. For the next page, ask again with offset {shown[-1]}."
    )
    assert text.count("offset") == 1


def test_a_pipe_is_shown_where_a_long_line_is_cut(dowse, root):
    assert re.fullmatch(
        r"bundle.js:1:\d+: …(é;)+ferry[;b]+…\n", dowse.run("grep", "ferry", "bundle.js", cwd=root / "data").stdout
    )


def test_a_pattern_that_looks_like_an_option_gets_the_cure(dowse, root):
    assert "put -- before" in dowse.run("grep", "->x", cwd=root).stderr


def test_a_pipe_gets_every_line_and_the_statuses_of_grep(dowse, root, grep):
    every = dowse.run("grep", "-iwF", "PEBBLE", cwd=root)
    assert (every.returncode, len(every.stdout.splitlines())) == (0, 300)
    assert every.stdout.startswith("many.txt:1:1: pebble 1 ")
    cut = dowse.run("grep", "levy", "--format", "text", "--limit", 2, cwd=root / "shop")
    assert cut.stdout == "cart.py\n  Cart\n    1  # levy\n    3  rate = levy\n\n1-2 of 3 matching lines\n"
    assert "the next page is at offset 2" in cut.stderr
    assert [dowse.run("grep", pattern, root).returncode for pattern in ("absent", "(")] == [1, 2]
