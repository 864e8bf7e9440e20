"""Prototypes and an SVM together: one knows where a word lies, the other where it ends."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from wordprint.base.arrays import Floats, Ints
from wordprint.base.component import Positive
from wordprint.inference.classifiers.classifier import ClassStats
from wordprint.inference.classifiers.prototypes import Prototypes
from wordprint.inference.classifiers.svm import MAX_PRECOMPUTED, Svm

_PROTOTYPES = ("classes_", "origin_", "whitening_", "prototypes_")


@dataclass(kw_only=True)
class Blend(Prototypes, Svm):
    """A word's score is its cosine, plus `svm_weight` times its margin."""

    C: Positive = 10.0
    svm_weight: Positive = 0.1

    name: ClassVar[str] = "blend"

    def prototypes(self) -> Prototypes:
        """The fitted prototypes without the SVM."""
        own = Prototypes(shrinkage=self.shrinkage, rival_weight=self.rival_weight)
        return own.restore({key: vars(self)[key] for key in _PROTOTYPES})

    def _fit(self, matrix: Floats, labels: Ints, background: ClassStats | None) -> None:
        Prototypes._fit(self, matrix, labels, background)
        # An SVM's cost grows with the square of its rows, so it gets a share of each word's.
        step = -(-len(labels) // MAX_PRECOMPUTED)
        rows = np.concatenate([np.flatnonzero(labels == own)[::step] for own in np.unique(labels)])
        Svm._fit(self, matrix[rows], labels[rows], background)

    def _scores(self, matrix: Floats) -> Floats:
        return Prototypes._scores(self, matrix) + self.svm_weight * Svm._scores(self, matrix)
