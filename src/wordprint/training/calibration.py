"""Fit the softmax's temperature and the rejection threshold to out-of-fold scores."""

from dataclasses import dataclass

import numpy as np

from wordprint.base.arrays import Floats, Ints
from wordprint.inference.calibration import Rejection, softmax
from wordprint.inference.classifiers.classifier import UNTRAINED

_TAUGHT_SHARE = 0.9  # of the clips that a model will hear, assumed for the confidence
_FEWEST = 20  # scores of each kind


@dataclass(frozen=True)
class CalibrationScores:
    """How a setup scored clips that it was not fitted on."""

    rows: Ints
    labels: Ints
    scores: Floats  # the classifier's, (rows, words)
    verification: Floats  # the verifier's, likewise
    impostors: Floats  # the verifier's best, for each made-up word in the same voices

    @property
    def targets(self) -> Floats:
        """Each clip's verification score for its own word."""
        return self.verification[np.arange(len(self.labels)), self.labels]

    @property
    def non_targets(self) -> Floats:
        """Each clip's best score for another word, which it would get if its own were untaught."""
        own = self.labels[:, None] == np.arange(self.verification.shape[1])
        return np.where(own, UNTRAINED, self.verification).max(axis=1)


def fit_rejection(
    targets: Floats, impostors: list[Floats], false_accept: float, floor: float
) -> Rejection:
    """The lowest threshold that no kind of impostor passes more often than `false_accept`."""
    from sklearn.linear_model import LogisticRegression

    targets, *impostors = (kind[kind > UNTRAINED] for kind in (targets, *impostors))
    levels = (float(np.quantile(kind, 1 - false_accept)) for kind in impostors if len(kind))
    others = np.concatenate(impostors)
    # A veto's 0 says nothing of how the odds rise with the score, and would flatten the curve.
    if min(np.count_nonzero(targets), np.count_nonzero(others)) >= _FEWEST:
        targets, others = targets[targets != 0], others[others != 0]
    both = np.concatenate([targets, others])
    taught = np.arange(len(both)) < len(targets)
    shares = np.where(taught, _TAUGHT_SHARE / len(targets), (1 - _TAUGHT_SHARE) / len(others))
    scale = both.std() or 1
    fitted = LogisticRegression().fit(both[:, None] / scale, taught, shares * len(both))
    figures = max(floor, *levels), fitted.coef_.item() / scale, fitted.intercept_.item()
    return Rejection(false_accept, *(round(float(figure), 6) for figure in figures))


def fit_inverse_temperature(scores: Floats, labels: Ints) -> float:
    """Temperature scaling: the value under which held-out scores give the likeliest labels.

    As in Platt scaling, one imagined error keeps a few perfect clips from implying certainty.
    """
    from scipy.optimize import minimize_scalar

    possible = scores[np.arange(len(labels)), labels] > UNTRAINED
    scores, labels = scores[possible], labels[possible]
    doubt = 1 / (len(labels) + 2)

    def loss(logarithm: float) -> float:
        right = softmax(scores, np.exp(logarithm))[np.arange(len(labels)), labels]
        right = np.clip(right, 1e-9, 1 - 1e-9)
        return float(-np.sum((1 - doubt) * np.log(right) + doubt * np.log1p(-right)))

    best = minimize_scalar(loss, bounds=(-3, 6), method="bounded")
    return round(float(np.exp(best.x)), 4)
