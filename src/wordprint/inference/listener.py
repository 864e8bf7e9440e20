"""Hear a model's words in a stream that arrives in chunks."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import soxr

from wordprint.audio.decode import MAX_CHANNELS, RATE, check_rate, to_float
from wordprint.base.arrays import Floats
from wordprint.base.errors import AudioError, WordprintError, did_you_mean
from wordprint.features.whisper import FRAME
from wordprint.inference.detector import Detector, Spot, Spotter
from wordprint.inference.recogniser import Recogniser
from wordprint.matching.streaming import SLICE, TAIL, Hop, Hops

_MARGIN = 5  # frames of sound that a detection keeps on each side


@dataclass(frozen=True)
class Detection:
    path: str
    word: str
    start: float  # seconds into the stream
    end: float
    score: float
    heard_at: float  # how many seconds of the stream it took to make the detection
    threshold: float
    accepted: bool  # false only for a near miss
    samples: Floats = field(repr=False, compare=False)  # at 16 kHz, with 0.1 s on each side


def detector_of(model: Recogniser) -> Detector:
    if model.detector:
        return model.detector
    cause = (
        "it was trained before wordprint could listen, or by a study"
        if model.setup.family.name == "encoder"
        else f"it was trained on {model.setup.family.name}, and listening needs the encoder"
    )
    raise WordprintError(
        f"this model can predict but not listen: {cause}. "
        "Train it again with `wordprint train DATA --name NAME`"
    )


class Listener:
    """One stream's listener. Any number of them, in any threads, may share a model.

    It reports only `words`, if given; the model's other words still win their own utterances.
    With `near_misses`, it also reports what scored just under a threshold.
    """

    _rate: int
    _resampler: soxr.ResampleStream | None

    def __init__(
        self,
        model: Recogniser,
        *,
        words: Iterable[str] | None = None,
        near_misses: bool = False,
    ) -> None:
        self.model, self.near_misses = model, near_misses
        self.words = [words] if isinstance(words, str) else list(words or model.words)
        for word in set(self.words) - set(model.words):
            raise WordprintError(f"the model has no word {word!r}{did_you_mean(word, model.words)}")
        self._begin()

    def feed(self, samples: Any, rate: int) -> list[Detection]:
        """The detections that a chunk completes.

        A chunk is an array of floats or integers, mono or (samples, channels), or 16-bit bytes.
        """
        mono, found = self._mono(samples), []
        if rate != self._rate:
            check_rate(rate)
            found = self._drain()
            self._rate = rate
            self._resampler = soxr.ResampleStream(rate, RATE, 1) if rate != RATE else None
        for at in range(0, len(mono), SLICE):
            part = mono[at : at + SLICE]
            found += self._hear(self._resampler.resample_chunk(part) if self._resampler else part)
        return found

    def flush(self) -> list[Detection]:
        """End the stream, and return a word that it ended on. The next chunk starts a new one."""
        found = self._drain() + self._detect(self._hops.push(TAIL))
        self._begin()
        return found

    def _begin(self) -> None:
        detector = detector_of(self.model)
        self._hops, self._spotter = Hops(detector.encoders), Spotter(detector)
        self._rate, self._heard, self._odd_byte = RATE, 0, b""
        self._resampler = None

    def _mono(self, chunk: Any) -> Floats:
        if isinstance(chunk, bytes | bytearray):
            pcm = self._odd_byte + chunk
            chunk, self._odd_byte = np.frombuffer(pcm, "<i2", len(pcm) // 2), pcm[len(pcm) & ~1 :]
        array = np.asarray(chunk)
        if array.ndim not in (1, 2) or array.dtype.kind not in "fiu":
            raise AudioError(f"{array.dtype} of shape {array.shape} is not samples by channels")
        if not array.size:
            return np.zeros(0, np.float32)
        if array.ndim == 2:
            return to_float(array).mean(axis=int(array.shape[1] <= MAX_CHANNELS))
        return np.ascontiguousarray(to_float(array))

    def _drain(self) -> list[Detection]:
        if not self._resampler:
            return []
        return self._hear(self._resampler.resample_chunk(np.zeros(0, np.float32), last=True))

    def _hear(self, samples: Floats) -> list[Detection]:
        self._heard += len(samples)
        return self._detect(self._hops.push(samples))

    def _detect(self, hops: list[Hop]) -> list[Detection]:
        return [
            self._detection(spot, hop)
            for hop in hops
            if (spot := self._spotter.hear(hop))
            and (spot.accepted or self.near_misses)
            and self.model.words[spot.keyword.word] in self.words
        ]

    def _detection(self, spot: Spot, hop: Hop) -> Detection:
        start, end, heard_at = (
            round(min(max(frame * FRAME, 0), self._heard) / RATE, 3)
            for frame in (spot.start, spot.end, hop.end)
        )
        return Detection(
            "<stream>",
            self.model.words[spot.keyword.word],
            start,
            end,
            round(spot.score, 4),
            heard_at,
            spot.keyword.threshold,
            spot.accepted,
            hop.samples(spot.start - _MARGIN, spot.end + _MARGIN),
        )
