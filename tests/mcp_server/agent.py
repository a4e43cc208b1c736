"""The SDK's client on a real `dowse mcp`."""

import asyncio
import time

from mcp import Client, StdioServerParameters, types

from support import DOWSE


def connect(dowse, *flags, cwd=None, **options):
    server = StdioServerParameters(command=DOWSE, args=["mcp", *map(str, flags)], env=dowse.env, cwd=cwd)
    return Client(server, client_info=types.Implementation(name="test-agent", version="1"), **options)


async def call(agent, tool, **arguments):
    result = await agent.call_tool(tool, arguments)
    assert not result.is_error, text_of(result)
    return result.structured_content


def text_of(result):
    return result.content[0].text


async def eventually(condition, seconds=30):
    """The first truthy value of `condition`, which may be a coroutine function."""
    deadline = time.monotonic() + seconds
    while not (value := await answer if asyncio.iscoroutine(answer := condition()) else answer):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        await asyncio.sleep(0.02)
    return value
