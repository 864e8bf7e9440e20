"""What `make accuracy` prints, and the tests hold to its targets."""

from dataclasses import dataclass

import numpy as np

from wordprint.inference.estimate import Estimate


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    detail: str
    target: float | None = None  # the least that it should be
    limit: float | None = None  # or the most

    @classmethod
    def share(cls, name, hits, target=None, limit=None, *, clips=None) -> Figure:
        """`clips` is how many different ones there were, if several draws scored some again."""
        estimate = Estimate(float(np.mean(hits)), clips or len(hits))
        return cls(name, estimate.value, str(estimate), target, limit)

    @property
    def met(self) -> bool:
        return (
            (self.target or -np.inf) <= self.value <= (np.inf if self.limit is None else self.limit)
        )

    def __str__(self) -> str:
        aim = f"at least {self.target}" if self.target else f"at most {self.limit}"
        aimed = self.target or self.limit is not None
        return f"{self.name}: {self.detail}" + f" [{aim}{'' if self.met else '; MISSED'}]" * bool(
            aimed
        )
