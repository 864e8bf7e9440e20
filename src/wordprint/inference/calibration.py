"""Turn scores into a calibrated confidence, and decide what is no taught word."""

from dataclasses import dataclass

import numpy as np

from wordprint.base.arrays import Floats


@dataclass(frozen=True)
class Rejection:
    """Open-set rejection by the verification score: the verifier's score for the closest word."""

    false_accept: float  # the target that the threshold was derived from
    threshold: float
    slope: float  # this and the next give the log odds of a taught word from that score
    offset: float

    def chance_taught(self, verification: Floats) -> Floats:
        return (1 + np.tanh((self.slope * verification + self.offset) / 2)) / 2


def softmax(scores: Floats, inverse_temperature: float) -> Floats:
    powers = np.exp(inverse_temperature * (scores - scores.max(axis=1, keepdims=True)))
    return powers / powers.sum(axis=1, keepdims=True)
