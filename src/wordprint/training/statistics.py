"""Statistics of feature matrices, and the whitening that is made from them."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from wordprint.base.arrays import Floats, Ints


@dataclass(frozen=True)
class ClassStats:
    """Each word's mean, and the pooled within-class covariance."""

    centres: Floats  # (words, features)
    within: Floats  # (features, features)

    @classmethod
    def measure(cls, matrix: Floats, labels: Ints) -> ClassStats:
        _, index, counts = np.unique(labels, return_inverse=True, return_counts=True)
        members = (index == np.arange(len(counts))[:, None]).astype(np.float32)
        centres = members @ matrix / counts[:, None].astype(np.float32)
        residuals = matrix - centres[index]
        return cls(centres, residuals.T @ residuals / len(matrix))


def deviations(matrix: Floats) -> Floats:
    """Each column's standard deviation, or 1 where it has none."""
    deviation = matrix.std(axis=0)
    return np.where(deviation > 1e-6 * deviation.max(), deviation, 1).astype(np.float32)


def wccn(covariance: Floats, scale: Floats, shrinkage: float) -> Floats:
    """The matrix that whitens a covariance, once that is shrunk towards `scale` squared."""
    shrunk = (1 - shrinkage) * covariance / np.outer(scale, scale)
    level = max(float(np.mean(covariance.diagonal() / np.square(scale))), 1e-4)
    shrunk[np.diag_indices_from(shrunk)] += shrinkage * level
    upper, _ = lapack.spotrf(shrunk, overwrite_a=True)
    return np.ascontiguousarray(lapack.strtri(upper, overwrite_c=True)[0] / scale[:, None])
