"""The pair report's principal components of aligned spectrograms."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from wordprint.base.arrays import Matrix, l2_normalise
from wordprint.base.component import Count
from wordprint.base.space import Range, Space
from wordprint.features.spectrograms import Aligned


@dataclass(kw_only=True)
class PcaAligned(Aligned):
    """Fitted on training clips alone. There are never more components than they can give."""

    components: Count = 16

    name: ClassVar[str] = "pca_aligned"
    space: ClassVar[Space] = {**Aligned.space, "components": Range(2, 32, log=True)}

    def learn(self, matrix: Matrix) -> Self:
        """From the centred rows' inner products, as there are far fewer rows than features."""
        from scipy.linalg import eigh

        rows = matrix.toarray()
        rows -= (mean := rows.mean(axis=0))
        count = max(min(self.components, len(rows) - 1), 1)
        largest = len(rows) - count, len(rows) - 1
        _, vectors = eigh((rows @ rows.T).astype(np.float64), subset_by_index=largest)
        self.axes_ = l2_normalise(vectors.T[::-1].astype(np.float32) @ rows).T.copy()
        self.centre_ = mean @ self.axes_
        return self

    def project(self, matrix: Matrix) -> Matrix:
        return matrix @ self.axes_ - self.centre_
