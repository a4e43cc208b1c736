import asyncio

import pytest
from mcp import Client

from cli.replies import index_status
from dowse.api.replies import Reply
from dowse.mcp.server import Caller, create_server


class SlowDaemon:
    """It answers only once its progress has been heard."""

    def __init__(self):
        self.heard = asyncio.Queue()
        self.reports = []

    async def ask(self, _operation, _arguments, options, on_progress):
        assert options.patience
        for percent in (40, 5):
            await asyncio.to_thread(on_progress, index_status(phase="embedding", progress=percent, files=3))
            self.reports.append(await asyncio.wait_for(self.heard.get(), 30))
        return Reply(index=index_status())


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_wait_is_reported_with_rising_numbers(mode, monkeypatch):
    monkeypatch.setattr("dowse.mcp.progress._PAUSE_SECONDS", 0)
    daemon = SlowDaemon()

    async def identify(_context, _params):
        return Caller(daemon)

    async def listen(progress, _total, message):
        daemon.heard.put_nowait((progress, message))

    async with Client(create_server(identify, False, None), mode=mode) as agent:
        await agent.call_tool("find_symbol", {"name": "fee"}, progress_callback=listen)
    assert daemon.reports == [(1, "Indexing (embedding, 40%): 3 files"), (2, "Indexing (embedding, 5%): 3 files")]
