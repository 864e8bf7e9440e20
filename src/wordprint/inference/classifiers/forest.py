"""scikit-learn's random forest, kept as arrays of nodes."""

import hashlib
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, ClassVar, Literal

import numpy as np

from wordprint.base.arrays import Floats, Ints
from wordprint.base.component import Count
from wordprint.inference.classifiers.classifier import Classifier, ClassStats

_LARGE = 2**18  # cells of a matrix whose trees are worth growing on all cores


@dataclass(kw_only=True)
class Forest(Classifier):
    """scikit-learn's defaults. A word's score is the log of its share of the trees' votes.

    Trees grow from the root, so one limited in depth is the top of a full one. They are grown
    whole and read down to `max_depth`, and a grid of depths grows them once.
    """

    trees: Count = 100
    max_depth: Count | None = None
    criterion: Literal["gini", "entropy"] = "gini"

    name: ClassVar[str] = "forest"

    def _fit(self, matrix: Floats, labels: Ints, background: ClassStats | None) -> None:
        digest = hashlib.sha256(matrix.tobytes() + labels.tobytes()).digest()
        self.restore(_grow(_Rows(digest, matrix, labels), self.trees, self.criterion))

    def _scores(self, matrix: Floats) -> Floats:
        tree, rows = self.state(), np.arange(len(matrix))[:, None]
        nodes = np.tile(tree["roots_"], (len(matrix), 1))
        for _ in range(self.max_depth or len(tree["children_"])):
            right = matrix[rows, tree["features_"][nodes]] > tree["thresholds_"][nodes]
            nodes, before = tree["children_"][nodes, right.astype(int)], nodes
            if np.array_equal(nodes, before):
                break
        return np.log(tree["votes_"][nodes].mean(axis=1) + 1e-3)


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
    from sklearn.ensemble import RandomForestClassifier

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
