import re

from cli.replies import hit, index_status
from dowse.api.operations import ANALYZE_IMPACT
from dowse.api.replies import RelatedReply
from dowse.api.results import RelatedHit
from dowse.mcp.entries import code_entry
from dowse.mcp.render import render
from mcp_server.agent import call, connect, text_of
from support import function, write


async def test_the_text_of_each_tool(dowse, library):
    write(library, {"desk.py": function("settle")})
    dowse.json("symbol", "settle", library)
    trace = 'File "/srv/lending/fines.py", line 3, in late_fee'
    async with connect(dowse, "--root", library) as agent:
        for tool, arguments, expected in [
            ("trace_calls", {"symbol": "overdue_fee"}, "## lending/loans.py:9 Loan.settle -> overdue_fee (exact)"),
            ("trace_calls", {"symbol": "Loan.settle", "to": "overdue_fee"}, "at lending/fines.py:1 (route 1, exact)"),
            ("trace_calls", {"symbol": "settle"}, "method Loan.settle (lending/loans.py:8)"),
            ("find_references", {"symbol": "overdue_fee"}, "\n9 call in Loan.settle: return overdue_fee("),
            ("debug_context", {"input": trace}, "## lending/fines.py:3 overdue_fee (the trace names late_fee"),
            ("analyze_impact", {"symbol": "overdue_fee"}, "\n9 Loan.settle (caller, calls overdue_fee, exact)"),
            ("get_context", {"symbol": "overdue_fee"}, "overdue_fee (definition, function)"),
        ]:
            outside, inside, _ = text_of(await agent.call_tool(tool, arguments)).split("\n```")
            assert expected in inside
            assert "_fee" not in outside and "settle" not in outside


def test_a_signature_is_shown_only_when_the_excerpt_lacks_it():
    excerpt = hit(end_line=9, signature="def f(x)", snippet="    return x", snippet_line=9)
    assert code_entry(excerpt).heading.endswith("): def f(x)")
    assert "def" not in code_entry(hit(end_line=9, signature="def f(x)", snippet="def f(x):")).heading


async def test_a_cut_list_gives_only_lower_bounds(dowse, tmp_path):
    write(tmp_path, {"tax.py": function("levy") + "def total():\n    levy()\n    levy()\n"})
    dowse.json("index", tmp_path)
    async with connect(dowse, "--root", tmp_path) as agent:
        whole, cut = [text_of(await agent.call_tool("trace_calls", {"symbol": "levy", "limit": n})) for n in (2, 1)]
    assert whole.startswith("2 call sites:") and cut.startswith("At least 1 call site:")


async def test_pages_of_references_skip_nothing_that_does_not_fit(dowse, tmp_path):
    text = "from tax import levy\n\n\ndef settle_the_account_of_a_member(member):\n    return levy(member.balance)\n"
    write(tmp_path, {"tax.py": function("levy")} | {f"billing/accounts/part_{n}.py": text for n in range(120)})
    dowse.json("symbol", "levy", tmp_path)
    async with connect(dowse, "--root", tmp_path) as agent:
        first = text_of(await agent.call_tool("find_references", {"symbol": "levy"}))
        assert first.startswith("1-50 of 240 references. For the next page, ask again with offset 50.\n")
        assert first.count("return levy(member.balance)") == first.count("from tax import levy") == 25

        end = 0
        while end < 240:
            page = text_of(await agent.call_tool("find_references", {"symbol": "levy", "limit": 200, "offset": end}))
            start, end = end, end + len(re.findall(r"^\d+ (?:call|import)", page, re.MULTILINE))
            assert page.startswith(f"{start + 1}-{end} of 240") and len(page) <= 8000
            assert re.findall(r"offset (\d+)", page) == ([str(end)] if end < 240 else [])


async def test_the_snippets_of_references_keep_to_the_budget(dowse, tmp_path):
    write(tmp_path, {"tax.py": function("levy") + f"levy({'1, ' * 30})\n" * 200})
    async with connect(dowse, "--root", tmp_path) as agent:
        reply = await call(agent, "find_references", symbol="levy", limit=200)
    assert 7000 < sum(len(site.get("snippet", "")) for site in reply["results"]) <= 8000
    assert len(reply["results"]) == 200 and "Snippets were left out" in reply["notes"][-1]


def test_callers_do_not_crowd_out_the_best_tests():
    results = [hit(RelatedHit, relation="changed")]
    results += [hit(RelatedHit, relation="caller", via="f", role="type", left_behind=True)] * 200
    results += [
        hit(RelatedHit, relation="test", path="z_test.py", symbol="best", via="f", role="call", call_line=4),
        hit(RelatedHit, relation="test", path="a_test.py", symbol="second", reasons=["it shares words"]),
        hit(RelatedHit, relation="test", path="z_test.py", symbol="third", via="f", role="read"),
    ]
    reply = RelatedReply(index=index_status(), results=results, test_files=["z_test.py", "a_test.py", "b_test.py"])
    text = render(ANALYZE_IMPACT, reply, 8000)
    assert "(caller, uses f as a type, left behind)" in text and "results left out" in text
    assert text.splitlines()[-7:-1] == [
        "## z_test.py",
        "4 best (test, calls f)",
        "1 third (test, reads f)",
        "## a_test.py",
        "1 second (test, it shares words)",
        "## b_test.py (a test file to run)",
    ]


def test_a_long_test_file_does_not_crowd_out_the_next():
    results = [hit(RelatedHit, relation="test", path=path, via="f") for path in ["a_test.py"] * 500 + ["b_test.py"]]
    text = render(ANALYZE_IMPACT, RelatedReply(index=index_status(), results=results), 8000)
    assert "results left out" in text and "## b_test.py" in text
