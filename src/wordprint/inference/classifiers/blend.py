"""Score fusion: the cosine to a word's prototype, plus a weighted SVM margin."""

from dataclasses import dataclass
from typing import ClassVar

from wordprint.base.arrays import Floats
from wordprint.base.component import Positive
from wordprint.inference.classifiers.prototypes import Prototypes
from wordprint.inference.classifiers.svm import Svm


@dataclass(kw_only=True)
class Blend(Prototypes, Svm):
    C: Positive = 10.0
    svm_weight: Positive = 0.1

    name: ClassVar[str] = "blend"

    def verifier(self) -> Prototypes:
        """Its prototypes alone: a margin compares taught words, and says nothing of others."""
        own = Prototypes(shrinkage=self.shrinkage, rival_weight=self.rival_weight)
        return own.restore({key: vars(self)[key] for key in Prototypes.arrays})

    def _scores(self, matrix: Floats) -> Floats:
        return Prototypes._scores(self, matrix) + self.svm_weight * Svm._scores(self, matrix)
