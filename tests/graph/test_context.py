"""A definition and what surrounds it, within a budget."""

import pytest

from support import LIBRARY, write

LONG = "def audit(books):\n" + "".join(f"    books = books + overdue_fee({n})\n" for n in range(120))
FILES = LIBRARY | {
    ".dowse.toml": "",
    "lending/desk.py": "from lending.loans import Loan\n\n\ndef close(days):\n    return Loan(days).settle()\n",
    "lending/audit.py": f"from lending.fines import overdue_fee\n\n\n{LONG}\n\ndef yearly():\n    return audit(0)\n",
    "post/rates.py": 'def late_charge(weeks):\n    """Money owed when late."""\n    return min(weeks * 0.5, 20)\n',
    "tests/test_desk.py": "from lending.desk import close\n\n\ndef test_on_time():\n    assert close(0) == 0\n",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write(tmp_path_factory.mktemp("context"), FILES)


@pytest.fixture(scope="module")
def client(dowse):
    client = dowse.client()
    yield client
    client.close()


def relations(reply):
    return [(hit["relation"], hit["symbol"]) for hit in reply["results"]]


def size(reply):
    keys = ("path", "symbol", "signature", "snippet")
    return 450 + sum(60 + sum(len(hit.get(key) or "") for key in keys) for hit in reply["results"])


def test_the_most_useful_come_first(client, root):
    assert relations(client.do("get_context", root, symbol="Loan.settle", maxTokens=400))[:4] == [
        ("definition", "Loan.settle"),
        ("caller", "close"),
        ("callee", "overdue_fee"),
        ("test", "test_on_time"),
    ]
    assert ("similar", "late_charge") in relations(client.do("get_context", root, symbol="overdue_fee"))


def test_a_long_definition_is_whole_if_it_fits_and_else_leaves_room(client, root):
    assert client.do("get_context", root, symbol="audit")["results"][0]["snippet"] == LONG.rstrip()
    reply = client.do("get_context", root, symbol="audit", maxTokens=400)
    assert relations(reply)[1:3] == [("caller", "yearly"), ("callee", "overdue_fee")]
    assert reply["truncated"] and "Only a part" in " ".join(reply["notes"])


@pytest.mark.parametrize("tokens", [150, 200, 300, 2000])
def test_the_budget_holds_and_snippets_are_true(client, root, tokens):
    reply = client.do("get_context", root, symbol="overdue_fee", maxTokens=tokens)
    assert size(reply) <= 4 * tokens
    assert tokens > 200 or "to fit maxTokens" in reply["notes"][-1]
    for hit in reply["results"]:
        lines = FILES[hit["path"]].split("\n")[hit.get("snippet_line", hit["start_line"]) - 1 :]
        assert "\n".join(lines).startswith(hit.get("snippet", ""))


def test_nothing_outside_the_roots(dowse, root):
    agent = dowse.client(roots=[root / "lending"])
    for symbol in ("overdue_fee", "Loan.settle"):
        assert all(hit["path"].startswith("lending/") for hit in agent.do("get_context", symbol=symbol)["results"])
    agent.close()


def test_a_secret_late_in_a_definition_is_masked(client, tmp_path):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    write(tmp_path, {"audit.py": f'{LONG}    return send("{token}")\n\n\ndef send(key): ...\n'})
    for symbol in ("audit", "send"):
        for operation in ("get_context", "analyze_impact"):
            assert token not in str(client.do(operation, tmp_path, symbol=symbol))
