"""One look for every figure. Words are drawn as they are, never read as mathematics."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wordprint.base.arrays import Ints

BLUE, RED, GREY = "#1f6fb2", "#c8372d", "#7a7a7a"

_MAX_LABELS = 60  # more words than this cannot be read along an axis
_WIDE_FONTS = ("Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Thai", "Arial Unicode MS")


@contextmanager
def figure(
    path: Any, rows: int = 1, columns: int = 1, *, size: tuple[float, float], **grid: Any
) -> Iterator[Any]:
    """Axes to draw on, saved as a PNG at `path` (or in an open file) when the block ends."""
    installed = set(font_manager.get_font_names())
    style: Any = {
        "font.family": ["DejaVu Sans", *(font for font in _WIDE_FONTS if font in installed)],
        "font.size": 9,
        "text.parse_math": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        canvas = Figure(size, layout="constrained")
        yield canvas.subplots(rows, columns, **grid)
        if isinstance(path, Path):
            path.parent.mkdir(parents=True, exist_ok=True)
        canvas.savefig(path, format="png", dpi=100, metadata={"Software": None})


def label_words(axes: Axes, words: Sequence[str]) -> None:
    """Name the rows and columns of a word-by-word matrix."""
    shown = list(words) if len(words) <= _MAX_LABELS else []
    size = 9 if len(words) <= 15 else 7
    upright = max(map(len, words)) <= 2
    axes.set_xticks(range(len(shown)), shown, rotation=0 if upright else 90, size=size)
    axes.set_yticks(range(len(shown)), shown, size=size)


def draw_confusion(axes: Axes, counts: Ints, words: Sequence[str], title: str) -> None:
    """Shaded by the share of each true word's clips, so that a rare mistake still shows."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(np.sqrt(shares), cmap="Blues", vmin=0, vmax=1)
    label_words(axes, words)
    axes.set(title=title, xlabel="named as", ylabel="spoken")
    if len(words) <= _MAX_LABELS:
        for row, column in np.argwhere(counts):
            colour = "white" if shares[row, column] > 0.4 else "black"
            size = 7 if len(words) <= 15 else 5
            axes.text(
                column, row, counts[row, column], ha="center", va="center", c=colour, size=size
            )
