"""Grow scikit-learn's random forest, and flatten it to arrays of nodes."""

import hashlib
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from wordprint.base.arrays import Floats, Ints
from wordprint.inference.classifiers import Forest

_LARGE = 2**18  # cells of a matrix whose trees are worth growing on all cores


def fit_forest(forest: Forest, matrix: Floats, labels: Ints) -> None:
    """The trees are grown whole and remembered, so a grid of depths grows them once."""
    digest = hashlib.sha256(matrix.tobytes() + labels.tobytes()).digest()
    forest.restore(_grow(_Rows(digest, matrix, labels), forest.trees, forest.criterion))


@dataclass
class _Rows:
    """Training rows as a cache's key, which lets go of them once they are used."""

    digest: bytes
    matrix: Any = field(compare=False)
    labels: Ints = field(compare=False)

    def __hash__(self) -> int:
        return hash(self.digest)


@lru_cache(maxsize=32)
def _grow(rows: _Rows, count: int, criterion: str) -> dict[str, Any]:
    jobs = -1 if rows.matrix.size > _LARGE else 1
    forest = RandomForestClassifier(count, criterion=criterion, random_state=0, n_jobs=jobs)
    # A tree reads one feature at a time, which column order keeps together in memory.
    trees = [t.tree_ for t in forest.fit(np.asfortranarray(rows.matrix), rows.labels).estimators_]
    rows.matrix = None
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    children = np.concatenate([np.c_[tree.children_left, tree.children_right] for tree in trees])
    itself = np.arange(len(children))[:, None]  # where a leaf leads
    return {
        "roots_": roots,
        "children_": np.where(children < 0, itself, children + roots.repeat(sizes)[:, None]),
        "features_": np.concatenate([np.maximum(tree.feature, 0) for tree in trees]),
        "thresholds_": np.concatenate([tree.threshold for tree in trees]),
        "votes_": np.concatenate([tree.value[:, 0] for tree in trees]).astype(np.float32),
    }
