"""The checks that every HTTP request passes before its body is read."""

import math

from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from dowse.api import limits
from dowse.core import audit
from dowse.core.errors import DowseError
from dowse.mcp import bearer_tokens
from dowse.mcp.grants import ClientPool
from dowse.mcp.rate_limit import RateLimiter

PATH = "/mcp"
# The key, in an admitted request's scope, of its token's connection to the daemon.
CLIENT = "dowse.client"


class AuthMiddleware:
    def __init__(self, app: ASGIApp, clients: ClientPool, security: TransportSecuritySettings, per_minute: int) -> None:
        self._app, self._clients = app, clients
        self._security = TransportSecurityMiddleware(security)
        self._requests, self._failures = RateLimiter(per_minute), RateLimiter(limits.HTTP_FAILURES_PER_MINUTE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        token = await self._security.validate_request(request) or self._authenticate(request)
        if isinstance(token, Response):
            # Only failures are held against an address, so one bad client cannot lock out all those behind a proxy.
            wait = self._failures.take(request.client.host if request.client else "")
            refusal = _too_many(wait) if wait else token
            # Past the limit, a stranger could rotate everything else out of the log.
            if not wait:
                audit.record(audit.Entry(client="http", tool="authenticate", outcome="refused"))
        elif wait := self._requests.take(token.sha256):
            refusal = _too_many(wait)
        elif scope["path"] not in (PATH, f"{PATH}/"):
            refusal = PlainTextResponse(f"The MCP endpoint is {PATH}.", 404)
        elif not (roots := self._clients.roots_of(token)):
            refusal = PlainTextResponse("This token has no folder in common with this server.", 403)
        else:
            headers = [header for header in scope["headers"] if header[0] != b"authorization"]
            with self._clients.lease(token, roots) as client:
                await self._app({**scope, "headers": headers, CLIENT: client}, receive, send)
            return
        await refusal(scope, receive, send)

    def _authenticate(self, request: Request) -> bearer_tokens.BearerToken | Response:
        try:
            # Read every time, so that a revocation holds from the next request.
            known = bearer_tokens.load()
        except DowseError:
            return PlainTextResponse("The server cannot read its tokens; `dowse token list` there says why.", 503)
        self._clients.keep_only(known)
        match [value.split() for value in request.headers.getlist("authorization")]:
            case [[scheme, secret]] if scheme.lower() == "bearer" and (token := bearer_tokens.match(known, secret)):
                return token
        return PlainTextResponse("A valid bearer token is needed.", 401, {"WWW-Authenticate": 'Bearer realm="dowse"'})


def _too_many(wait: float) -> Response:
    return PlainTextResponse("Too many requests.", 429, {"Retry-After": str(math.ceil(wait))})
