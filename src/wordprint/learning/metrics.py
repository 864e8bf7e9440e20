"""Figures of merit, each with its clip count and interval."""

import math
from dataclasses import dataclass

import numpy as np

from wordprint.base.arrays import Bools, Floats, Ints

_Z = 1.96


@dataclass(frozen=True)
class Estimate:
    """A fraction measured on `clips` different clips."""

    value: float
    clips: int

    @classmethod
    def share(cls, hits: Bools) -> "Estimate":
        return cls(float(hits.mean()) if len(hits) else 0.0, len(hits))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%. It takes clips as independent, which one speaker's are not quite."""
        n = max(self.clips, 1)
        middle = self.value + _Z**2 / (2 * n)
        half = _Z * math.sqrt(self.value * (1 - self.value) / n + _Z**2 / (4 * n**2))
        return max((middle - half) / (1 + _Z**2 / n), 0), min((middle + half) / (1 + _Z**2 / n), 1)

    def named(self, name: str) -> dict[str, float]:
        low, high = self.interval
        figures = {"": self.value, "_low": low, "_high": high, "_clips": self.clips}
        return {name + suffix: round(figure, 5) for suffix, figure in figures.items()}

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.value:.3f} ({low:.3f} to {high:.3f}, {self.clips:,} clips)"


def confusion(truth: Ints, predicted: Ints, words: int) -> Ints:
    """Counts, with a row for each true word and a column for each predicted one."""
    return np.bincount(truth * words + predicted, minlength=words**2).reshape(words, words)


def accuracy(truth: Ints, predicted: Ints) -> float:
    return float(np.mean(truth == predicted))


def macro_f1(truth: Ints, predicted: Ints) -> float:
    """The mean F1 of the words that occur in either array."""
    counts = confusion(truth, predicted, int(max(truth.max(), predicted.max())) + 1)
    mentions = counts.sum(axis=0) + counts.sum(axis=1)
    return float(np.mean(2 * counts.diagonal()[mentions > 0] / mentions[mentions > 0]))


def calibration_error(confidence: Floats, right: Bools) -> float:
    """The mean gap between confidence and accuracy, over ten equal ranges of confidence."""
    ranges = np.minimum(confidence * 10, 9).astype(int)
    return float(np.abs(np.bincount(ranges, confidence - right)).sum() / len(right))
