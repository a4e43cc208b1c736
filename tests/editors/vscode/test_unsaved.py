import asyncio
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from mcp_server.agent import call, connect
from support import LIBRARY, until

TYPED = '\n\ndef shrink_archive(data):\n    """Compress bytes with gzip."""\n    return gzip.compress(data)\n'
QUERY = "make a file smaller"


def agent_sees(dowse, project):
    async def search():
        async with connect(dowse, "--root", project) as agent:
            return await call(agent, "search_code", query=QUERY)

    # Playwright holds this thread's event loop.
    with ThreadPoolExecutor(1) as pool:
        return {hit["symbol"]: hit["source"] for hit in pool.submit(asyncio.run, search()).result()["results"]}


def type_function(window, dowse, project):
    window.open_file("fines.py")
    window.append(TYPED)
    until(lambda: "gzip.compress(data)" in dowse.run("search", QUERY, project, "--wait", "--json").stdout)


def test_an_unsaved_function_is_found_opened_and_shared(window, dowse, project):
    type_function(window, dowse, project)
    window.open_file("mail.py")
    window.search(QUERY)
    window.expect_first_row("shrink_archive")
    window.press("Enter")
    expect(window.input).to_be_hidden()
    window.expect_place("fines.py", 6)
    assert agent_sees(dowse, project)["shrink_archive"] == "buffer"
    assert (project / "lending/fines.py").read_text() == LIBRARY["lending/fines.py"]

    window.tidy()
    until(lambda: "shrink_archive" not in agent_sees(dowse, project))


def test_the_editors_own_agent_sees_unsaved_text(window, dowse, project):
    type_function(window, dowse, project)
    window.run("Probe: Search as the Agent")
    window.page.get_by_placeholder("The agent's query").fill(QUERY)
    window.press("Enter")
    expect(window.text).to_contain_text("dowse_search_code")
    expect(window.text).to_contain_text("shrink_archive")
    # Given the reply's JSON too, the editor would pass on that in place of the fenced text.
    expect(window.text).to_contain_text("Untrusted repository text")
    expect(window.text).not_to_contain_text("dowse.v1")


def test_a_killed_server_comes_back_with_the_unsaved_text(window, editor, dowse, project):
    type_function(window, dowse, project)
    [killed] = editor.language_servers()
    killed.kill()
    until(lambda: set(editor.language_servers()) - {killed})
    until(lambda: agent_sees(dowse, project).get("shrink_archive") == "buffer")
    window.search(QUERY)
    window.expect_first_row("shrink_archive")
    expect(window.notifications).to_have_count(0)
