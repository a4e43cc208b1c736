"""MCP over streamable HTTP. It keeps no sessions, so each request stands or falls by its own token."""

import asyncio
import gc
import logging
import socket
from typing import Any

import uvicorn
from mcp.server import ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings

from dowse.api import limits
from dowse.mcp.auth import CLIENT, AuthMiddleware
from dowse.mcp.clients import Replies
from dowse.mcp.grants import ClientPool, Grant
from dowse.mcp.server import Caller, create_server

_SHUTDOWN_SECONDS = 3


def serve(
    listener: socket.socket,
    grant: Grant,
    hosts: list[str],
    origins: list[str],
    per_minute: int,
    replies: Replies | None,
) -> None:
    """Serves until a signal ends it."""
    clients = ClientPool(grant)
    manager = StreamableHTTPSessionManager(
        create_server(_caller, grant.read_only, replies),
        json_response=True,
        stateless=True,
        max_request_body_size=limits.HTTP_BODY_BYTES,
        json_cancel_on_disconnect=True,
    )
    security = TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)
    config = uvicorn.Config(
        AuthMiddleware(manager.handle_request, clients, security, per_minute),
        lifespan="off",
        ws="none",
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        # A forwarded address is whatever the caller wrote, and would get round the limit on failures.
        proxy_headers=False,
        limit_concurrency=limits.HTTP_CONNECTIONS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    # The SDK's warnings quote what callers sent.
    logging.getLogger("mcp").setLevel(logging.ERROR)
    gc.freeze()

    async def run() -> None:
        async with manager.run():
            await uvicorn.Server(config).serve([listener])

    try:
        asyncio.run(run())
    finally:
        clients.keep_only([])


async def _caller(context: ServerRequestContext[Any], _params: object) -> Caller:
    assert context.request is not None
    return Caller(context.request.scope[CLIENT])
