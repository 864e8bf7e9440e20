"""`listen`: a model's words in a microphone, a pipe or recordings."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from wordprint.api.inputs import Audio, sources
from wordprint.api.predict import Model, load
from wordprint.audio.decode import BLOCK_SECONDS, RATE, Block, Source, name_of, timed_stream
from wordprint.audio.microphone import microphone
from wordprint.audio.timeline import Timeline
from wordprint.base.errors import AudioError, WordprintError
from wordprint.inference import listener
from wordprint.inference.listener import Detection

MICROPHONE = "<microphone>"

_LIVE_SECONDS = 0.04  # of a block from a microphone or a pipe


class Listener(listener.Listener):
    """Hears a model's words in one stream: `feed` it chunks, and `flush` it at the end.

    It reports only `words`, if given. With `near_misses`, it also reports what scored just under a
    threshold. Any number of listeners, in any threads, may share a loaded model.
    """

    def __init__(
        self, model: Model, *, words: Iterable[str] | None = None, near_misses: bool = False
    ) -> None:
        super().__init__(load(model), words=words, near_misses=near_misses)


def listen(
    audio: Audio | None = None,
    *,
    model: Model,
    raw: int | None = None,
    device: str | int | None = None,
    near_misses: bool = False,
    on_error: Callable[[AudioError], None] | None = None,
) -> Iterator[Detection]:
    """Each detection as soon as it is made, in the microphone or in each recording in turn.

    `-` is standard input. `raw` is the rate of 16-bit mono samples that have no header. A recording
    that cannot be read raises its error, or is skipped once `on_error` has been told.
    """
    if audio is None and raw is not None:
        raise WordprintError("a raw rate is for a pipe or a file; `-` names standard input")
    if audio is not None and device is not None:
        raise WordprintError("give either audio or a device to listen to, not both")
    ear = Listener(model, near_misses=near_misses)
    if audio is None:
        return follow(ear, MICROPHONE, microphone(device, _LIVE_SECONDS))
    return _each(ear, sources(audio), raw, on_error)


def _each(
    ear: Listener,
    given: list[Source],
    raw: int | None,
    on_error: Callable[[AudioError], None] | None,
) -> Iterator[Detection]:
    for each in given:
        source = sys.stdin.buffer if isinstance(each, str) and each == "-" else each
        seconds = BLOCK_SECONDS if _is_stored(source) else _LIVE_SECONDS
        try:
            yield from follow(ear, name_of(source), timed_stream(source, seconds, raw_rate=raw))
        except AudioError as error:
            if not on_error:
                raise
            on_error(error)


def _is_stored(source: Source) -> bool:
    """Whether all of it is there already, as a pipe's sound is not."""
    if isinstance(source, str | os.PathLike):
        return os.path.isfile(source)
    return isinstance(source, bytes | tuple) or source.seekable()


def follow(ear: Listener, path: str, blocks: Iterable[Block]) -> Iterator[Detection]:
    """A stream's detections, by a player's clock. A stream that breaks off keeps its last word."""
    timeline = Timeline()

    def timed(found: list[Detection]) -> Iterator[Detection]:
        for each in found:
            times = each.start, each.end, each.heard_at
            start, end, heard_at = (round(timeline.time(time), 3) for time in times)
            yield replace(each, path=path, start=start, end=end, heard_at=heard_at)

    try:
        for samples in timeline.follow(blocks):
            yield from timed(ear.feed(samples, RATE))
    except AudioError:
        yield from timed(ear.flush())
        raise
    yield from timed(ear.flush())
