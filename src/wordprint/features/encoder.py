"""A pretrained Whisper encoder's frames, pooled over the word."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal

import numpy as np
from annotated_types import Ge, Le

from wordprint.audio.clip import Clip
from wordprint.audio.spectra import cosine_basis
from wordprint.base.arrays import Floats
from wordprint.base.component import Count
from wordprint.base.space import Space
from wordprint.features.family import Family
from wordprint.features.whisper import CHECKPOINTS, Size, WhisperEncoder, pretrained

_FILE = "encoder.onnx"


@dataclass(kw_only=True)
class Encoder(Family):
    """The `span` layers that end at `layer`, side by side. Later layers are never run."""

    size: Size = "tiny"
    layer: Count = 3
    span: Count = 2
    pooling: Literal["mean", "trend"] = "mean"  # "trend" adds the change from start to end
    seconds: Annotated[float, Ge(0), Le(4)] = 1.0  # input is padded to this; less is faster
    margin: Annotated[float, Ge(0), Le(1)] = 0.1  # seconds around the word that are pooled with it

    name: ClassVar[str] = "encoder"
    heavy: ClassVar[bool] = True
    classifier: ClassVar[str] = "prototypes"
    space: ClassVar[Space] = {"size": "base", "layer": [5, 6], "span": 1, "margin": 0}

    def __post_init__(self) -> None:
        if self.layer > (layers := CHECKPOINTS[self.size].layers):
            raise ValueError(f"layer is {self.layer}, but the {self.size} encoder has {layers}")
        if self.span > self.layer:
            raise ValueError(f"span ({self.span}) cannot be more than layer ({self.layer})")
        self._own: WhisperEncoder | None = None

    def base(self) -> "Encoder":
        return replace(self, layer=CHECKPOINTS[self.size].layers, span=1, pooling="mean")

    def analyse(self, clip: Clip) -> Floats:
        """(layers, 2, width): the mean of each layer's frames, and their first cosine term."""
        network = self._own or pretrained(self.size, self.layer)
        frames = network.encode_word(
            clip, margin=self.margin, seconds=self.seconds, band_hz=self.band_hz
        )
        count = frames.shape[1]
        return (cosine_basis(count, 2) @ frames / np.float32(count**0.5)).astype(np.float16)

    def summarise(self, analysis: Floats) -> Floats:
        terms = 2 if self.pooling == "trend" else 1
        return analysis[self.layer - self.span : self.layer, :terms].ravel()

    def files(self) -> dict[str, bytes]:
        return {_FILE: (self._own or pretrained(self.size, self.layer)).graph}

    def use_files(self, files: Mapping[str, bytes]) -> None:
        self._own = WhisperEncoder(files[_FILE])
