"""Each limit on input, just below and far above, through real servers whose memory is capped."""

import json

import psutil
import pytest

from bare_pipes import Pipe
from platforms import WINDOWS
from support import LIBRARY, Installation, function, paths, write

MEMORY = 1_200_000_000
FRAME = '  File "lending/fines.py", line 2, in overdue_fee\n'
DIFF = "--- /dev/null\n+++ b/new.py\n@@ -0,0 +1,{} @@\n"
RANGE = {"path": "lending/fines.py", "start_line": 1, "end_line": 2}


def cap(process):
    """Its workers inherit this."""
    process.rlimit(psutil.RLIMIT_DATA, (MEMORY, MEMORY))
    process.rlimit(psutil.RLIMIT_CPU, (120, 120))


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("capped")
    dowse, root = Installation(scratch / "home").without_model(), write(scratch / "library", LIBRARY)
    dowse.json("list")
    cap(daemon := dowse.daemon())
    dowse.json("index", root)
    with Pipe(dowse, scratch / "site", "mcp", "--root", root) as agent:
        cap(psutil.Process(agent.process.pid))
        agent.greet()
        yield dowse, agent
    assert dowse.daemon() == daemon
    dowse.stop()


@pytest.mark.parametrize(
    ("tool", "arguments", "limit"),
    [
        ("search_code", lambda size: {"query": ("a b " * size)[:size]}, 100_000),
        ("find_symbol", lambda size: {"name": ("a." * size)[:size]}, 2_000),
        ("resolve-library-id", lambda size: {"libraryName": "a", "query": "a" * size}, 2_000),
        ("get_indexing_status", lambda size: {"path": "./" * (size // 2)}, 4_096),
        ("search_code", lambda size: {"query": "fee", "extensionFilter": [".py"] * size}, 200),
        ("index_codebase", lambda size: {"ignorePatterns": [f"**/a{n}*/**/b" for n in range(size)]}, 200),
        ("analyze_impact", lambda size: {"targets": [RANGE] * size}, 200),
        ("debug_context", lambda size: {"input": (FRAME * (size // len(FRAME))).ljust(size)}, 1_000_000),
        ("debug_context", lambda size: {"input": (FRAME + "at (" * (size // 4))[:size]}, 1_000_000),
        ("analyze_impact", lambda size: {"diff": DIFF.format(size // 7 - 9) + "+x = 1\n" * (size // 7 - 9)}, 1_000_000),
    ],
)
def test_a_size(capped, tool, arguments, limit):
    below, above = (capped[1].call(tool, arguments(size)) for size in (limit, min(1_000 * limit, 20_000_000)))
    assert not below.get("isError") or "No library named a " in below["content"][0]["text"], below["content"]
    refusal = above["content"][0]["text"]
    assert above["isError"] and f"limit of {limit:,} " in refusal


@pytest.mark.parametrize(
    ("tool", "arguments", "name", "limit"),
    [
        ("search_code", {"query": "fee"}, "limit", 50),
        ("search_code", {"query": "fee"}, "maxTokens", 20_000),
        ("get_context", {"symbol": "overdue_fee"}, "maxTokens", 20_000),
        ("trace_calls", {"symbol": "overdue_fee"}, "limit", 200),
        ("trace_calls", {"symbol": "overdue_fee"}, "depth", 8),
        ("analyze_impact", {"symbol": "overdue_fee"}, "depth", 8),
    ],
)
def test_a_number(capped, tool, arguments, name, limit):
    replies = [capped[1].call(tool, arguments | {name: value})["structuredContent"] for value in (limit, 10**30)]
    assert [f"{name} was lowered to its limit of {limit:,}." in reply["notes"] for reply in replies] == [False, True]
    assert replies[0]["results"] == replies[1]["results"] != []


def test_a_message_that_would_not_fit_in_memory(capped):
    agent = capped[1]
    for _ in range(MEMORY // 10_000_000):
        agent.write(b"a" * 10_000_000)
    agent.write(b"\n")
    assert "over the limit" in json.dumps(agent.receive()["error"])
    assert paths(agent.call("search_code", {"query": "overdue_fee"})["structuredContent"])[0] == "lending/fines.py"


def test_a_file_and_a_buffer(capped, tmp_path):
    def sized(name, size):
        return (function(name) + f"print('{'no great weight ' * 4}')\n" * (size // 70))[:size]

    root = write(tmp_path / "large", {"below.py": sized("on_disk", 4_000_000), "above.py": ""})
    with (root / "above.py").open("wb") as sparse:
        # NTFS would really set that much aside.
        sparse.truncate(50_000_000 if WINDOWS else 50_000_000_000)
    editor = capped[0].client("editor")
    editor.edit(root / "typed_below.py", sized("in_editor", 4_000_000))
    editor.edit(root / "typed_above.py", sized("in_editor", 100_000_000))

    reasons = {file["path"]: file["reason"] for file in editor.do("files", root)["results"]}

    too_large = "too large (over 4 MB)"
    assert reasons == {"below.py": None, "above.py": too_large, "typed_below.py": None, "typed_above.py": too_large}
    assert (editor.sources(root, "on_disk"), editor.sources(root, "in_editor")) == (["disk"], ["buffer"])
    editor.close()
    (root / "above.py").unlink()
