"""liblinear's SVM, fitted through inner products so that the number of features costs little."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from wordprint.base.arrays import Floats, Ints, Matrix
from wordprint.base.component import Positive
from wordprint.base.space import Range, Space
from wordprint.inference.classifiers.classifier import Classifier, ClassStats, deviations

_DENSE_COLUMNS = 4096  # made dense at a time
_SPARSE_SHARE = 0.03  # a column emptier than this is multiplied faster as it is


@dataclass(kw_only=True)
class Liblinear(Classifier):
    """`LinearSVC`, each word against the rest."""

    C: Positive = 1.0
    standardise: bool = False  # for dense families whose features differ in scale

    name: ClassVar[str] = "liblinear"
    sparse: ClassVar[bool] = True
    space: ClassVar[Space] = {"C": Range(0.1, 100.0, log=True)}

    def _fit(self, matrix: Matrix, labels: Ints, background: ClassStats | None) -> None:
        if self.standardise:
            self.mean_, self.scale_ = standardiser(matrix)
            matrix = (matrix - self.mean_) / self.scale_
        if matrix.shape[1] > matrix.shape[0]:
            points, back = factor(gram(matrix))
            weights, self.intercepts_ = solve(points, labels, C=self.C)
            weights = matrix.T @ (back @ weights).astype(np.float32)
        else:
            weights, self.intercepts_ = solve(matrix, labels, C=self.C)
        # A thresholded spectrogram has many cells that no clip ever fills.
        self.columns_ = np.flatnonzero(weights.any(axis=1)).astype(np.int32)
        self.weights_ = weights[self.columns_].astype(np.float32)

    def _scores(self, matrix: Matrix) -> Floats:
        if self.standardise:
            matrix = (matrix - self.mean_) / self.scale_
        scores = matrix[:, self.columns_] @ self.weights_ + self.intercepts_
        return np.c_[-scores, scores] if len(self.classes_) == 2 else scores


def standardiser(matrix: Floats) -> tuple[Floats, Floats]:
    """The mean and scale that give columns equal spread, and rows a length of about 1."""
    return matrix.mean(axis=0), deviations(matrix) * np.float32(matrix.shape[1] ** 0.5)


def solve(points: Matrix, labels: Ints, *, C: float) -> tuple[Floats, Floats]:  # noqa: N803
    """Weights, (features, words), and intercepts; for two words, only the second's."""
    from sklearn import config_context
    from sklearn.svm import LinearSVC

    # The primal solver draws no random numbers, which threads would share.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        svc = LinearSVC(C=C, dual=False, random_state=0).fit(points, labels)
    return svc.coef_.T, svc.intercept_


def gram(matrix: Matrix) -> Floats:
    """The inner product of every two rows."""
    if isinstance(matrix, np.ndarray):
        return (matrix @ matrix.T).astype(np.float64)
    columns = matrix.tocsc()
    crowded = np.diff(columns.indptr) > _SPARSE_SHARE * matrix.shape[0]
    rare = columns[:, ~crowded]
    products = (rare @ rare.T).toarray().astype(np.float64)
    common = np.flatnonzero(crowded)
    for start in range(0, len(common), _DENSE_COLUMNS):
        dense = columns[:, common[start : start + _DENSE_COLUMNS]].toarray()
        products += dense @ dense.T
    return products


def factor(products: Floats) -> tuple[Floats, Floats]:
    """Points with the given inner products, largest axis first, and a map to their space.

    A new row's inner products with the old rows, times the map, are its coordinates there.
    """
    values, vectors = np.linalg.eigh(products)
    kept = np.flatnonzero(values > 1e-7 * values[-1])[::-1]
    if not len(kept):
        return np.zeros((len(products), 1)), np.zeros((len(products), 1))
    lengths = np.sqrt(values[kept])
    return vectors[:, kept] * lengths, vectors[:, kept] / lengths
