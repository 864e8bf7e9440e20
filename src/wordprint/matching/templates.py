"""A word's template, and how well a stretch of frames matches every part of it in order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wordprint.base.arrays import Floats, Ints, l2_normalise, matmul_by_row
from wordprint.matching.dtw import BY_ROW, accumulate, backtrack, peaks

SLACK = 0.2  # how far the weakest part may lie under the score, at most

_PARTS, _MIN_PART = 4, 7  # a part is a quarter of the word, or so many frames
_PAUSE_WEIGHT = 0.5
_RIVAL_MARGIN = 0.04  # by which the word must beat its rivals
_NOISE_MARGIN = 0.1  # and everyday noises
_RIVAL_WEIGHT = 4  # of what it lacks of either
_MAX_RIVALS = 12  # that negatives give one template
_ALIKE = 0.15  # the cosine between two negatives' departures from the word, in one group


@dataclass(frozen=True)
class Alignment:
    """Where a template lies in some frames."""

    start: int  # this and `end` leave out the template's pauses
    end: int
    after: int  # how many frames follow the path
    frames: Floats  # for each of the template's rows, the mean of the frames that it covers


@dataclass(frozen=True, eq=False)
class Template:
    rows: Floats  # unit frames
    pause: int  # the rows at each end that stand for the silence around the word
    rivals: Floats  # (rivals, rows, width): sounds that must not pass for the word, warped onto it
    noises: Floats  # unit frames of everyday noises, which must not pass in any order
    slack: float = SLACK

    @classmethod
    def of(cls, rows: Floats, pause: int = 0) -> Template:
        none = np.zeros((0, *rows.shape), np.float32)
        return cls(l2_normalise(rows), pause, none, none[:, 0])

    def align(self, frames: Floats) -> Alignment | None:
        """The best path, by subsequence DTW. There is none where the frames are too few."""
        cosines = np.ascontiguousarray(matmul_by_row(frames, self._columns).T)
        totals = accumulate(cosines, BY_ROW, anywhere=True)
        if not len(ends := peaks(totals[-1, 2:] / len(self.rows), -1)):
            return None
        rows, columns = backtrack(cosines, totals, int(ends[0]), BY_ROW).T
        first, last = _columns_of(rows, columns)
        start, end = first[self.pause], last[-1 - self.pause] + 1
        after = len(frames) - 1 - ends[0]
        return Alignment(int(start), int(end), int(after), (frames[first] + frames[last]) / 2)

    def score(self, aligned: Floats) -> float:
        """The mean cosine, held down by the weakest part, and by a rival or noise that is close."""
        cosines, word = np.vecdot(self.rows, aligned), slice(self.pause, len(aligned) - self.pause)
        spoken = cosines[word]
        mean = (spoken.sum() + _PAUSE_WEIGHT * (cosines.sum() - spoken.sum())) / (
            len(spoken) + _PAUSE_WEIGHT * 2 * self.pause
        )
        part = min(max(len(spoken) // _PARTS, _MIN_PART), len(spoken))
        weakest = np.convolve(spoken, np.ones(part) / part, "valid").min()
        lead = np.vecdot(self.rivals, aligned).mean(axis=1).max(initial=-1) - cosines.mean()
        noise = matmul_by_row(aligned[word], self.noises.T).max(axis=1, initial=-1)
        noise_lead = noise.mean() - spoken.mean()
        penalty = _RIVAL_WEIGHT * max(lead + _RIVAL_MARGIN, noise_lead + _NOISE_MARGIN, 0)
        return float(min(mean, weakest + self.slack) - penalty)

    def with_rivals(self, added: Iterable[Floats]) -> Template:
        return replace(
            self, rivals=np.array([*self.rivals, *added], np.float32).reshape(-1, *self.rows.shape)
        )

    @cached_property
    def _columns(self) -> Floats:
        return np.ascontiguousarray(self.rows.T)


def group_alike(rows: Floats, aligned: Sequence[Floats] | Floats) -> Iterator[list[Floats]]:
    """Greedy clustering, hardest first, by how each negative departs from the word's rows."""
    left = np.reshape(aligned, (-1, *rows.shape))
    for _ in range(_MAX_RIVALS):
        if not len(left):
            return
        cosines = np.vecdot(left, rows)
        departures = l2_normalise((left - cosines[..., None] * rows).reshape(len(left), -1))
        alike = departures @ departures[hardest := cosines.mean(axis=1).argmax()] > _ALIKE
        alike[hardest] = True
        yield list(left[alike])
        left = left[~alike]


def rival(rows: Floats, group: Sequence[Floats]) -> Floats:
    """The group's mean, shrunk towards the word so that one example already draws a boundary."""
    return l2_normalise(np.sum(group, axis=0) + rows / 2)


def _columns_of(rows: Ints, columns: Ints) -> tuple[Ints, Ints]:
    """The first and the last column of a path in each row."""
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    return columns[starts], columns[np.append(starts[1:], len(rows)) - 1]
