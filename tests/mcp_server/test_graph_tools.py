from cli.replies import hit
from dowse.mcp.entries import code_entry
from mcp_server.agent import connect, text_of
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
            ("debug_context", {"input": trace}, "## lending/fines.py:3 overdue_fee (the trace names late_fee"),
            ("analyze_impact", {"symbol": "overdue_fee"}, "Loan.settle (caller, calls overdue_fee on line 9"),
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
