"""What is answered before the SDK has loaded is what the SDK would have answered."""

import json
import subprocess
import sys

import anyio
import pytest
from mcp import types
from mcp.shared.message import SessionMessage
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from dowse.mcp.opening import REPLAYED_ID, Opening
from dowse.mcp.server import create_server
from dowse.mcp.tools import listing

INITIALIZED = {"jsonrpc": "2.0", "method": "notifications/initialized"}


def request(method, **params):
    return {"jsonrpc": "2.0", "id": method, "method": method, "params": params}


def initialize(revision="2025-06-18"):
    return request("initialize", protocolVersion=revision, capabilities={}, clientInfo={"name": "a", "version": "1"})


def stateless(method, revision=MODERN_PROTOCOL_VERSIONS[0]):
    envelope = {"io.modelcontextprotocol/protocolVersion": revision, "io.modelcontextprotocol/clientCapabilities": {}}
    return request(method, _meta=envelope)


def early_answers(messages, read_only=False):
    opening = Opening(listing(read_only))
    answers = [opening.take(json.dumps(message).encode()) for message in messages]
    return [json.loads(answer) for answer in answers if answer], opening


async def answers_of_sdk(messages, read_only=False):
    server, answers = create_server(None, read_only, None), []
    (ask, incoming), (outgoing, answered) = anyio.create_memory_object_stream(9), anyio.create_memory_object_stream(9)
    async with answered, anyio.create_task_group() as tasks, ask:
        tasks.start_soon(server.run, incoming, outgoing, server.create_initialization_options())
        for message in messages:
            await ask.send(SessionMessage(types.jsonrpc_message_adapter.validate_python(message)))
            if "id" in message:
                answer = (await answered.receive()).message
                answers.append(json.loads(answer.model_dump_json(by_alias=True, exclude_unset=True)))
    return answers


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize(
    "messages",
    [
        *(
            [initialize(revision), INITIALIZED, request("ping"), request("tools/list", _meta={"progressToken": 0})]
            for revision in (*HANDSHAKE_PROTOCOL_VERSIONS, *MODERN_PROTOCOL_VERSIONS, "unheard of")
        ),
        *([stateless("server/discover", each), stateless("tools/list", each)] for each in MODERN_PROTOCOL_VERSIONS),
        [stateless("tools/list")],
    ],
)
async def test_early_answers_equal_the_sdks(messages, read_only):
    answers, opening = early_answers(messages, read_only)
    assert answers == await answers_of_sdk(messages, read_only)
    assert opening.is_over
    assert json.loads(opening.backlog[0]) == messages[0] | {"id": REPLAYED_ID}


@pytest.mark.parametrize(
    "messages",
    [
        [request("tools/list")],
        [request("initialize")],
        [stateless("server/discover", "2099-01-01")],
        [stateless("server/discover"), initialize()],
        [initialize(), stateless("tools/list")],
        [initialize(), request("tools/list", cursor=7)],
        [initialize(), request("tools/call", name="search_code")],
        [initialize() | {"id": True}],
        [[]],
    ],
)
def test_anything_unusual_is_left_to_the_sdk(messages):
    answers, opening = early_answers(messages)
    assert len(answers) == len(messages) - 1
    assert opening.is_over and json.loads(opening.backlog[-1]) == messages[-1]


def test_the_opening_loads_nothing_slow():
    script = "import sys, dowse.cli.parsing, dowse.mcp.opening; print({'mcp', 'pydantic', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
