"""Blocks from a microphone, through PortAudio."""

import logging
import queue
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from wordprint.audio.decode import Block
from wordprint.base.errors import AudioError

_BACKLOG = 5  # seconds that may wait for a slow listener; later sound is dropped
_STALLED = 3  # seconds without a block, after which the device is gone
_SILENT = 5  # seconds of exact zeros, which no live microphone gives
_WARN_EVERY = 60  # seconds
_PIPE = "or pipe a recorder in: arecord -q -f S16_LE -r 16000 | wordprint listen - --model NAME"

log = logging.getLogger(__name__)


def microphone(device: str | int | None, seconds: float) -> Iterator[Block]:
    """Mono blocks at the device's own rate, for ever. Where sound was dropped, their times leap.

    `device` is a number or a part of a name; without it, the system's default is used.
    """
    try:
        import sounddevice
    except OSError:
        raise AudioError(
            f"the microphone needs PortAudio: install it (on Debian, libportaudio2), {_PIPE}"
        ) from None
    waiting: queue.Queue[Block] = queue.Queue(round(_BACKLOG / seconds))
    recorded, overflowed = 0, False

    def take(samples: Any, count: int, _: object, status: Any) -> None:
        nonlocal recorded, overflowed
        overflowed |= status.input_overflow or waiting.full()
        if not waiting.full():
            waiting.put(Block(samples[:, 0].copy(), rate, recorded / rate))
        recorded += count

    device = int(device) if str(device).isdecimal() else device  # type: ignore[arg-type]
    try:
        found = sounddevice.query_devices(device, "input")
        name, rate = found["name"], int(found["default_samplerate"])
        stream = sounddevice.InputStream(
            rate, round(seconds * rate), device, 1, "float32", callback=take
        )
        stream.start()
    except (ValueError, sounddevice.PortAudioError) as error:
        inputs = [repr(d["name"]) for d in sounddevice.query_devices() if d["max_input_channels"]]
        if not inputs:
            raise AudioError(f"no microphone was found: plug one in, {_PIPE}") from None
        cause = str(error).partition("\n")[0].rstrip(":")
        raise AudioError(
            f"the microphone cannot be opened ({cause}); --device takes {', '.join(inputs)}"
        ) from None
    log.info("Listening to %s. Ctrl-C stops.", name)
    silent, warned = 0.0, -np.inf
    try:
        while True:
            try:
                block = waiting.get(timeout=_STALLED)
            except queue.Empty:
                raise AudioError(f"{name}: the microphone stopped; was it unplugged?") from None
            before, silent = silent, 0 if block.samples.any() else silent + seconds
            if before < _SILENT <= silent:
                log.warning("%s gives only silence: is it muted, or not permitted?", name)
            if overflowed and time.monotonic() > warned + _WARN_EVERY:
                log.warning("This machine is falling behind the microphone; some sound is lost.")
                overflowed, warned = False, time.monotonic()
            yield block
    finally:
        stream.close()
