"""pytest's fixtures are used by whatever asks for them."""

import pytest

from answering import answer, related

FIXTURE = "import pytest\nfrom store import connect\n@pytest.fixture{}\ndef {}:\n    return connect()\n"
FILES = {
    "store.py": "def connect(): ...\n",
    "tests/conftest.py": FIXTURE.format("", "db()"),
    "tests/test_a.py": "import pytest\n"
    "def test_parameter(db): ...\n"
    '@pytest.mark.usefixtures("db")\ndef test_marked(): ...\n'
    '@pytest.mark.parametrize("db", [1])\ndef test_given(db): ...\n'
    "def test_default(db=1): ...\n"
    "def helper(db): ...\n"
    "@pytest.fixture\ndef user(db): ...\ndef test_user(user): ...\n",
    "tests/test_own.py": "import pytest\n@pytest.fixture\ndef db(): ...\ndef test_own(db): ...\n",
    "tests/deep/conftest.py": "import pytest\n@pytest.fixture\ndef db(db): ...\n",
    "tests/deep/test_b.py": "def test_deep(db): ...\n",
    "other/test_c.py": "def test_outside(db): ...\n",
}


def reached(reply):
    return {hit["symbol"] for hit in related(reply, "test") if hit["resolution"] != "ambiguous"}


@pytest.mark.parametrize("operation", ["find_references", "trace_calls"])
def test_a_request_reaches_the_nearest_fixture(tmp_path, operation):
    results = answer(tmp_path, FILES, operation, symbol="tests/conftest.py:4")["results"]
    assert {hit["symbol"] for hit in results} == {"test_parameter", "test_marked", "user", "db"}


def test_an_impact_goes_through_fixtures(tmp_path):
    reply = answer(tmp_path, FILES, "analyze_impact", symbol="connect")
    assert reached(reply) == {"test_parameter", "test_marked", "test_user", "test_deep"}
    assert "fixture" in related(reply, "test")[0]["reasons"][0]


def test_a_fixture_may_have_another_name(tmp_path):
    files = FILES | {"tests/conftest.py": FIXTURE.format('(name="db")', "make_db()")}
    assert "test_parameter" in reached(answer(tmp_path, files, "analyze_impact", symbol="make_db"))


def test_an_automatic_fixture_serves_every_test_below_it(tmp_path):
    files = FILES | {"tests/conftest.py": "\n", "tests/deep/conftest.py": FIXTURE.format("(autouse=True)", "clean()")}
    assert reached(answer(tmp_path, files, "analyze_impact", symbol="connect")) == {"test_deep"}


def test_a_marked_module_uses_a_fixture_in_every_test(tmp_path):
    marked = 'import pytest\npytestmark = pytest.mark.usefixtures("db")\ndef test_any(): ...\n'
    assert "test_any" in reached(
        answer(tmp_path, FILES | {"tests/test_d.py": marked}, "analyze_impact", symbol="connect")
    )
