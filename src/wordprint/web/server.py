"""`serve`: answer HTTP and, if asked, Wyoming, until interrupted."""

import asyncio
import logging
import os
import socket
from collections.abc import Collection
from contextlib import ExitStack
from functools import partial

import uvicorn

from wordprint.api import collection
from wordprint.api.champion_watcher import ChampionWatcher
from wordprint.base.errors import WordprintError
from wordprint.base.parallel import one_blas_thread
from wordprint.inference.listener import detector_of
from wordprint.web.app import create_app
from wordprint.web.service import Service
from wordprint.web.wyoming import protocol

_MAX_CONNECTIONS = 512
_MAX_MESSAGE = 2**20  # bytes, on a WebSocket

log = logging.getLogger(__name__)


def serve(
    *,
    model: str | os.PathLike[str] | None = None,
    port: int = 8000,
    host: str = "127.0.0.1",
    allow_hosts: Collection[str] = (),
    collect: str | os.PathLike[str] | None = None,
    wyoming: int | None = None,
    wyoming_host: str | None = None,
) -> None:
    """Serve the API and its page, to be called by `host`, a loopback name or `allow_hosts`.

    Audio is kept only with `collect`, in that folder. `wyoming` is the wake-word service's port.
    """
    watcher = ChampionWatcher(model) if model else None
    with ExitStack() as stack:
        http, wake = stack.enter_context(_bind(host, port)), None
        if wyoming is not None:
            if watcher is None:
                raise WordprintError("the Wyoming service needs a model")
            detector_of(watcher.current()[1])
            wake = stack.enter_context(_bind(wyoming_host or host, wyoming))
            log.info("Wyoming is at tcp://%s:%d", wyoming_host or host, wyoming)
        service = Service(watcher, collection.Collection(collect) if collect else None)
        if collect:
            log.warning("Keeping what is taught, detected or nearly detected in %s.", collect)
        label = watcher.current()[0] if watcher else "without a model"
        log.info("Serving %s at http://%s:%d", label, host, port)
        stack.enter_context(one_blas_thread())  # requests are the parallel work
        app = create_app(service, {"localhost", "127.0.0.1", "::1", host, *allow_hosts})
        config = uvicorn.Config(
            app,
            log_level="warning",
            ws="websockets-sansio",
            ws_max_size=_MAX_MESSAGE,
            limit_concurrency=_MAX_CONNECTIONS,
        )
        asyncio.run(_run(uvicorn.Server(config), service, http, wake))


async def _run(
    server: uvicorn.Server, service: Service, http: socket.socket, wake: socket.socket | None
) -> None:
    if wake:
        await asyncio.get_running_loop().create_server(partial(protocol, service), sock=wake)
    await server.serve([http])


def _bind(host: str, port: int) -> socket.socket:
    try:
        bound = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise WordprintError(f"cannot listen on {host}, port {port}: {cause}") from None
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return bound
