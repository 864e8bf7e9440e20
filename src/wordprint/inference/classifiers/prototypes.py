"""The nearest word by cosine, once the ways that one word varies have been whitened away."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Gt, Le

from wordprint.base.arrays import Floats, Ints, l2_normalise
from wordprint.base.component import Share
from wordprint.base.space import Space
from wordprint.inference.classifiers.classifier import Classifier, ClassStats, deviations

_RIVALS = 3


@dataclass(kw_only=True)
class Prototypes(Classifier):
    """Its scores mean the same from clip to clip, so a low one shows a word never taught.

    Background words help three times over: they lend their covariance, which few clips cannot
    estimate; they pull the origin to the middle of speech at large; and a clip's likeness to
    the closest of them counts against every taught word.
    """

    shrinkage: Annotated[float, Gt(0), Le(1)] = 0.3
    rival_weight: Share = 0.5

    name: ClassVar[str] = "prototypes"
    space: ClassVar[Space] = {"shrinkage": [0.5, 0.25], "rival_weight": 0.25}

    def _fit(self, matrix: Floats, labels: Ints, background: ClassStats | None) -> None:
        own = ClassStats.measure(matrix, labels)
        sources = [own, background] if background else [own]
        self.origin_ = np.mean([source.centres.mean(axis=0) for source in sources], axis=0)
        within = np.mean([source.within for source in sources], axis=0)
        centres = np.concatenate([source.centres for source in sources])
        scale = np.hypot(deviations(centres), np.sqrt(within.diagonal()))
        self.whitening_ = wccn(within, scale, self.shrinkage)
        self.prototypes_ = self._embed(centres)

    def _scores(self, matrix: Floats) -> Floats:
        cosines = self._embed(matrix) @ self.prototypes_.T
        taught, rivals = np.hsplit(cosines, [len(self.classes_)])
        if not rivals.size:
            return taught
        return taught - self.rival_weight * np.sort(rivals)[:, -_RIVALS:].mean(
            axis=1, keepdims=True
        )

    def _embed(self, matrix: Floats) -> Floats:
        return l2_normalise((matrix - self.origin_) @ self.whitening_)


def wccn(covariance: Floats, scale: Floats, shrinkage: float) -> Floats:
    """What makes a covariance the identity, once it is shrunk towards `scale` squared."""
    from scipy.linalg import lapack

    shrunk = (1 - shrinkage) * covariance / np.outer(scale, scale)
    level = max(float(np.mean(covariance.diagonal() / np.square(scale))), 1e-4)
    shrunk[np.diag_indices_from(shrunk)] += shrinkage * level
    upper, _ = lapack.spotrf(shrunk, overwrite_a=True)
    return np.ascontiguousarray(lapack.strtri(upper, overwrite_c=True)[0] / scale[:, None])
