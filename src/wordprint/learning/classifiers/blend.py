"""Prototypes and an SVM together: one knows where a word lies, the other where it ends."""

from dataclasses import dataclass
from typing import ClassVar

from wordprint.base.arrays import Floats, Ints
from wordprint.base.component import Positive
from wordprint.learning.classifiers.classifier import Spread
from wordprint.learning.classifiers.prototypes import Prototypes
from wordprint.learning.classifiers.svm import Svm


@dataclass(kw_only=True)
class Blend(Prototypes, Svm):
    """A word's score is its cosine, plus `svm_weight` times its margin."""

    C: Positive = 10.0
    svm_weight: Positive = 0.1

    name: ClassVar[str] = "blend"

    def _fit(self, matrix: Floats, labels: Ints, background: Spread | None) -> None:
        Prototypes._fit(self, matrix, labels, background)
        Svm._fit(self, matrix, labels, background)

    def _scores(self, matrix: Floats) -> Floats:
        return Prototypes._scores(self, matrix) + self.svm_weight * Svm._scores(self, matrix)
