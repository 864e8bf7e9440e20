"""The pair report's mel-frequency cepstral coefficients."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Ge, Le

from wordprint.audio.clip import Clip
from wordprint.audio.spectra import cosine_basis, decibels, mel_power
from wordprint.base.arrays import Floats
from wordprint.base.space import Space
from wordprint.features.family import Family
from wordprint.features.spectrograms import one_second, unit

_BANDS = 40


@dataclass(kw_only=True)
class Mfcc(Family):
    """One second as 101 frames of coefficients, not aligned."""

    coefficients: Annotated[int, Ge(2), Le(_BANDS)] = 13
    floor_db: Annotated[float, Ge(10), Le(120)] = 60

    name: ClassVar[str] = "mfcc"
    classifier: ClassVar[str] = "liblinear"
    space: ClassVar[Space] = {"coefficients": [8, 13, 20]}

    def analyse(self, clip: Clip) -> Floats:
        power = mel_power(one_second(clip), window=512, bands=_BANDS, high_hz=self.band_hz)
        level = decibels(power, floor_db=self.floor_db) + np.float32(self.floor_db)
        return level @ cosine_basis(_BANDS, self.coefficients).T

    def summarise(self, analysis: Floats) -> Floats:
        return unit(analysis.ravel())
