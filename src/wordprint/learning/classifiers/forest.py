"""scikit-learn's random forest, kept as arrays of nodes."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from wordprint.base.arrays import Floats, Ints
from wordprint.base.component import Count
from wordprint.learning.classifiers.classifier import Classifier, Spread


@dataclass(kw_only=True)
class Forest(Classifier):
    """scikit-learn's defaults. A word's score is the log of its share of the trees' votes."""

    trees: Count = 100
    max_depth: Count | None = None
    criterion: Literal["gini", "entropy"] = "gini"

    name: ClassVar[str] = "forest"

    def _fit(self, matrix: Floats, labels: Ints, background: Spread | None) -> None:
        from sklearn.ensemble import RandomForestClassifier

        forest = RandomForestClassifier(
            self.trees, criterion=self.criterion, max_depth=self.max_depth, random_state=0
        )
        # A tree reads one feature at a time, which column order keeps together in memory.
        trees = [tree.tree_ for tree in forest.fit(np.asfortranarray(matrix), labels).estimators_]
        sizes = [tree.node_count for tree in trees]
        self.roots_ = np.cumsum([0, *sizes[:-1]])
        children = np.concatenate([np.c_[t.children_left, t.children_right] for t in trees])
        itself = np.arange(len(children))[:, None]  # where a leaf leads
        self.children_ = np.where(
            children < 0, itself, children + self.roots_.repeat(sizes)[:, None]
        )
        self.features_ = np.concatenate([np.maximum(tree.feature, 0) for tree in trees])
        self.thresholds_ = np.concatenate([tree.threshold for tree in trees])
        self.votes_ = np.concatenate([tree.value[:, 0] for tree in trees]).astype(np.float32)

    def _scores(self, matrix: Floats) -> Floats:
        rows = np.arange(len(matrix))[:, None]
        nodes = np.tile(self.roots_, (len(matrix), 1))
        for _ in range(len(self.children_)):
            right = matrix[rows, self.features_[nodes]] > self.thresholds_[nodes]
            nodes, before = self.children_[nodes, right.astype(int)], nodes
            if np.array_equal(nodes, before):
                break
        return np.log(self.votes_[nodes].mean(axis=1) + 1e-3)
