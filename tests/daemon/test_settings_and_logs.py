import json
import stat

import pytest

from dowse.core.errors import DowseError
from dowse.index.folder import workspace_id
from platforms import WINDOWS

DEBUG = "# réglages\n[log]\ndebug = true\n"


@pytest.fixture
def configure(keywords):
    yield keywords.configure
    keywords.configure("")


def logged(keywords):
    return "".join(file.read_text("utf-8") for file in (keywords.home / "logs").iterdir())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[indexing\n", "line 1"),
        ("[indexing]\nthreads = 0\n", "threads"),
        ('[indexing]\non_battery = "never"\n', "on_battery"),
        ("[indexing]\ntreads = 2\n", "indexing.treads"),
        (b"\x00\x81\xff\x00\x9d", "ignored"),
    ],
)
def test_a_broken_config_is_named_until_it_is_mended(connect, configure, library, text, cause):
    client = connect()
    configure(text)
    reply = client.search(library, "overdue")
    assert reply["results"]
    assert "config.toml" in reply["notes"][0] and cause in reply["notes"][0]
    configure("")
    assert cause not in str(client.search(library, "overdue")["notes"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_debug_applies_with_no_restart_in_any_encoding(keywords, connect, configure, library, encoding):
    client = connect()
    client.search(library, "overdue")
    assert str(library) not in logged(keywords)
    configure(DEBUG.encode(encoding))
    client.search(library, "overdue")
    assert str(library) in logged(keywords)


def test_the_audit_log_tells_who_did_what_but_not_the_words(keywords, connect, library):
    client = connect("auditee", [library])
    found = len(client.search(library, "zqxv overdue")["results"])
    with pytest.raises(DowseError):
        client.search(library.parent, "zqxv")

    entries = map(json.loads, (keywords.home / "logs/audit.jsonl").read_text("utf-8").splitlines())
    answered, refused = [entry for entry in entries if entry["client"] == "auditee"]
    expected = {"tool": "search_code", "workspace": workspace_id(library), "outcome": "ok", "results": found}
    assert answered.items() > expected.items() and answered["time"] and answered["duration_ms"] > 0
    assert refused["outcome"] == "refused"
    assert not [word for word in ("zqxv", "overdue", str(library)) if word in logged(keywords)]
    if not WINDOWS:
        assert not [file for file in keywords.home.glob("[dlw]*") if stat.S_IMODE(file.stat().st_mode) & 0o077]
