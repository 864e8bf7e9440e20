"""What the routes and the Wyoming service share: the model, the collection, metrics and workers."""

import asyncio
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, BinaryIO

from wordprint.api.champion_watcher import ChampionWatcher
from wordprint.api.collection import Collection
from wordprint.api.live import LiveStream
from wordprint.audio.clip import Clip
from wordprint.base.errors import WordprintError
from wordprint.inference.listener import Detection
from wordprint.inference.recogniser import Prediction
from wordprint.web.metrics import Metrics

MAX_STREAMS = 64
_WORKERS = min(os.cpu_count() or 1, 8)


class NotServedError(WordprintError):
    """The server was not started with what a request needs."""


class Service:
    """Each kind of work has a few threads of its own, which bounds the memory that is in use.

    So neither a lecture that is being searched nor a queue of clips delays a live stream.
    """

    def __init__(self, watcher: ChampionWatcher | None, collection: Collection | None) -> None:
        self.watcher, self.collection, self.metrics = watcher, collection, Metrics()
        self.clips, self.searches = ThreadPoolExecutor(_WORKERS), ThreadPoolExecutor(1)
        self._streams, self._open = ThreadPoolExecutor(_WORKERS), 0

    def served(self) -> ChampionWatcher:
        if self.watcher is None:
            raise NotServedError("no model is served; start with `wordprint serve --model NAME`")
        return self.watcher

    async def work[Result](self, task: Callable[..., Result], *arguments: Any) -> Result:
        """Run a task on clips, once a thread is free."""
        return await asyncio.wrap_future(self.clips.submit(task, *arguments))

    def predict(self, uploads: Sequence[BinaryIO]) -> list[Prediction]:
        label, recogniser = self.served().current()
        answers = list(recogniser.predict(uploads))
        for upload, answer in zip(uploads, answers, strict=True):
            self.metrics.answers.labels(label, "predict", answer.status, answer.closest or "").inc()
            if self.collection and answer.closest:
                samples = Clip.read(upload).around_word(0.3).samples
                self.collection.keep(
                    samples,
                    answer.closest,
                    answer.status == "ok",
                    answer.confidence,
                    label,
                    "predict",
                )
        return answers

    @contextmanager
    def slot(self) -> Iterator[None]:
        """Held by a streaming connection."""
        if self._open >= MAX_STREAMS:
            raise WordprintError(f"the server has its limit of {MAX_STREAMS} streams open")
        self._open += 1
        try:
            with self.metrics.streams.track_inprogress():
                yield
        finally:
            self._open -= 1

    async def open_stream(self) -> LiveStream:
        return await asyncio.wrap_future(
            self._streams.submit(LiveStream, self.served(), near_misses=True)
        )

    async def hear(self, stream: LiveStream, source: str, *chunk: Any) -> list[Detection]:
        """The words that a chunk of (samples, rate) completes. No chunk ends the stream."""
        return await asyncio.wrap_future(self._streams.submit(self._hear, stream, source, *chunk))

    def _hear(self, stream: LiveStream, source: str, *chunk: Any) -> list[Detection]:
        before, found = stream.seconds, stream.feed(*chunk) if chunk else stream.flush()
        self.metrics.listened.labels(stream.label, source).inc(stream.seconds - before)
        for each in found:
            status = "ok" if each.accepted else "near_miss"
            self.metrics.answers.labels(stream.label, source, status, each.word).inc()
            if each.accepted:
                self.metrics.delay.labels(stream.label).observe(each.heard_at - each.end)
            if self.collection:
                self.collection.keep(
                    each.samples, each.word, each.accepted, each.score, stream.label, source
                )
        return [each for each in found if each.accepted]
