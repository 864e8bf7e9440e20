"""scikit-learn's random forest, kept as arrays of nodes."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from wordprint.base.arrays import Floats
from wordprint.base.component import Count
from wordprint.inference.classifiers.classifier import Classifier


@dataclass(kw_only=True)
class Forest(Classifier):
    """scikit-learn's defaults. A word's score is the log of its share of the trees' votes.

    Trees grow from the root, so one limited in depth is the top of a full one. They are kept
    whole and read down to `max_depth`.
    """

    trees: Count = 100
    max_depth: Count | None = None
    criterion: Literal["gini", "entropy"] = "gini"

    name: ClassVar[str] = "forest"

    def _scores(self, matrix: Floats) -> Floats:
        tree, rows = self.state(), np.arange(len(matrix))[:, None]
        nodes = np.tile(tree["roots_"], (len(matrix), 1))
        for _ in range(self.max_depth or len(tree["children_"])):
            right = matrix[rows, tree["features_"][nodes]] > tree["thresholds_"][nodes]
            nodes, before = tree["children_"][nodes, right.astype(int)], nodes
            if np.array_equal(nodes, before):
                break
        return np.log(tree["votes_"][nodes].mean(axis=1) + 1e-3)
