"""Dynamic time warping in which either side may run up to twice as fast as the other.

With that limit a row of the table depends only on the two rows before it. So NumPy fills a whole
row at once, be it an hour long or one row of each of a thousand pairs.
"""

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
    table, cells = accumulate(similarity).tolist(), similarity.tolist()
    across, down = EVEN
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
