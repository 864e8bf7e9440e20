"""`serve`: listen, and answer until interrupted."""

import logging
import os
import socket
from collections.abc import Collection

import uvicorn
from threadpoolctl import threadpool_limits

from wordprint.api.champion_watcher import ChampionWatcher
from wordprint.base.errors import WordprintError
from wordprint.web.routes import create_app

log = logging.getLogger(__name__)


def serve(
    *,
    model: str | os.PathLike[str] | None = None,
    port: int = 8000,
    host: str = "127.0.0.1",
    allow_hosts: Collection[str] = (),
) -> None:
    """Serve the API and its page, to be called by `host`, a loopback name or `allow_hosts`."""
    watcher = ChampionWatcher(model) if model else None
    app = create_app(watcher, {"localhost", "127.0.0.1", "::1", host, *allow_hosts})
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise WordprintError(
            f"cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    log.info(
        "Serving %s at http://%s:%d",
        watcher.current()[0] if watcher else "without a model",
        host,
        port,
    )
    with listener, threadpool_limits(1):  # requests are the parallel work
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
