"""Dynamic time warping in which either side may run up to twice as fast as the other.

With that limit a row of the table depends only on the two rows before it. So NumPy fills a whole
row at once, be it an hour long or one row of each of a thousand pairs.
"""

from collections.abc import Sequence

import numpy as np

from wordprint.base.arrays import Floats, Ints

IMPOSSIBLE = -1e4
# The weight of each of the two cells in a step of two columns, and in one of two rows.
EVEN = 0.75, 0.75  # each row and each column that a path passes weighs a half
BY_ROW = 0.5, 1.0  # only rows weigh, so that a path may cover any number of columns


def accumulate(
    similarity: Floats, weights: tuple[float, float] = EVEN, *, anywhere: bool = False
) -> Floats:
    """The best total of a path to each cell of (rows, columns, ...), behind a border of two.

    A path starts in the corner, or `anywhere` in the first row.
    """
    rows, columns, *rest = similarity.shape
    table = np.full((rows + 2, columns + 2, *rest), IMPOSSIBLE, np.float32)
    table[1, slice(1, None) if anywhere else 1] = 0
    across, down = weights
    for row, here in enumerate(similarity):
        best = table[row + 2, 2:]
        np.add(table[row + 1, 1:-1], here, out=best)
        np.maximum(best[1:], table[row + 1, 1:-2] + across * (here[:-1] + here[1:]), out=best[1:])
        if row:
            np.maximum(best, table[row, 1:-1] + down * (similarity[row - 1] + here), out=best)
    return table


def best_path(similarity: Floats) -> Ints:
    """The (row, column) cells of the best path from corner to corner."""
    return backtrack(similarity, accumulate(similarity), similarity.shape[1] - 1)


def backtrack(
    similarity: Floats, totals: Floats, column: int, weights: tuple[float, float] = EVEN
) -> Ints:
    """The (row, column) cells of the best path to a column of the last row of `totals`."""
    table, cells = totals.item, similarity.item
    across, down = weights
    row, path = len(similarity) - 1, []
    while row >= 0 and column >= 0:
        here = cells(row, column)
        steps = [(table(row + 1, column + 1) + here, 1, 1)]
        if column:
            steps.append((table(row + 1, column) + across * (cells(row, column - 1) + here), 1, 2))
        if row:
            steps.append((table(row, column + 1) + down * (cells(row - 1, column) + here), 2, 1))
        _, up, left = max(steps)
        path += [(row, column), (row + 1 - up, column + 1 - left)][: up + left - 1]
        row, column = row - up, column - left
    return np.array(path[::-1])


def peaks(scores: Floats, threshold: float) -> Ints:
    """The places of the local maxima above a threshold, highest first."""
    edged = np.concatenate([[IMPOSSIBLE], scores, [IMPOSSIBLE]])
    found = np.flatnonzero((scores > threshold) & (scores > edged[:-2]) & (scores >= edged[2:]))
    return found[np.argsort(-scores[found], kind="stable")]


class StreamingDTW:
    """Subsequence DTW of several templates against a stream, a column at a time.

    It gives what `accumulate` gives with `BY_ROW` and `anywhere`, but keeps only two columns.
    """

    def __init__(self, templates: Sequence[Floats]) -> None:
        self._lengths = np.array([len(template) for template in templates])
        longest = self._lengths.max()
        padded = [
            np.pad(template, [(0, longest - len(template)), (0, 0)]) for template in templates
        ]
        self._templates = np.ascontiguousarray(np.transpose(padded, (0, 2, 1)))
        self._border = np.full((len(templates), longest + 2), IMPOSSIBLE, np.float32)
        self._border[:, 1] = 0
        self.reset()

    def reset(self) -> None:
        """Forget the stream so far."""
        self._last = self._before = self._border
        self._cosines = np.full_like(self._border[:, 2:], IMPOSSIBLE)

    def advance(self, frames: Floats) -> Floats:
        """(frames, templates): the mean cosine along the best path that ends at each frame."""
        across, down = BY_ROW
        scores, each = [], np.arange(len(self._lengths))
        for here in (frames @ self._templates).transpose(1, 0, 2):
            column = self._border.copy()
            best = column[:, 2:]
            slow = self._before[:, 1:-1] + across * (self._cosines + here)
            np.maximum(self._last[:, 1:-1] + here, slow, out=best)
            fast = self._last[:, 1:-2] + down * (here[:, :-1] + here[:, 1:])
            np.maximum(best[:, 1:], fast, out=best[:, 1:])
            self._before, self._last, self._cosines = self._last, column, here
            scores.append(best[each, self._lengths - 1])
        return np.array(scores) / self._lengths
