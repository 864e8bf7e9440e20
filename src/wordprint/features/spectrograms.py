"""The pair report's thresholded amplitude spectrograms, raw and aligned."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Ge, Gt, Le

from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE
from wordprint.audio.spectra import resize, stft
from wordprint.base.arrays import Floats
from wordprint.base.component import Share
from wordprint.base.space import Range, Space
from wordprint.features.family import Family

Kappa = Annotated[float, Ge(-1), Le(20)]

ALIGNED_SHAPE = (64, 256)  # frames, bands
_MIN_VOICE = 4  # frames


@dataclass(kw_only=True)
class Raw(Family):
    """One second as 251 frames of 1,025 bands, without the amplitudes under the κ threshold."""

    kappa: Kappa = 1.0
    exponent: Annotated[float, Gt(0), Le(2)] = 1.0  # of the amplitudes; the report has only 1

    name: ClassVar[str] = "raw"
    classifier: ClassVar[str] = "liblinear"
    sparse: ClassVar[bool] = True
    heavy: ClassVar[bool] = True
    space: ClassVar[Space] = {"kappa": Range(0.0, 3.0), "exponent": [1.0, 0.5]}

    def analyse(self, clip: Clip) -> Floats:
        return self._in_band(spectrogram(one_second(clip)))

    def picture(self, analysis: Floats) -> Floats:
        """The thresholded spectrogram, (frames, bands)."""
        return keep_loud(analysis**self.exponent, kappa=self.kappa)

    def summarise(self, analysis: Floats) -> Floats:
        return unit(self.picture(analysis).ravel())


@dataclass(kw_only=True)
class Aligned(Raw):
    """The voiced frames alone, resized to 64 frames of 256 bands, then thresholded."""

    voice: Share = 0.1  # a voiced frame's norm, as a share of the loudest frame's

    name: ClassVar[str] = "aligned"
    space: ClassVar[Space] = {**Raw.space, "voice": Range(0.02, 0.4, log=True)}

    def base(self) -> Aligned:
        return Aligned(band_hz=self.band_hz)

    def analyse(self, clip: Clip) -> Floats:
        """Each frame's norm, then its bands."""
        # The report's own rule finds the voice; this only spares it a recording's long pauses.
        amplitudes = self._in_band(spectrogram(clip.around_word(0.5).samples))
        norms = np.sqrt(np.einsum("tf,tf->t", amplitudes, amplitudes))
        return np.column_stack([norms, resize(amplitudes.T, ALIGNED_SHAPE[1]).T])

    def picture(self, analysis: Floats) -> Floats:
        voiced = analysis[voiced_frames(analysis[:, 0], voice=self.voice), 1:]
        return super().picture(resize(voiced, ALIGNED_SHAPE[0]))


def one_second(clip: Clip) -> Floats:
    """The clip, padded at its end or cut around its word, and so not aligned."""
    first = max(min((clip.start + clip.end - RATE) // 2, len(clip.samples) - RATE), 0)
    samples = clip.samples[first : first + RATE]
    return np.pad(samples, (0, RATE - len(samples)))


def spectrogram(samples: Floats) -> Floats:
    return stft(samples, window=512, hop=64, size=2048)


def keep_loud(amplitudes: Floats, *, kappa: float) -> Floats:
    """Zero what does not exceed the mean by `kappa` standard deviations (the report's eq. 1)."""
    return amplitudes * (amplitudes > amplitudes.mean() + kappa * amplitudes.std())


def voiced_frames(norms: Floats, *, voice: float) -> slice:
    """From the first to the last run of four loud frames; everything if there is no such run."""
    loud = np.convolve(norms > voice * norms.max(), np.ones(_MIN_VOICE))
    ends = np.flatnonzero(loud == _MIN_VOICE)
    return slice(ends[0] + 1 - _MIN_VOICE, ends[-1] + 1) if len(ends) else slice(0, len(norms))


def unit(vector: Floats) -> Floats:
    """At length 1, so that loudness counts for nothing and one range of C suits every family."""
    return vector / (np.linalg.norm(vector) or 1)
