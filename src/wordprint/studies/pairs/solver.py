"""A linear SVM for any two words, from one matrix of inner products."""

import numpy as np

from wordprint.base.arrays import Bools, Floats, Ints, Matrix
from wordprint.features import PcaAligned
from wordprint.inference.classifiers import Liblinear
from wordprint.inference.setup import Setup
from wordprint.training.liblinear import factor, gram, solve, standardiser


class PairSolver:
    """A linear SVM sees its points only through their inner products.

    So liblinear, on a factor of the pair's small block of the corpus's Gram matrix, finds the same
    classifier as on up to 257,275 features; and PCA is that factor's first axes, once centred.
    """

    def __init__(self, setup: Setup, matrix: Matrix, training: Ints) -> None:
        """`training` holds the rows that may set the scale, where the classifier standardises."""
        if not isinstance(setup.classifier, Liblinear):
            raise TypeError("the pair study's classifier is liblinear")
        if setup.classifier.standardise:
            mean, scale = standardiser(matrix[training])
            matrix = (matrix - mean) / scale
        self._products = gram(matrix)
        self._C = setup.classifier.C
        self._components = setup.family.components if isinstance(setup.family, PcaAligned) else None

    def decide(self, train: Ints, labels: Bools, rows: Ints) -> Floats:
        """The decision values of `rows`, positive for True, from an SVM fitted on `train`."""
        inner, outer = self._products[np.ix_(train, train)], self._products[np.ix_(rows, train)]
        if self._components:
            means = inner.mean(axis=0)
            inner, outer = (
                b - b.mean(axis=1, keepdims=True) - means + means.mean() for b in (inner, outer)
            )
        points, back = (array[:, : self._components] for array in factor(inner))
        weights, intercept = solve(points, labels.astype(int), C=self._C)
        return outer @ (back @ weights[:, 0]) + intercept
