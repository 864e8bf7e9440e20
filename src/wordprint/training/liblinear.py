"""Fit liblinear's SVM through inner products, so that the number of features costs little."""

import numpy as np
from sklearn import config_context
from sklearn.svm import LinearSVC

from wordprint.base.arrays import Floats, Ints, Matrix
from wordprint.inference.classifiers import Liblinear
from wordprint.training.statistics import deviations

_DENSE_COLUMNS = 4096  # made dense at a time
_SPARSE_SHARE = 0.03  # a column emptier than this is multiplied faster as it is


def fit_liblinear(svm: Liblinear, matrix: Matrix, labels: Ints) -> None:
    if svm.standardise:
        svm.mean_, svm.scale_ = standardiser(matrix)
        matrix = (matrix - svm.mean_) / svm.scale_
    if matrix.shape[1] > matrix.shape[0]:
        points, back = factor(gram(matrix))
        weights, svm.intercepts_ = solve(points, labels, C=svm.C)
        weights = matrix.T @ (back @ weights).astype(np.float32)
    else:
        weights, svm.intercepts_ = solve(matrix, labels, C=svm.C)
    # A thresholded spectrogram has many cells that no clip ever fills.
    svm.columns_ = np.flatnonzero(weights.any(axis=1)).astype(np.int32)
    svm.weights_ = weights[svm.columns_].astype(np.float32)


def standardiser(matrix: Floats) -> tuple[Floats, Floats]:
    """The mean and scale that give columns equal spread, and rows a length of about 1."""
    return matrix.mean(axis=0), deviations(matrix) * np.float32(matrix.shape[1] ** 0.5)


def solve(points: Matrix, labels: Ints, *, C: float) -> tuple[Floats, Floats]:  # noqa: N803
    """Weights, (features, words), and intercepts; for two words, only the second's."""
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
