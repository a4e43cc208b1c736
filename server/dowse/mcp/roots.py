"""The folders that an agent may reach: `--root`, else its client's roots, else the working folder."""

import os
from pathlib import PurePath, PureWindowsPath
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from dowse.core.errors import DowseError
from dowse.core.text import counted

_QUESTION = "roots"
_AS_LISTED = "dowse/asListed"
_ANSWER_SECONDS = 10.0
_NO_ANSWER = "The client did not list its roots as local folders. Start the server with --root DIR instead."


class Allowed(NamedTuple):
    folders: list[str]
    notes: tuple[str, ...] = ()


class Roots:
    def __init__(self, given: list[str]) -> None:
        self._given = given
        self._listed: Allowed | None = None
        self._changes = 0

    async def changed(self, _context: ServerRequestContext[Any], _params: types.NotificationParams) -> None:
        self._listed = None
        self._changes += 1

    async def for_call(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> Allowed | types.InputRequiredResult:
        """The allowed folders, or the question that the client must answer before it calls again."""
        if self._given:
            return Allowed(self._given)
        capabilities = context.session.client_capabilities
        if capabilities is None or capabilities.roots is None:
            return _working_folder()
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            return await self._ask(context)
        # These revisions announce no changes, so every call asks.
        answer = (params.input_responses or {}).get(_QUESTION)
        if answer is None:
            return types.InputRequiredResult(input_requests={_QUESTION: types.ListRootsRequest()})
        if not isinstance(answer, types.ListRootsResult):
            raise DowseError(_NO_ANSWER)
        return _allowed(answer)

    async def _ask(self, context: ServerRequestContext[Any]) -> Allowed:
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
                self._listed = _allowed(answer)
        return self._listed


def keep_as_listed(message: types.JSONRPCMessage) -> None:
    """Moves a list of roots to where the SDK does not check it, since it refuses all if one is not a file URI."""
    answer: Any = None
    match message:
        case types.JSONRPCResponse():
            answer = message.result
        case types.JSONRPCRequest(params={"inputResponses": dict(answers)}):
            answer = answers.get(_QUESTION)
    if isinstance(answer, dict) and isinstance(answer.get("roots"), list):
        answer.update(roots=[], _meta={_AS_LISTED: answer["roots"]})


def folder_at(address: str, flavour: type[PurePath] = PurePath) -> str | None:
    """The local folder that a file URI or a bare path names, if any."""
    path = address
    if address.lower().startswith("file:"):
        try:
            uri = urlsplit(address)
        except ValueError:
            return None
        path, is_windows = unquote(uri.path), isinstance(flavour(), PureWindowsPath)
        if uri.netloc not in ("", "localhost"):
            path = f"//{uri.netloc}{path}" if is_windows else ""
        elif is_windows and path[2:3] == ":":
            # `url2pathname` misses a drive whose colon is escaped, as VS Code writes it.
            path = path[1:]
    return str(flavour(path)) if flavour(path).is_absolute() and "\0" not in path else None


def _allowed(answer: types.ListRootsResult) -> Allowed:
    if not (listed := (answer.meta or {}).get(_AS_LISTED)):
        return _working_folder()
    addresses = [root.get("uri") for root in listed if isinstance(root, dict)]
    folders = [folder for each in addresses if isinstance(each, str) and (folder := folder_at(each))]
    if not folders:
        raise DowseError(_NO_ANSWER)
    if unusable := len(listed) - len(folders):
        return Allowed(folders, (f"Not searched: {counted(unusable, 'root')} of the client with no local path.",))
    return Allowed(folders)


def _working_folder() -> Allowed:
    try:
        return Allowed([os.getcwd()])
    except OSError:
        raise DowseError("The working folder no longer exists. Start the server with --root DIR.") from None
