"""Names for the arrays that the layers hand to each other, and a few operations on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]
type Strings = NDArray[np.str_]

type Matrix = Any
"""One row a clip: a float32 array or, for the thresholded spectrograms, a SciPy CSR array."""


def runs(mask: Bools) -> list[tuple[int, int]]:
    """The first and one past the last place of each stretch of True."""
    padded = np.concatenate([[False], mask, [False]])
    edges = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def l2_normalise(vectors: Floats) -> Floats:
    """Scale the last axis to length 1, so that inner products are cosines."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def matmul_by_row(rows: Floats, matrix: Floats) -> Floats:
    """`rows @ matrix` in products too small to wake BLAS's threads, which would spin for long."""
    return (rows[:, None] @ matrix)[:, 0]
