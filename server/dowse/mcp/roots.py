"""The folders that an agent may reach: `--root`, else its client's roots, else the working folder."""

import os
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from dowse.core.errors import DowseError

_QUESTION = "roots"
_ANSWER_SECONDS = 10.0
_NO_ANSWER = "The client did not list its roots as file URIs. Start the server with --root DIR instead."


class Roots:
    def __init__(self, given: list[str]) -> None:
        self._given = given
        self._listed: list[str] | None = None
        self._changes = 0

    async def changed(self, _context: ServerRequestContext[Any], _params: types.NotificationParams) -> None:
        self._listed = None
        self._changes += 1

    async def for_call(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> list[str] | types.InputRequiredResult:
        """The allowed folders, or the question that the client must answer before it calls again."""
        if self._given:
            return self._given
        capabilities = context.session.client_capabilities
        if capabilities is None or capabilities.roots is None:
            return [_working_folder()]
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            return await self._ask(context) or [_working_folder()]
        # These revisions announce no changes, so every call asks.
        answer = (params.input_responses or {}).get(_QUESTION)
        if answer is None:
            return types.InputRequiredResult(input_requests={_QUESTION: types.ListRootsRequest()})
        if not isinstance(answer, types.ListRootsResult):
            raise DowseError(_NO_ANSWER)
        return _folders(answer) or [_working_folder()]

    async def _ask(self, context: ServerRequestContext[Any]) -> list[str]:
        while self._listed is None:
            changes = self._changes
            try:
                answer = await context.session.send_request(
                    types.ListRootsRequest(), types.ListRootsResult, request_read_timeout_seconds=_ANSWER_SECONDS
                )
            except MCPError as error:
                # Some clients declare roots and have none. Any other failure must not widen what is allowed.
                if error.code != types.METHOD_NOT_FOUND:
                    raise DowseError(_NO_ANSWER) from None
                answer = types.ListRootsResult(roots=[])
            except ValidationError:
                raise DowseError(_NO_ANSWER) from None
            if changes == self._changes:
                self._listed = _folders(answer)
        return self._listed


def _folders(answer: types.ListRootsResult) -> list[str]:
    addresses = [urlsplit(str(root.uri)) for root in answer.roots]
    return [url2pathname(f"//{uri.netloc}{uri.path}" if uri.netloc else uri.path) for uri in addresses]


def _working_folder() -> str:
    try:
        return os.getcwd()
    except OSError:
        raise DowseError("The working folder no longer exists. Start the server with --root DIR.") from None
