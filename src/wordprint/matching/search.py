"""Find the stretches of an indexed recording that sound like a query."""

from dataclasses import dataclass

import numpy as np

from wordprint.audio.decode import RATE
from wordprint.base.arrays import Floats, Ints, l2_normalise
from wordprint.features.whisper import FRAME
from wordprint.matching.background import background
from wordprint.matching.dtw import BY_ROW, IMPOSSIBLE, accumulate, peaks
from wordprint.matching.index import SCALE

_FALSE_HITS = 3  # an hour of speech: aimed low, so that most queries stay under 5
_TYPICAL = 0.46  # the threshold of an ordinary word
_CHUNK = 8192  # frames matched at a time, which stay in the processor's cache
_PIECE = 128  # multiplied at a time: so few that BLAS neither copies them nor wakes its threads
_ENDS = 64  # whose starts are sought at a time
_OVERLAP = 0.25  # of a hit's length; beyond that it is the better hit once more


@dataclass(frozen=True)
class Match:
    start: float  # seconds
    end: float
    score: float


def default_threshold(query: Floats) -> float:
    """A short or common-sounding query needs a higher score than a long and rare one.

    It goes only half way from a typical threshold, as such a query's true hits score higher too.
    """
    return round((_TYPICAL * background("words").threshold(query, _FALSE_HITS)) ** 0.5, 4)


def find(
    query: Floats, index: Ints, *, top: int | None, threshold: float = -1, at_least: int = 0
) -> list[Match]:
    """Up to `top` matches, best first and none twice: those above `threshold`, or `at_least` some.

    A score is the mean cosine. It depends on no other part of any recording, so files compare.
    """
    unit = l2_normalise(query).astype(np.float32) / SCALE
    chunks = [_totals(start, unit, index) for start in range(0, len(index), _CHUNK)]
    scores = np.concatenate([np.zeros(0), *chunks]) / len(unit)
    candidates = peaks(scores, -1 if at_least else threshold)
    taken = np.zeros(len(index), bool)
    matches: list[Match] = []
    for ends in (candidates[at : at + _ENDS] for at in range(0, len(candidates), _ENDS)):
        for first, last in _spans(unit, index, ends[~taken[ends]]):
            if scores[last] <= threshold and len(matches) >= at_least:
                return matches
            if not taken[last] and taken[first : last + 1].mean() <= _OVERLAP:
                taken[first : last + 1] = True
                score = round(float(scores[last]), 4)
                matches.append(Match(first * FRAME / RATE, (last + 1) * FRAME / RATE, score))
                if len(matches) == top:
                    return matches
    return matches


def _spans(query: Floats, index: Ints, ends: Ints) -> list[list[int]]:
    """The first and last frame of the best path to each end, by warping back from them all."""
    frames = ends - np.arange(2 * len(query))[:, None]
    rows = index[np.maximum(frames, 0).ravel()]
    cosines = _cosines(query[::-1], rows).reshape(len(query), *frames.shape)
    totals = accumulate(np.where(frames < 0, IMPOSSIBLE, cosines), BY_ROW)[-1, 2:]
    return np.c_[ends - totals.argmax(axis=0), ends].tolist()


def _totals(start: int, query: Floats, index: Ints) -> Floats:
    """The best total that ends at each frame of a chunk. It reads back as far as a path can."""
    reach = max(start - 2 * len(query), 0)
    table = accumulate(_cosines(query, index[reach : start + _CHUNK]), BY_ROW, anywhere=True)
    return table[-1, 2 + start - reach :].copy()


def _cosines(query: Floats, rows: Ints) -> Floats:
    columns, rows = np.ascontiguousarray(query.T), np.asarray(rows)
    cosines = np.empty((len(query), len(rows)), np.float32)
    for at in range(0, len(rows), _PIECE):
        cosines[:, at : at + _PIECE] = (rows[at : at + _PIECE].astype(np.float32) @ columns).T
    return cosines
