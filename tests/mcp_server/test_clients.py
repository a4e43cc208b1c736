import pytest

from dowse.mcp.clients import replies_for


@pytest.mark.parametrize(
    ("replies", "names"),
    [
        ("text", ["claude-code", "codex-mcp-client", "Visual Studio Code - Insiders", "Code - OSS Dev", "code-server"]),
        ("text", ["claude-code/2.1.358 (cli)", "codex-mcp-client/0.177.3", "Visual Studio Code/1.104.0"]),
        ("both", ["gemini-cli-mcp-client", "opencode", "cursor-vscode", "claude-code-like", "my claude-code", ""]),
    ],
)
def test_only_clients_that_would_hide_the_text_lose_the_json(replies, names):
    assert {name: replies_for(name) for name in names} == dict.fromkeys(names, replies)
