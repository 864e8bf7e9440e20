"""`POST /search`, which may take minutes: it reports progress, and stops when its client leaves."""

import asyncio
import base64
import json
import threading
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Annotated, Any, BinaryIO

import anyio
from fastapi import FastAPI, Form, Request, UploadFile
from fastapi.responses import StreamingResponse

from wordprint.api import matching
from wordprint.audio.timeline import excerpts
from wordprint.audio.wav import to_wav
from wordprint.base.errors import AudioError, WordprintError
from wordprint.base.install import missing_install
from wordprint.web.service import Service
from wordprint.web.uploads import named

_MARGIN = 0.15  # seconds of sound on each side of a hit
_LINES = "application/x-ndjson"


class _Search:
    """The work of one request, in a thread. Nothing of the recording is written to disk."""

    def __init__(
        self, audio: BinaryIO, examples: list[BinaryIO], top: int | None, sound: bool
    ) -> None:
        self._audio, self._query, self._top, self._sound = (
            audio,
            {examples[0].name: examples},
            top,
            sound,
        )
        self.seconds, self.abandoned = 0.0, threading.Event()

    def run(self) -> list[dict[str, Any]]:
        self._progress(0)
        hits = matching.search(
            self._audio,
            query=self._query,
            top=self._top,
            keep_index=False,
            on_progress=self._progress,
        )
        if hits.errors:
            raise AudioError(hits.errors[0])
        rows = [dict(vars(hit)) for hit in hits]
        # The server cuts them, as a browser seeks by guesswork in some formats and not in others.
        in_order = sorted(rows, key=lambda row: row["start"]) if self._sound else []
        spans = ((row["start"] - _MARGIN, row["end"] + _MARGIN) for row in in_order)
        for row, excerpt in zip(in_order, excerpts(self._audio, spans), strict=True):
            self._progress(self.seconds)
            row["sound"] = base64.b64encode(to_wav(excerpt.samples)).decode()
        return rows

    def _progress(self, seconds: float) -> None:
        if self.abandoned.is_set():
            raise WordprintError("the search was abandoned")
        self.seconds = seconds


def add_route(app: FastAPI, service: Service) -> None:
    @app.post("/search", response_model=None, responses={200: {"model": list[matching.Hit]}})
    async def search(
        request: Request,
        audio: UploadFile,
        query: list[UploadFile],
        top: Annotated[int | None, Form(ge=1, le=1000)] = None,
        sound: Annotated[bool, Form()] = False,
    ) -> Any:
        """Where a recording has the word that the queries are examples of, best first."""
        news = _follow(service, request, _Search(named(audio), list(map(named, query)), top, sound))
        if _LINES in request.headers.get("accept", ""):
            return StreamingResponse(_lines(news), media_type=_LINES)
        return [each async for each in news][-1]["hits"]


async def _follow(
    service: Service, request: Request, search: _Search
) -> AsyncGenerator[dict[str, Any]]:
    """The seconds searched so far, a few times a second, and then the hits."""
    queued = service.searches.submit(search.run)
    job = asyncio.wrap_future(queued)
    try:
        while not (await asyncio.wait([job], timeout=0.3))[0]:
            if await request.is_disconnected():
                raise WordprintError("the search was abandoned")
            yield {"seconds": search.seconds}
        yield {"hits": job.result()}
    finally:
        search.abandoned.set()
        queued.cancel()
        with anyio.CancelScope(shield=True):  # the uploads must stay open while the thread reads
            await asyncio.gather(job, return_exceptions=True)


async def _lines(news: AsyncGenerator[dict[str, Any]]) -> AsyncIterator[str]:
    async with aclosing(news):
        try:
            async for each in news:
                yield json.dumps(each) + "\n"
        except WordprintError as error:
            yield json.dumps({"detail": str(error)}) + "\n"
        except ModuleNotFoundError as error:
            yield json.dumps({"detail": str(missing_install(error))}) + "\n"
