"""The projections of encoder frames that ship with the package, and pooling over time."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
import safetensors.numpy

from wordprint.base.arrays import Floats, l2_normalise, matmul_by_row
from wordprint.base.files import PACKAGE

REFERENCE = PACKAGE / "matching" / "reference"  # made by `make reference`

type Frames = Literal["words", "coarse", "fine"]
"""The kinds of frames: of `compare`, `search` and `practice`, and of listening's two stages."""


@dataclass(frozen=True)
class Projection:
    """An affine map from the encoder's frames: linear discriminants, or PCA whitening."""

    origin: Floats
    axes: Floats

    @classmethod
    def read(cls, content: bytes) -> Projection:
        arrays = safetensors.numpy.load(content)
        return cls(**{name: array.astype(np.float32) for name, array in arrays.items()})

    def to_bytes(self) -> bytes:
        arrays = {name: array.astype(np.float16, order="C") for name, array in vars(self).items()}
        return safetensors.numpy.save(arrays)

    def __call__(self, frames: Floats) -> Floats:
        return (frames - self.origin) @ self.axes

    def unit(self, frames: Floats) -> Floats:
        """Projected to length 1, for a few frames at a time."""
        return l2_normalise(matmul_by_row(frames - self.origin, self.axes))


def projection_file(kind: Frames) -> Path:
    return REFERENCE / f"{kind}-projection.safetensors"


@cache
def projection(kind: Frames = "words") -> Projection:
    return Projection.read(projection_file(kind).read_bytes())


@cache
def noise_centroids(kind: Frames) -> Floats:
    """Unit frames that stand for everyday noises: barks, sneezes, engines and the like."""
    return safetensors.numpy.load_file(REFERENCE / "noises.safetensors")[kind]


def pool_frames(frames: Floats, steps: int) -> Floats:
    """A word at `steps` even moments, each a smooth average of the frames near it."""
    times = (np.arange(len(frames)) + 0.5) / len(frames)
    distance = (times - (np.arange(steps)[:, None] + 0.5) / steps) * min(steps, len(frames))
    weights = np.exp(-np.square(distance))
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32) @ frames
