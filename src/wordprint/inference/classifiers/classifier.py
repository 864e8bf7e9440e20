"""What every classifier is."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from wordprint.base.arrays import Floats, Ints, Matrix
from wordprint.base.component import Component

UNTRAINED = -1e4  # the score of a word that had no training clips


@dataclass(frozen=True)
class ClassStats:
    """Where some words lie, and how their clips scatter around them."""

    centres: Floats  # (words, features)
    within: Floats  # covariance, (features, features)

    @classmethod
    def measure(cls, matrix: Floats, labels: Ints) -> "ClassStats":
        _, index, counts = np.unique(labels, return_inverse=True, return_counts=True)
        members = (index == np.arange(len(counts))[:, None]).astype(np.float32)
        centres = members @ matrix / counts[:, None].astype(np.float32)
        residuals = matrix - centres[index]
        return cls(centres, residuals.T @ residuals / len(matrix))


@dataclass(kw_only=True)
class Classifier(Component):
    """Scores each word for each row. Labels are the words' places in the vocabulary."""

    sparse: ClassVar[bool] = False  # whether it takes the thresholded spectrograms

    def fit(self, matrix: Matrix, labels: Ints, background: ClassStats | None = None) -> Self:
        self.classes_, index = np.unique(labels, return_inverse=True)
        self._fit(matrix, index, background)
        return self

    def scores(self, matrix: Matrix, words: int) -> Floats:
        """(rows, words), higher for likelier words."""
        scores = np.full((matrix.shape[0], words), UNTRAINED)
        scores[:, self.classes_] = self._scores(matrix)
        return scores

    def _fit(self, matrix: Matrix, labels: Ints, background: ClassStats | None) -> None:
        raise NotImplementedError

    def _scores(self, matrix: Matrix) -> Floats:
        raise NotImplementedError


def deviations(matrix: Floats) -> Floats:
    """Each column's standard deviation, or 1 where it has none."""
    deviation = matrix.std(axis=0)
    return np.where(deviation > 1e-6 * deviation.max(), deviation, 1).astype(np.float32)
