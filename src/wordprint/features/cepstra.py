"""The light family: cepstra of the word on a clock that runs with its loudness. No weights."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Ge, Le

from wordprint.audio.clip import Clip
from wordprint.audio.spectra import cosine_basis, decibels, mel_power
from wordprint.base.arrays import Floats
from wordprint.base.component import Share
from wordprint.base.space import Space
from wordprint.features.family import Family

_BANDS = 24
_LOW_HZ = 100


@dataclass(kw_only=True)
class Cepstra(Family):
    """Cepstra and their slopes at `steps` moments of the word, then their spread and its length.

    Time advances with loudness, so a faint start or a long echo hardly shifts the moments.
    """

    coefficients: Annotated[int, Ge(2), Le(_BANDS)] = 8  # few, as the rest describe the voice
    steps: Annotated[int, Ge(1), Le(64)] = 6
    floor_db: Annotated[float, Ge(20), Le(90)] = 50
    centring: Share = 0.6  # how much of the clip's mean, which holds the microphone, to remove

    name: ClassVar[str] = "cepstra"
    space: ClassVar[Space] = {
        "coefficients": [6, 8],
        "steps": [6, 10],
        "floor_db": 80,
        "centring": 0.3,
    }

    def base(self) -> Cepstra:
        return Cepstra(band_hz=self.band_hz)

    def analyse(self, clip: Clip) -> Floats:
        samples = clip.around_word(0.03).samples
        power = mel_power(
            samples, window=400, bands=_BANDS, low_hz=_LOW_HZ, high_hz=0.95 * self.band_hz
        )
        return decibels(power, floor_db=120)

    def summarise(self, analysis: Floats) -> Floats:
        level = np.maximum(analysis + np.float32(self.floor_db), 0)
        cepstra = level @ cosine_basis(_BANDS, self.coefficients).T
        weight = np.square(level.max(axis=1)) + 1e-3
        weight /= weight.sum()
        clock = (np.cumsum(weight) - weight / 2) * self.steps
        moments = (
            np.exp(-2 * np.square(clock - np.arange(0.5, self.steps)[:, None])) * weight + 1e-12
        )
        moments /= moments.sum(axis=1, keepdims=True)
        mean = weight @ cepstra
        slopes = np.zeros_like(cepstra)
        slopes[1:-1] = (cepstra[2:] - cepstra[:-2]) / 2
        shape = moments @ np.hstack([cepstra - self.centring * mean, slopes])
        spread = np.sqrt(weight @ np.square(cepstra - mean))
        return np.concatenate([shape.ravel(), spread, [-np.log(weight.max())]])
