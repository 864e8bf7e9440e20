"""A measured fraction with its sample size and confidence interval."""

import math
from dataclasses import dataclass

from wordprint.base.arrays import Bools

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
