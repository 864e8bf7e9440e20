"""Turn scores into a confidence that means what it says, and decide what is no taught word."""

from dataclasses import dataclass

import numpy as np

from wordprint.base.arrays import Floats, Ints
from wordprint.inference.classifiers.classifier import UNTRAINED

FALSE_ACCEPT = 0.1  # the default target

_TAUGHT_SHARE = 0.9  # of the clips that a model will hear, assumed for the confidence


@dataclass(frozen=True)
class Rejection:
    """A clip's familiarity is its closest word's score among the whitened prototypes."""

    false_accept: float  # the target that the threshold was derived from
    threshold: float
    slope: float  # this and the next give the log odds of a taught word from the familiarity
    offset: float

    @classmethod
    def fit(
        cls, genuine: Floats, impostors: list[Floats], false_accept: float, floor: float
    ) -> "Rejection":
        """The lowest threshold that no kind of impostor passes more often than `false_accept`."""
        from sklearn.linear_model import LogisticRegression

        threshold = max(floor, *(float(np.quantile(kind, 1 - false_accept)) for kind in impostors))
        others = np.concatenate(impostors)
        both = np.concatenate([genuine, others])
        taught = np.arange(len(both)) < len(genuine)
        shares = np.where(taught, _TAUGHT_SHARE / len(genuine), (1 - _TAUGHT_SHARE) / len(others))
        scale = both.std() or 1
        fitted = LogisticRegression().fit(both[:, None] / scale, taught, shares * len(both))
        slope, offset = fitted.coef_.item() / scale, fitted.intercept_.item()
        return cls(false_accept, round(threshold, 6), round(float(slope), 6), round(offset, 6))

    def chance_taught(self, verification: Floats) -> Floats:
        return (1 + np.tanh((self.slope * verification + self.offset) / 2)) / 2


def softmax(scores: Floats, sharpness: float) -> Floats:
    powers = np.exp(sharpness * (scores - scores.max(axis=1, keepdims=True)))
    return powers / powers.sum(axis=1, keepdims=True)


def fit_inverse_temperature(scores: Floats, labels: Ints) -> float:
    """The inverse temperature under which held-out scores give the likeliest labels.

    As in Platt scaling, one imagined error keeps a few perfect clips from implying certainty.
    """
    from scipy.optimize import minimize_scalar

    possible = scores[np.arange(len(labels)), labels] > UNTRAINED
    scores, labels = scores[possible], labels[possible]
    doubt = 1 / (len(labels) + 2)

    def loss(log_sharpness: float) -> float:
        right = softmax(scores, np.exp(log_sharpness))[np.arange(len(labels)), labels]
        right = np.clip(right, 1e-9, 1 - 1e-9)
        return float(-np.sum((1 - doubt) * np.log(right) + doubt * np.log1p(-right)))

    best = minimize_scalar(loss, bounds=(-3, 6), method="bounded")
    return round(float(np.exp(best.x)), 4)
