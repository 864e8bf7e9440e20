"""A measured fraction or rate, with its sample size and confidence interval."""

import math
from dataclasses import dataclass

import numpy as np

from wordprint.base.arrays import Bools, Ints

_Z = 1.96


@dataclass(frozen=True)
class Estimate:
    """A fraction measured on `clips` different clips."""

    value: float
    clips: int
    effective: float | None = None  # the sample size, where the clips weigh unequally

    @classmethod
    def share(cls, hits: Bools) -> Estimate:
        return cls(float(hits.mean()) if len(hits) else 0.0, len(hits))

    @classmethod
    def balanced(cls, hits: Bools, words: Ints) -> Estimate:
        """The mean of each word's share, so that a word with many clips counts no more."""
        _, index, counts = np.unique(words, return_inverse=True, return_counts=True)
        share = np.mean(np.bincount(index, hits) / counts)
        return cls(float(share), len(hits), round(float(len(counts) ** 2 / np.sum(1 / counts)), 3))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%. It takes clips as independent, which one speaker's are not quite."""
        n = max(self.effective or self.clips, 1)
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


@dataclass(frozen=True)
class Rate:
    """Events that were counted in so many hours."""

    count: int
    hours: float

    @property
    def per_hour(self) -> float:
        return self.count / self.hours if self.hours else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Poisson's, at 95%, by Byar's approximation."""
        low, high = (
            n * (1 - 1 / (9 * n) + z / (3 * math.sqrt(n))) ** 3 if n else 0.0
            for n, z in ((self.count, -_Z), (self.count + 1, _Z))
        )
        return (low / self.hours, high / self.hours) if self.hours else (0.0, math.inf)

    def named(self, name: str) -> dict[str, float]:
        rates = dict(zip(["", "_low", "_high"], [self.per_hour, *self.interval], strict=True))
        figures = {f"{name}_per_hour{suffix}": rate for suffix, rate in rates.items()}
        figures |= {name: self.count, "negative_hours": self.hours}
        return {key: round(figure, 5) for key, figure in figures.items()}

    def __str__(self) -> str:
        low, high = self.interval
        heard = f"{self.hours:.1f} h" if self.hours >= 1 else f"{60 * self.hours:.1f} min"
        return f"{self.per_hour:.2f} an hour ({low:.2f} to {high:.2f}; {self.count} in {heard})"
