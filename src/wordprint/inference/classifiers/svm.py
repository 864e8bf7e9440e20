"""libsvm's one-against-one SVM on standardised features."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from wordprint.base.arrays import Floats
from wordprint.base.component import Positive
from wordprint.base.space import Space
from wordprint.inference.classifiers.classifier import Classifier


@dataclass(kw_only=True)
class Svm(Classifier):
    """scikit-learn's defaults. A word's score is its narrowest margin over another word."""

    C: Positive = 1.0
    kernel: Literal["rbf", "linear", "sigmoid"] = "rbf"

    name: ClassVar[str] = "svm"
    space: ClassVar[Space] = {"C": 5}

    def _scores(self, matrix: Floats) -> Floats:
        kernel = self.kernel_matrix(
            (matrix - self.mean_) / self.scale_, self.vectors_, self.halves_
        )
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

    def kernel_matrix(self, rows: Floats, columns: Floats, halves: Floats) -> Floats:
        products = rows @ columns.T
        if self.kernel == "linear":
            return products
        if self.kernel == "sigmoid":
            return np.tanh(self.gamma_ * products)
        products -= half_squares(rows)[:, None]
        products -= halves
        products *= 2 * self.gamma_
        return np.exp(products, out=products)


def half_squares(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows) / 2
