"""Progress notifications, while a call waits for an index."""

import asyncio
import contextlib
import itertools
from collections.abc import AsyncIterator
from typing import Any

from mcp.server import ServerRequestContext

from dowse.api.replies import IndexStatus
from dowse.client.connection import OnProgress
from dowse.core.text import counted

_PAUSE_SECONDS = 0.5


@contextlib.asynccontextmanager
async def reporting(context: ServerRequestContext[Any]) -> AsyncIterator[OnProgress]:
    """A callback for any thread. The SDK sends nothing to a client that gave no `progressToken`."""
    loop, statuses = asyncio.get_running_loop(), asyncio.Queue[IndexStatus]()

    async def relay() -> None:
        # The number must rise with each notification, which a percentage does not, least of all over several folders.
        for number in itertools.count(1):
            index = await statuses.get()
            while not statuses.empty():
                index = statuses.get_nowait()
            await context.session.report_progress(number, message=_doing(index))
            await asyncio.sleep(_PAUSE_SECONDS)

    def on_progress(index: IndexStatus) -> None:
        loop.call_soon_threadsafe(statuses.put_nowait, index)

    task = asyncio.create_task(relay())
    try:
        yield on_progress
    finally:
        task.cancel()


def _doing(index: IndexStatus) -> str:
    if download := index.download:
        return f"Downloading the embedding model, once: {download.done / 1e6:.0f} MB so far"
    return f"Indexing ({index.phase or 'finishing'}, {index.progress}%): {counted(index.files, 'file')}"
