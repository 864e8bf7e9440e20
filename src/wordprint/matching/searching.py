"""Find the stretches of an indexed recording that sound like a query."""

from dataclasses import dataclass

import numpy as np

from wordprint.audio.decode import RATE
from wordprint.base.arrays import Floats, Ints
from wordprint.base.parallel import spread
from wordprint.features.whisper import FRAME
from wordprint.learning.classifiers.prototypes import directions
from wordprint.matching.index import SCALE
from wordprint.matching.warping import IMPOSSIBLE, accumulate, best_path

_CHUNK = 8192  # frames matched at a time, which stay in the processor's cache
_PIECE = 1024  # likewise, of those that are turned to floating point at a time
_TYPICAL = 25  # frames of a query
_LENGTH_POWER = 0.3
_OVERLAP = 0.25  # of a hit's length; beyond that it is the better hit once more


@dataclass(frozen=True)
class Match:
    start: float  # seconds
    end: float
    score: float


def find(query: Floats, index: Ints, *, top: int | None, threshold: float = -1) -> list[Match]:
    """The matches above `threshold`, or the `top` of them, best first and none twice.

    A short query fits many places by chance, so the mean cosine is weighted by the query's length.
    That depends on no recording, which keeps scores comparable between files.
    """
    unit = directions(query).astype(np.float32) / SCALE
    weight = (len(unit) / _TYPICAL) ** _LENGTH_POWER / len(unit)
    chunks = list(spread(_totals, range(0, len(index), _CHUNK), unit, index, here=True))
    scores = np.concatenate([[IMPOSSIBLE], *chunks, [IMPOSSIBLE]]) * weight
    inner = scores[1:-1]
    peaks = np.flatnonzero((inner > threshold) & (inner > scores[:-2]) & (inner >= scores[2:]))
    taken = np.zeros(len(index), bool)
    matches: list[Match] = []
    for last in peaks[np.argsort(-inner[peaks], kind="stable")].tolist():
        if len(matches) == top:
            break
        if taken[last]:
            continue
        reach = max(last + 1 - 2 * len(unit), 0)
        first = reach + int(best_path(_cosines(unit, index[reach : last + 1]), anywhere=True)[0, 1])
        if taken[first : last + 1].mean() <= _OVERLAP:
            taken[first : last + 1] = True
            matches.append(
                Match(first * FRAME / RATE, (last + 1) * FRAME / RATE, round(float(inner[last]), 4))
            )
    return matches


def _totals(start: int, query: Floats, index: Ints) -> Floats:
    """The best total that ends at each frame of a chunk. It reads back as far as a path can."""
    reach = max(start - 2 * len(query), 0)
    table = accumulate(_cosines(query, index[reach : start + _CHUNK]), anywhere=True)
    return table[-1, 2 + start - reach :].copy()


def _cosines(query: Floats, rows: Ints) -> Floats:
    pieces = np.split(np.asarray(rows), range(_PIECE, len(rows), _PIECE))
    return np.hstack([query @ piece.astype(np.float32).T for piece in pieces])
