"""Dynamic time warping in which either side may run up to twice as fast as the other.

With that limit a row of the table depends only on the two rows before it. So NumPy fills a whole
row at once, be it an hour long or one row of each of a thousand pairs.
"""

import numpy as np

from wordprint.base.arrays import Floats, Ints

IMPOSSIBLE = -1e4


def accumulate(similarity: Floats, *, anywhere: bool) -> Floats:
    """The best total of a path to each cell of (rows, columns, ...), behind a border of two.

    A path starts in the corner, and each row and column that it passes weighs a half; or it starts
    `anywhere` in the first row, and only rows weigh. At the last cell, or row, that makes `rows`.
    """
    rows, columns, *rest = similarity.shape
    table = np.full((rows + 2, columns + 2, *rest), IMPOSSIBLE, np.float32)
    table[1, slice(1, None) if anywhere else 1] = 0
    across, down = _weights(anywhere)
    for row, here in enumerate(similarity):
        best = table[row + 2, 2:]
        np.add(table[row + 1, 1:-1], here, out=best)
        np.maximum(best[1:], table[row + 1, 1:-2] + across * (here[:-1] + here[1:]), out=best[1:])
        if row:
            np.maximum(best, table[row, 1:-1] + down * (similarity[row - 1] + here), out=best)
    return table


def best_path(similarity: Floats, *, anywhere: bool = False) -> Ints:
    """The (row, column) cells of the best path that ends in the last cell."""
    table, cells = accumulate(similarity, anywhere=anywhere).tolist(), similarity.tolist()
    across, down = _weights(anywhere)
    row, column = len(cells) - 1, len(cells[0]) - 1
    path = []
    while row >= 0 and column >= 0:
        here = cells[row][column]
        steps = [(table[row + 1][column + 1] + here, 1, 1)]
        if column:
            steps.append((table[row + 1][column] + across * (cells[row][column - 1] + here), 1, 2))
        if row:
            steps.append((table[row][column + 1] + down * (cells[row - 1][column] + here), 2, 1))
        _, up, left = max(steps)
        path += [(row, column), (row + 1 - up, column + 1 - left)][: up + left - 1]
        row, column = row - up, column - left
    return np.array(path[::-1])


def _weights(anywhere: bool) -> tuple[float, float]:
    """The weight of each of the two cells in a step of two columns, and in one of two rows."""
    return (0.5, 1.0) if anywhere else (0.75, 0.75)
