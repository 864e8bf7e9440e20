"""Nearest class mean by cosine, after within-class covariance normalisation (WCCN)."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Gt, Le

from wordprint.base.arrays import Floats, l2_normalise
from wordprint.base.component import Share
from wordprint.base.space import Space
from wordprint.inference.classifiers.classifier import Classifier

_RIVALS = 3


@dataclass(kw_only=True)
class Prototypes(Classifier):
    """Its scores are comparable from clip to clip, so a low one shows a word that was not taught.

    The prototypes after the taught words' are background words'. They serve for cohort
    normalisation: `rival_weight` times the mean cosine to the closest three is subtracted.
    """

    shrinkage: Annotated[float, Gt(0), Le(1)] = 0.3
    rival_weight: Share = 0.5

    name: ClassVar[str] = "prototypes"
    arrays: ClassVar[tuple[str, ...]] = ("classes_", "origin_", "whitening_", "prototypes_")
    space: ClassVar[Space] = {"shrinkage": [0.5, 0.25], "rival_weight": 0.25}

    def _scores(self, matrix: Floats) -> Floats:
        cosines = self.embed(matrix) @ self.prototypes_.T
        taught, rivals = np.hsplit(cosines, [len(self.classes_)])
        if not rivals.size:
            return taught
        return taught - self.rival_weight * np.sort(rivals)[:, -_RIVALS:].mean(
            axis=1, keepdims=True
        )

    def embed(self, matrix: Floats) -> Floats:
        return l2_normalise((matrix - self.origin_) @ self.whitening_)
