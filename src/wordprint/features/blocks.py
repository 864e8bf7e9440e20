"""The block report's features, and its naive baseline."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Ge, Le

from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE
from wordprint.audio.spectra import decibels, stft
from wordprint.base.arrays import Floats
from wordprint.base.space import Space
from wordprint.features.family import Family

BlockCount = Annotated[int, Ge(1), Le(256)]
_DEEPEST_DB = 120


@dataclass(kw_only=True)
class Blocks(Family):
    """The mean and deviation of each of `n_rho` x `n_gamma` blocks of a dB spectrogram."""

    n_rho: BlockCount = 10  # along frequency
    n_gamma: BlockCount | None = None  # along time; as `n_rho` if not given
    window_ms: Annotated[int, Ge(4), Le(256)] = 32
    floor_db: Annotated[float, Ge(10), Le(_DEEPEST_DB)] = 80  # below the clip's peak
    trim: bool = False  # the report takes the whole clip, pauses and all

    name: ClassVar[str] = "blocks"
    space: ClassVar[Space] = {
        "n_rho": [20, 32], "n_gamma": [3, 5], "window_ms": 64, "floor_db": 50, "trim": True,
    }  # fmt: skip

    def base(self) -> Blocks:
        return replace(self, n_rho=10, n_gamma=None, floor_db=_DEEPEST_DB)

    def analyse(self, clip: Clip) -> Floats:
        samples = clip.around_word(0.03).samples if self.trim else clip.samples
        window = self.window_ms * RATE // 1000
        amplitudes = self._in_band(stft(samples, window=window, hop=window // 4))
        return decibels(np.square(amplitudes), floor_db=_DEEPEST_DB)

    def summarise(self, analysis: Floats) -> Floats:
        return block_statistics(self.spectrogram(analysis), self.n_gamma or self.n_rho, self.n_rho)

    def spectrogram(self, analysis: Floats) -> Floats:
        """In dB above its own mean, which is steadier than its peak and as free of gain."""
        floored = np.maximum(analysis, -self.floor_db)
        return floored - floored.mean()


@dataclass(kw_only=True)
class Chunks(Family):
    """The mean and deviation of equal chunks of the waveform."""

    chunks: BlockCount = 20

    name: ClassVar[str] = "chunks"
    classifier: ClassVar[str] = "forest"

    def analyse(self, clip: Clip) -> Floats:
        samples = clip.samples if len(clip.samples) else np.zeros(1)
        return block_statistics(samples[:, None], self.chunks, 1)


def block_statistics(array: Floats, rows: int, columns: int) -> Floats:
    """The means, then the deviations, of `rows` x `columns` blocks.

    Block i of n over m cells starts at cell `i * m // n`, and holds at least that one.
    """
    powers = np.empty((2, *array.shape))
    powers[0] = array
    np.square(powers[0], out=powers[1])
    if len(array) > 1024:  # an averaging matrix this long is not worth keeping
        starts = np.arange(rows) * len(array) // rows
        down = np.add.reduceat(powers, starts, 1) / np.diff(starts, append=len(array))[:, None]
    else:
        down = _averager(len(array), rows) @ powers
    moments = down @ _averager(array.shape[1], columns).T
    variances = moments[1] - np.square(moments[0])
    # What should be 0 leaves rounding residue, which a classifier would take for a feature.
    moments[0] *= np.square(moments[0]) > 1e-10 * moments[1]
    moments[1] = np.sqrt(np.where(variances > 1e-12 * moments[1], variances, 0))
    return moments.ravel()


@lru_cache(maxsize=512)
def _averager(cells: int, blocks: int) -> Floats:
    edges = np.arange(blocks + 1)[:, None] * cells // blocks
    inside = (np.arange(cells) >= edges[:-1]) & (
        np.arange(cells) < np.maximum(edges[1:], edges[:-1] + 1)
    )
    return inside / inside.sum(axis=1, keepdims=True)
