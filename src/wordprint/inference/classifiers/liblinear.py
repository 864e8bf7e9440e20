"""liblinear's linear SVM, kept as weights for the features that it uses."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from wordprint.base.arrays import Floats, Matrix
from wordprint.base.component import Positive
from wordprint.base.space import Range, Space
from wordprint.inference.classifiers.classifier import Classifier


@dataclass(kw_only=True)
class Liblinear(Classifier):
    """`LinearSVC`, each word against the rest."""

    C: Positive = 1.0
    standardise: bool = False  # for dense families whose features differ in scale

    name: ClassVar[str] = "liblinear"
    sparse: ClassVar[bool] = True
    space: ClassVar[Space] = {"C": Range(0.1, 100.0, log=True)}

    def _scores(self, matrix: Matrix) -> Floats:
        if self.standardise:
            matrix = (matrix - self.mean_) / self.scale_
        scores = matrix[:, self.columns_] @ self.weights_ + self.intercepts_
        return np.c_[-scores, scores] if len(self.classes_) == 2 else scores
