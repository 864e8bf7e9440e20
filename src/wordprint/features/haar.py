"""The pair report's 2-D Haar transform, with only the coefficients of largest modulus kept."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Ge, Gt, Le

from wordprint.base.arrays import Floats
from wordprint.base.space import Range, Space
from wordprint.features.spectrograms import Aligned, Raw, unit

_SPACE: Space = {"level": Range(2, 6), "keep": Range(0.002, 0.1, log=True)}


@dataclass(kw_only=True)
class HaarRaw(Raw):
    """Of the raw spectrogram."""

    level: Annotated[int, Ge(1), Le(6)] = 4
    keep: Annotated[float, Gt(0), Le(1)] = 0.02  # share of the coefficients

    name: ClassVar[str] = "haar_raw"
    space: ClassVar[Space] = {**Raw.space, **_SPACE}

    def summarise(self, analysis: Floats) -> Floats:
        return unit(keep_largest(haar(self.picture(analysis), self.level), self.keep))


@dataclass(kw_only=True)
class HaarAligned(HaarRaw, Aligned):
    """Of the aligned spectrogram."""

    name: ClassVar[str] = "haar_aligned"
    space: ClassVar[Space] = {**Aligned.space, **_SPACE}


def haar(picture: Floats, level: int) -> Floats:
    """The coefficients as one vector, coarsest first."""
    import pywt

    return pywt.ravel_coeffs(pywt.wavedec2(picture, "haar", "periodization", level))[0]


def keep_largest(coefficients: Floats, share: float) -> Floats:
    modulus = np.abs(coefficients)
    count = max(round(share * len(modulus)), 1)
    present = modulus[modulus > 0]
    if len(present) <= count:
        return coefficients
    return coefficients * (modulus >= np.partition(present, -count)[-count])
