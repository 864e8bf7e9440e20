"""The routes that use the served model, and those that watch over the server."""

import shlex
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from fastapi import FastAPI, Response, UploadFile, WebSocket, WebSocketDisconnect
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from wordprint.audio.decode import RATE
from wordprint.base.errors import WordprintError
from wordprint.inference.recogniser import Prediction
from wordprint.web.service import Service
from wordprint.web.uploads import named

_DETECTION = ("word", "start", "end", "score", "heard_at")


@dataclass(frozen=True)
class Served:
    model: str | None
    words: list[str]
    synthetic: bool
    listens: bool
    collecting: str | None  # the folder in which audio is kept, if any is
    train: str | None  # the command that trains on that folder


def add_routes(app: FastAPI, service: Service) -> None:
    @app.get("/model")
    def model() -> Served:
        """The version that is served now, and whether audio is kept."""
        label, own = service.watcher.current() if service.watcher else (None, None)
        folder, train = str(service.collection.folder) if service.collection else None, None
        if folder:
            name = service.watcher and service.watcher.name
            train = shlex.join(["wordprint", "train", folder, "--name", name or "my-words"])
        if own is None:
            return Served(None, [], False, False, folder, train)
        listens = bool(service.served().listening()[1].detector)
        return Served(label, own.words, own.card.synthetic == "all", listens, folder, train)

    @app.post("/predict")
    async def predict(audio: list[UploadFile]) -> list[Prediction]:
        """The word in each recording. One that cannot be read has the status `error`."""
        return await service.work(service.predict, [named(file) for file in audio])

    @app.websocket("/listen")
    async def listen(socket: WebSocket, rate: int = RATE) -> None:
        """Messages of 16-bit mono samples in, detections out. An empty message ends the stream."""
        await socket.accept()
        with suppress(WebSocketDisconnect):
            try:
                with service.slot():
                    await _listen(service, socket, rate)
            except WordprintError as error:
                await socket.send_json({"error": str(error)})
            await socket.close()

    @app.get("/health")
    def health() -> dict[str, str | None]:
        return {"status": "ok", "model": service.watcher.current()[0] if service.watcher else None}

    @app.get("/metrics", response_class=Response)
    async def metrics() -> Response:
        """For Prometheus."""
        return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)


async def _listen(service: Service, socket: WebSocket, rate: int) -> None:
    stream, pcm = await service.open_stream(), None
    while pcm != b"":
        if (message := await socket.receive())["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        if len(pcm := message.get("bytes") or b"") % 2 or message.get("text"):
            raise WordprintError("each message must be binary, and hold whole 16-bit samples")
        chunk = (np.frombuffer(pcm, "<i2"), rate) if pcm else ()
        for found in await service.hear(stream, "listen", *chunk):
            fields = {name: getattr(found, name) for name in _DETECTION}
            await socket.send_json(fields | {"model": stream.label})
