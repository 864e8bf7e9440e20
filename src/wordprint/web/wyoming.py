"""A wake-word service in the Wyoming protocol, which Home Assistant speaks."""

import asyncio
from contextlib import closing, suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.error import Error
from wyoming.event import Event, async_read_event
from wyoming.info import Attribution, Describe, Info, WakeModel, WakeProgram
from wyoming.ping import Ping, Pong
from wyoming.server import AsyncEventHandler
from wyoming.wake import Detect, Detection, NotDetected

from wordprint import __version__
from wordprint.api.live import LiveStream
from wordprint.audio.decode import MAX_CHANNELS
from wordprint.base.errors import AudioError, WordprintError
from wordprint.base.labels import label_key
from wordprint.web.service import Service

MAX_EVENT = 2**24  # bytes


class LimitedReader(asyncio.StreamReader):
    """The protocol lets a client declare an event of any length."""

    async def readexactly(self, n: int) -> bytes:
        if n > MAX_EVENT:
            raise WordprintError(f"an event is over the limit of {MAX_EVENT >> 20} MiB")
        return await super().readexactly(n)


class WakeHandler(AsyncEventHandler):
    """One connection: `detect`, `audio-start`, chunks and `audio-stop`, as often as it likes."""

    def __init__(
        self, service: Service, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        super().__init__(reader, writer)
        self._service, self._asked = service, Detect()
        self._stream: LiveStream | None = None
        self._detected, self._began_ms, self._partial = False, 0, b""

    async def converse(self) -> None:
        """Answer until the client leaves. A fault is told to it, and ends its connection alone."""
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            try:
                with self._service.slot():
                    while event := await async_read_event(self.reader):
                        await self.handle_event(event)
            except WordprintError as error:
                await self.write_event(Error(str(error)).event())
            except KeyError, TypeError, AttributeError:
                await self.write_event(Error("that is not a well-formed Wyoming event").event())

    async def handle_event(self, event: Event) -> bool:
        if Describe.is_type(event.type):
            await self.write_event((await asyncio.to_thread(self._info)).event())
        elif Ping.is_type(event.type):
            await self.write_event(Pong(Ping.from_event(event).text).event())
        elif Detect.is_type(event.type):
            self._asked = Detect.from_event(event)
        elif AudioStart.is_type(event.type):
            await self._begin(AudioStart.from_event(event).timestamp)
        elif AudioChunk.is_type(event.type):
            chunk = AudioChunk.from_event(event)
            stream = self._stream or await self._begin(chunk.timestamp)
            await self._hear(stream, self._samples(chunk), chunk.rate)
        elif AudioStop.is_type(event.type):
            if self._stream:
                await self._hear(self._stream)
            if not self._detected:
                await self.write_event(NotDetected(self._asked.context).event())
            self._stream, self._detected = None, False
        return True

    async def _begin(self, timestamp: int | None) -> LiveStream:
        self._detected, self._began_ms, self._partial = False, timestamp or 0, b""
        self._stream = await self._service.open_stream()
        return self._stream

    async def _hear(self, stream: LiveStream, *chunk: Any) -> None:
        for found in await self._service.hear(stream, "wyoming", *chunk):
            if not self._asked.names or label_key(found.word) in map(label_key, self._asked.names):
                self._detected, at = True, self._began_ms + round(1000 * found.heard_at)
                await self.write_event(
                    Detection(found.word, at, context=self._asked.context).event()
                )

    def _samples(self, chunk: AudioChunk) -> NDArray[Any]:
        """Little-endian integers of any width, as mono. A chunk may end inside a sample."""
        if chunk.width not in range(1, 5) or chunk.channels not in range(1, MAX_CHANNELS + 1):
            raise AudioError(f"a width of {chunk.width} in {chunk.channels} channels is not PCM")
        pcm = self._partial + chunk.audio
        whole = len(pcm) - len(pcm) % (chunk.width * chunk.channels)
        self._partial, wide = pcm[whole:], np.zeros((whole // chunk.width, 4), np.uint8)
        wide[:, -chunk.width :] = np.frombuffer(pcm, np.uint8, whole).reshape(-1, chunk.width)
        samples = wide.view("<i4").reshape(-1, chunk.channels) / np.float32(2**31)
        if chunk.width == 1 and np.abs(samples).sum() > samples.size / 2:
            samples -= np.sign(samples + 1e-9)  # Wyoming's converter signs 8 bits, and WAV does not
        return samples.mean(axis=1, dtype=np.float32)

    def _info(self) -> Info:
        label, model = self._service.served().listening()
        made: dict[str, Any] = {"attribution": Attribution("wordprint", ""), "installed": True}
        words = [
            WakeModel(word, description=word, version=label, languages=[], phrase=word, **made)
            for word in model.words
        ]
        about = f"The words of {label}"
        return Info(
            wake=[
                WakeProgram(
                    "wordprint", description=about, version=__version__, models=words, **made
                )
            ]
        )


def protocol(service: Service) -> asyncio.Protocol:
    """For `loop.create_server`."""

    async def connected(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer):
            await WakeHandler(service, reader, writer).converse()

    return asyncio.StreamReaderProtocol(LimitedReader(), connected)
