"""Refuse, before any work, what a server on someone's own machine should not answer."""

import time
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wordprint.web.metrics import Metrics

MAX_UPLOAD = 64 * 2**20  # bytes in a request
MAX_SEARCH_UPLOAD = 2 * 2**30  # a search may carry a lecture's video

_POLICY = "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; frame-ancestors 'none'"


class Guards:
    """Another site's page can reach loopback, by its own origin or by rebinding its name to it."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], metrics: Metrics) -> None:
        self._app, self._hosts, self._metrics = app, {host.lower() for host in hosts}, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and self._foreign(Headers(scope=scope)):
            return await send({"type": "websocket.close"})  # before the handshake, this is a 403
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = time.perf_counter()
        limit = MAX_SEARCH_UPLOAD if scope["path"] == "/search" else MAX_UPLOAD
        too_large = HTTPException(413, f"the upload is over the limit of {limit >> 20} MiB")
        headers, received = Headers(scope=scope), 0
        declared = int(headers.get("content-length", 0))

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise too_large
            return message

        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                added = {
                    "Content-Security-Policy": _POLICY,
                    "X-Content-Type-Options": "nosniff",
                    "Cross-Origin-Resource-Policy": "same-origin",
                }
                MutableHeaders(scope=message).update(added)
                route = getattr(scope.get("route"), "path", "other")  # never a client's own text
                self._metrics.requests.labels(route, message["status"]).inc()
                self._metrics.seconds.labels(route).observe(time.perf_counter() - started)
            await send(message)

        if refusal := self._foreign(headers) or (too_large if declared > limit else None):
            response = JSONResponse({"detail": refusal.detail}, refusal.status_code)
            return await response(scope, receive, secured)
        return await self._app(scope, counted, secured)

    def _foreign(self, headers: Headers) -> HTTPException | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            known = urlsplit(f"//{host}").hostname in self._hosts
        except ValueError:
            known = False
        if not known:
            return HTTPException(403, "this host name is not allowed; see --allow-host")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return HTTPException(403, "requests from other sites are not allowed")
        return None
