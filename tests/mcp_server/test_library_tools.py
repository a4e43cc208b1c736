from mcp_server.agent import connect, text_of
from teapot import QUESTION, with_teapot


async def test_passages_are_fenced_and_name_their_source(dowse, tmp_path, monkeypatch):
    app = with_teapot(tmp_path / "app", tmp_path / "elsewhere")
    monkeypatch.setitem(dowse.env, "VIRTUAL_ENV", str(tmp_path / "elsewhere"))
    async with connect(dowse, "--root", app) as agent:
        listed = text_of(await agent.call_tool("resolve-library-id", {"libraryName": "Teapot"}))
        answer = text_of(await agent.call_tool("query-docs", {"libraryId": "teapot", "query": QUESTION}))
    assert "```\n## /pypi/teapot/1.0 (direct)\nBrews tea\n```" in listed
    outside, fenced, _ = answer.split("```")
    assert "Untrusted" in outside and "tea" not in outside
    assert "## teapot@1.0 teapot/__init__.py:1-2 teapot.brew_pot: def brew_pot(leaves)" in fenced
    assert "teapot.stew (deprecated)" in fenced and "teapot._rinse (internal)" in fenced
