"""Confusion matrices of held-out clips."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from wordprint.base.drawing import draw_confusion, figure
from wordprint.training.cross_validation import OutOfFold
from wordprint.training.metrics import confusion


def draw_confusions(outcomes: Mapping[str, OutOfFold], words: Sequence[str], path: Path) -> None:
    """One matrix for each protocol."""
    side = 3.8 if len(words) <= 15 else 7
    with figure(path, 1, len(outcomes), size=(side * len(outcomes), side), squeeze=False) as grid:
        for axes, (protocol, outcome) in zip(grid[0], outcomes.items(), strict=True):
            counts = confusion(outcome.truth, outcome.predicted, len(words))
            draw_confusion(axes, counts, words, protocol.replace("_", " "))
