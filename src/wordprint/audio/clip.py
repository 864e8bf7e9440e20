"""A clip: samples at a standard level, and where in them the word lies."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wordprint.audio.decode import RATE, Source, load
from wordprint.audio.vad import find_speech
from wordprint.base.arrays import Floats

MAX_WORD_SECONDS = 4.5  # a phrase of 3 s, with room for its echo and a breath


@dataclass(frozen=True)
class Clip:
    """Mono samples at 16 kHz with no offset and a peak of 1; the word is `samples[start:end]`."""

    samples: Floats
    start: int
    end: int

    @classmethod
    def from_samples(cls, samples: Floats) -> Clip:
        centred = (samples - samples.mean() if len(samples) else samples).astype(np.float32)
        levelled = centred / (np.abs(centred).max(initial=0) or 1)
        return cls(levelled, *find_speech(levelled))

    @classmethod
    def read(cls, source: Source) -> Clip:
        return cls.from_samples(load(source).samples)

    @property
    def status(self) -> Literal["ok", "no_speech", "too_long"]:
        if self.start == self.end:
            return "no_speech"
        return "too_long" if self.end - self.start > MAX_WORD_SECONDS * RATE else "ok"

    def around_word(self, margin: float) -> Clip:
        """The word with up to `margin` seconds on each side; all of a clip that has no word."""
        if self.start == self.end:
            return Clip(self.samples, 0, len(self.samples))
        first = max(self.start - round(margin * RATE), 0)
        samples = self.samples[first : self.end + round(margin * RATE)]
        return Clip(samples, self.start - first, self.end - first)
