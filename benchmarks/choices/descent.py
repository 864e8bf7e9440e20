"""The one rule of choice."""

from collections.abc import Callable
from statistics import geometric_mean

Settings = dict[str, object]


def descend(axes: dict[str, list], errors: Callable[[Settings], dict[str, float]]) -> Settings:
    """From each axis's first value, move one setting at a time to where the errors are lowest.

    It goes through the axes twice. The errors count by their geometric mean, so that an easy
    corpus weighs as much as a hard one.
    """
    best, seen = {key: values[0] for key, values in axes.items()}, {}

    def loss(settings: Settings) -> float:
        if (key := str(settings)) not in seen:
            found = errors(settings)
            seen[key] = geometric_mean(error + 0.001 for error in found.values())
            moved = {k: v for k, v in settings.items() if v != best[k]} or settings
            figures = ", ".join(f"{name} {error:.3f}" for name, error in found.items())
            print(f"{seen[key]:.4f}  {moved}: {figures}", flush=True)
        return seen[key]

    for key in [*axes, *axes]:
        best = min((best | {key: value} for value in axes[key]), key=loss)
    print(f"Chosen: {best}", flush=True)
    return best
