"""The pair report's principal components of aligned spectrograms."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from wordprint.base.arrays import Matrix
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
        from sklearn.decomposition import PCA

        count = max(min(self.components, matrix.shape[0] - 1), 1)
        pca = PCA(count, svd_solver="randomized", random_state=0).fit(matrix.toarray())
        self.axes_ = np.ascontiguousarray(pca.components_.T)
        self.centre_ = pca.mean_ @ self.axes_
        return self

    def project(self, matrix: Matrix) -> Matrix:
        return matrix @ self.axes_ - self.centre_
