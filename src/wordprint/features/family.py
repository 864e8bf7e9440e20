"""What every feature family is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from annotated_types import Ge, Le

from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE
from wordprint.base.arrays import Floats, Matrix
from wordprint.base.component import Component


@dataclass(kw_only=True)
class Family(Component):
    """A transformer from clips to a matrix, in which no row depends on another clip.

    The work has two steps, so that a search pays for the costly one once: `analyse` is the same
    for all settings that have the same `base`, and `summarise` makes a vector of its result.
    """

    band_hz: Annotated[int, Ge(2000), Le(RATE // 2)] = RATE // 2  # what lies above is ignored

    sparse: ClassVar[bool] = False
    heavy: ClassVar[bool] = False  # whether `analyse` takes long enough for threads to gain
    classifier: ClassVar[str] = "svm"  # the one that suits it, for `wordprint train`

    def analyse(self, clip: Clip) -> Floats:
        """An array in which only the first axis may depend on the clip."""
        raise NotImplementedError

    def summarise(self, analysis: Floats) -> Floats:
        return analysis.ravel()

    def base(self) -> Family:
        """The settings whose analysis serves these and as many others as it can."""
        return self

    def files(self) -> dict[str, bytes]:
        """What a saved model must hold for this family, besides settings and learned arrays."""
        return {}

    def use_files(self, files: Mapping[str, bytes]) -> None:
        """Take back what `files` gave."""

    def learn(self, matrix: Matrix) -> Self:
        """Fit what `project` needs on the training rows. Most families learn nothing."""
        return self

    def project(self, matrix: Matrix) -> Matrix:
        return matrix

    def stack(self, analyses: Iterable[Floats]) -> Matrix:
        vectors = (self.summarise(analysis).astype(np.float32) for analysis in analyses)
        if not self.sparse:
            return np.stack(list(vectors))
        from scipy.sparse import csr_array

        values, columns, width = [], [], 0
        for vector in vectors:
            width = len(vector)
            columns.append(np.flatnonzero(vector != 0).astype(np.int32))
            values.append(vector[columns[-1]])
        ends = np.cumsum([0, *map(len, values)], dtype=np.int32)
        return csr_array(
            (np.concatenate(values), np.concatenate(columns), ends), (len(values), width)
        )

    def extract(self, clips: Iterable[Clip]) -> Matrix:
        return self.stack(map(self.analyse, clips))

    def fit(self, clips: Iterable[Clip], y: object = None) -> Self:
        return self if type(self).learn is Family.learn else self.learn(self.extract(clips))

    def transform(self, clips: Iterable[Clip]) -> Matrix:
        return self.project(self.extract(clips))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags, TransformerTags

        return Tags(None, TargetTags(required=False), TransformerTags(), requires_fit=False)

    def _in_band(self, spectra: Floats) -> Floats:
        """The columns of (frames, bins) that lie at or under `band_hz`."""
        return spectra[:, : (spectra.shape[1] - 1) * 2 * self.band_hz // RATE + 1]
