"""libsvm's one-against-one SVM on standardised features."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from wordprint.base.arrays import Floats, Ints
from wordprint.base.component import Positive
from wordprint.base.space import Space
from wordprint.inference.classifiers.classifier import Classifier, ClassStats, deviations

MAX_PRECOMPUTED = 7000  # rows; BLAS computes a kernel far faster than libsvm, in n² of memory


@dataclass(kw_only=True)
class Svm(Classifier):
    """scikit-learn's defaults. A word's score is its narrowest margin over another word."""

    C: Positive = 1.0
    kernel: Literal["rbf", "linear", "sigmoid"] = "rbf"

    name: ClassVar[str] = "svm"
    space: ClassVar[Space] = {"C": 5}

    def _fit(self, matrix: Floats, labels: Ints, background: ClassStats | None) -> None:
        from sklearn.svm import SVC

        self.mean_, self.scale_ = matrix.mean(axis=0), deviations(matrix)
        scaled = (matrix - self.mean_) / self.scale_
        self.gamma_ = np.array([1 / (scaled.shape[1] * (scaled.var() or 1))], np.float32)
        if len(scaled) <= MAX_PRECOMPUTED:
            kernel = self._kernel(scaled, scaled, _half_squares(scaled))
            svc = SVC(C=self.C, kernel="precomputed").fit(kernel, labels)
        else:
            svc = SVC(C=self.C, kernel=self.kernel, gamma=float(self.gamma_[0])).fit(scaled, labels)
        sign = -1 if len(self.classes_) == 2 else 1  # scikit-learn turns the two-class case round
        self.vectors_, self.counts_ = scaled[svc.support_], svc.n_support_
        self.halves_ = _half_squares(self.vectors_)
        self.weights_ = (sign * svc.dual_coef_.T).astype(np.float32, order="C")
        self.intercepts_ = sign * svc.intercept_

    def _scores(self, matrix: Floats) -> Floats:
        kernel = self._kernel((matrix - self.mean_) / self.scale_, self.vectors_, self.halves_)
        edges = np.cumsum(self.counts_)[:-1]
        parts = zip(np.hsplit(kernel, edges), np.vsplit(self.weights_, edges), strict=True)
        # shares[i, :, k]: what word i's vectors add to its contest with the k-th other word
        shares = np.stack([columns @ weights for columns, weights in parts])
        first, second = np.triu_indices(len(shares), 1)
        decisions = (
            shares[first, :, second - 1] + shares[second, :, first] + self.intercepts_[:, None]
        )
        margins = np.full((len(shares), len(shares), len(matrix)), np.inf, np.float32)
        margins[first, second], margins[second, first] = decisions, -decisions
        return margins.min(axis=1).T

    def _kernel(self, rows: Floats, columns: Floats, halves: Floats) -> Floats:
        products = rows @ columns.T
        if self.kernel == "linear":
            return products
        if self.kernel == "sigmoid":
            return np.tanh(self.gamma_ * products)
        products -= _half_squares(rows)[:, None]
        products -= halves
        products *= 2 * self.gamma_
        return np.exp(products, out=products)


def _half_squares(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows) / 2
