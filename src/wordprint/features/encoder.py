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
from wordprint.features.projections import Frames, Projection, pool_frames, projection
from wordprint.features.whisper import CHECKPOINTS, Size, WhisperEncoder, pretrained, shared_encoder

STEPS = 12  # even moments of a word that its sketch holds

_FILE, _WHITENING = "encoder.onnx", "sketch.safetensors"
_SKETCHES: dict[Size, tuple[int, Frames]] = {"tiny": (2, "coarse"), "base": (6, "fine")}


@dataclass(kw_only=True)
class Encoder(Family):
    """The `span` layers that end at `layer`, side by side. Later layers are never run.

    With `sketch`, a row ends with the word's whitened frames at `STEPS` moments, which keep the
    order of its sounds. They come from the layer that listening uses, and only DTW sees them.
    """

    size: Size = "tiny"
    layer: Count = 3
    span: Count = 2
    pooling: Literal["mean", "trend"] = "mean"  # "trend" adds the change from start to end
    seconds: Annotated[float, Ge(0), Le(4)] = 1.0  # input is padded to this; less is faster
    margin: Annotated[float, Ge(0), Le(1)] = 0.1  # seconds around the word that are pooled with it
    sketch: bool = False

    name: ClassVar[str] = "encoder"
    heavy: ClassVar[bool] = True
    classifier: ClassVar[str] = "prototypes"
    space: ClassVar[Space] = {
        "size": "base",
        "layer": [5, 6],
        "span": 1,
        "margin": 0,
        "sketch": True,
    }

    def __post_init__(self) -> None:
        if self.layer > (layers := CHECKPOINTS[self.size].layers):
            raise ValueError(f"layer is {self.layer}, but the {self.size} encoder has {layers}")
        if self.span > self.layer:
            raise ValueError(f"span ({self.span}) cannot be more than layer ({self.layer})")
        if self.sketch and self.size not in _SKETCHES:
            raise ValueError(f"the {self.size} encoder has no sketch")
        self._own: WhisperEncoder | None = None
        self._own_whitening: Projection | None = None

    def base(self) -> Encoder:
        return replace(self, layer=CHECKPOINTS[self.size].layers, span=1, pooling="mean")

    def analyse(self, clip: Clip) -> Floats:
        """(layers, 2, width): each layer's mean and first cosine term, then any sketch."""
        frames = self._network.encode_word(
            clip, margin=self.margin, seconds=self.seconds, band_hz=self.band_hz
        )
        _, count, width = frames.shape
        rows = cosine_basis(count, 2) @ frames / np.float32(count**0.5)
        if self.sketch:
            moments = pool_frames(frames[_SKETCHES[self.size][0] - 1], STEPS)
            rows = np.concatenate([rows, moments.reshape(-1, 2, width)])
        return rows.astype(np.float16)

    def summarise(self, analysis: Floats) -> Floats:
        terms = 2 if self.pooling == "trend" else 1
        pooled = analysis[self.layer - self.span : self.layer, :terms].ravel()
        if not self.sketch:
            return pooled
        moments = analysis[-STEPS // 2 :].reshape(STEPS, -1)
        return np.concatenate([pooled, self._whitening.unit(moments).ravel()])

    def project(self, matrix: Floats) -> Floats:
        return matrix[:, : -self._sketch_width] if self.sketch else matrix

    def sketches(self, matrix: Floats) -> Floats:
        """(rows, `STEPS`, width) of unit frames."""
        return matrix[:, -self._sketch_width :].reshape(
            len(matrix), STEPS, self._sketch_width // STEPS
        )

    def files(self) -> dict[str, bytes]:
        whitening = {_WHITENING: self._whitening.to_bytes()} if self.sketch else {}
        return {_FILE: self._network.graph, **whitening}

    def use_files(self, files: Mapping[str, bytes]) -> None:
        self._own = shared_encoder(files[_FILE])
        self._own_whitening = Projection.read(files[_WHITENING]) if self.sketch else None

    @property
    def sketch_kind(self) -> Frames:
        return _SKETCHES[self.size][1]

    @property
    def _network(self) -> WhisperEncoder:
        depth = max(self.layer, _SKETCHES[self.size][0]) if self.sketch else self.layer
        return self._own or pretrained(self.size, depth)

    @property
    def _whitening(self) -> Projection:
        return self._own_whitening or projection(self.sketch_kind)

    @property
    def _sketch_width(self) -> int:
        return STEPS * self._whitening.axes.shape[1]
