"""The pair report's K-means centroids of one clip's (time, frequency, amplitude) points."""

import warnings
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np
from annotated_types import Ge, Le

from wordprint.base.arrays import Bools, Floats, Ints
from wordprint.base.space import Range, Space
from wordprint.features.family import Family
from wordprint.features.mfcc import Mfcc
from wordprint.features.spectrograms import Aligned, Raw

_MAX_POINTS = 2000  # an even sample this large places the centroids as well as all the points do
_ROUNDS = 12
_SILENT = 1e-3  # a frame's MFCCs under this are rounding residue
# Formats 1 and 2 took that residue for points, but for these, which came out as exactly 0.
_EXACTLY_ZERO = [6, 8, 10, 11, 13, 15, 20, 22, 24, 25, 27, 29, 30, 31, 35, 37]
_R2 = 0.7548776662466927, 0.5698402909980532  # the steps of a low-discrepancy sequence in 2-D
_CLUSTERS = Range(2, 32, log=True)

# An empty cluster keeps its last centroid, which is all that is needed here.
warnings.filterwarnings("ignore", "One of the clusters is empty")


@dataclass(kw_only=True)
class KMeans(Family):
    """`sampling` picks the points, and the first centroids, without a seed.

    By "position" each cell has a fixed priority. By "rank", as in formats 1 and 2, they are evenly
    spaced among the cells, so one cell more, which rounding can cause, moves them all.
    """

    clusters: Annotated[int, Ge(1), Le(256)] = 8
    sampling: Literal["position", "rank"] = "position"

    sparse: ClassVar[bool] = False

    def centroids(self, picture: Floats, counted: Bools, *, keep_time: bool) -> Floats:
        """Cluster the counted cells of (frames, bands), with each axis scaled to at most 1.

        With fewer points than clusters, points repeat; with none, every centroid is zero.
        """
        from scipy.cluster.vq import kmeans2

        cells, kept = np.flatnonzero(counted), slice(0 if keep_time else 1, 3)
        if not picture.any():
            return np.zeros((self.clusters, 3))[:, kept].ravel()
        places, count = np.c_[np.divmod(cells, picture.shape[1])], min(len(cells), _MAX_POINTS)
        if self.sampling == "rank":
            rows, first = _evenly(len(cells), count), _evenly(count, self.clusters)
        else:
            priority = (places * _R2).sum(axis=1) % 1
            rows = np.argpartition(priority, count - 1)[:count]
            rows, first = rows[priority[rows].argsort()], np.arange(self.clusters) % count
        points = np.c_[places[rows], picture.flat[cells[rows]]]
        points /= [*picture.shape, np.abs(picture).max()]
        found, _ = kmeans2(points, points[first], _ROUNDS, minit="matrix")
        return found[np.lexsort(found[:, kept].T[::-1]), kept].ravel()


@dataclass(kw_only=True)
class KMeansRaw(KMeans, Raw):
    """Each centroid's (f, A), in order of frequency."""

    name: ClassVar[str] = "kmeans_raw"
    space: ClassVar[Space] = {**Raw.space, "clusters": _CLUSTERS}

    def summarise(self, analysis: Floats) -> Floats:
        return self.centroids(picture := self.picture(analysis), picture != 0, keep_time=False)


@dataclass(kw_only=True)
class KMeansAligned(KMeans, Aligned):
    """Each centroid's (t, f, A), in order of time."""

    name: ClassVar[str] = "kmeans_aligned"
    space: ClassVar[Space] = {**Aligned.space, "clusters": _CLUSTERS}

    def summarise(self, analysis: Floats) -> Floats:
        return self.centroids(picture := self.picture(analysis), picture != 0, keep_time=True)


@dataclass(kw_only=True)
class KMeansMfcc(KMeans, Mfcc):
    """Each centroid's (coefficient, value), in order of coefficient. Silence has no points."""

    name: ClassVar[str] = "kmeans_mfcc"
    space: ClassVar[Space] = {"clusters": _CLUSTERS}

    def summarise(self, analysis: Floats) -> Floats:
        sound = np.abs(analysis).max(axis=1, keepdims=True) > _SILENT
        residue = ~np.isin(np.arange(self.coefficients), _EXACTLY_ZERO) & (self.sampling == "rank")
        return self.centroids(analysis * sound, sound | residue, keep_time=False)


def _evenly(among: int, count: int) -> Ints:
    return (2 * np.arange(count) + 1) * among // (2 * count)
