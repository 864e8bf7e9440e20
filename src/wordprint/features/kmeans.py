"""The pair report's K-means centroids of one clip's (time, frequency, amplitude) points."""

import warnings
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Ge, Le

from wordprint.base.arrays import Floats
from wordprint.base.space import Range, Space
from wordprint.features.mfcc import Mfcc
from wordprint.features.spectrograms import Aligned, Raw

Clusters = Annotated[int, Ge(1), Le(256)]

_MAX_POINTS = 2000  # an even sample this large places the centroids as well as all the points do
_ROUNDS = 12
_CLUSTERS = Range(2, 32, log=True)

# An empty cluster keeps its last centroid, which is all that is needed here.
warnings.filterwarnings("ignore", "One of the clusters is empty")


@dataclass(kw_only=True)
class KMeansRaw(Raw):
    """Each centroid's (f, A), in order of frequency."""

    clusters: Clusters = 8

    name: ClassVar[str] = "kmeans_raw"
    sparse: ClassVar[bool] = False
    space: ClassVar[Space] = {**Raw.space, "clusters": _CLUSTERS}

    def summarise(self, analysis: Floats) -> Floats:
        return centroids(self.picture(analysis), self.clusters, keep_time=False).ravel()


@dataclass(kw_only=True)
class KMeansAligned(Aligned):
    """Each centroid's (t, f, A), in order of time."""

    clusters: Clusters = 8

    name: ClassVar[str] = "kmeans_aligned"
    sparse: ClassVar[bool] = False
    space: ClassVar[Space] = {**Aligned.space, "clusters": _CLUSTERS}

    def summarise(self, analysis: Floats) -> Floats:
        return centroids(self.picture(analysis), self.clusters, keep_time=True).ravel()


@dataclass(kw_only=True)
class KMeansMfcc(Mfcc):
    """Each centroid's (coefficient, value), in order of coefficient."""

    clusters: Clusters = 8

    name: ClassVar[str] = "kmeans_mfcc"
    space: ClassVar[Space] = {"clusters": _CLUSTERS}

    def summarise(self, analysis: Floats) -> Floats:
        return centroids(analysis, self.clusters, keep_time=False).ravel()


def centroids(picture: Floats, clusters: int, *, keep_time: bool) -> Floats:
    """Cluster the non-zero cells of (frames, bands), with each axis scaled to at most 1.

    The start is evenly spaced points, so no seed is needed. With fewer points than clusters,
    points repeat; with none, every centroid is zero.
    """
    from scipy.cluster.vq import kmeans2

    cells = np.flatnonzero(picture != 0)
    kept = slice(0 if keep_time else 1, 3)
    if not len(cells):
        return np.zeros((clusters, 3))[:, kept]
    cells = cells[_evenly(len(cells), min(len(cells), _MAX_POINTS))]
    times, bands = np.divmod(cells, picture.shape[1])
    points = np.stack([times, bands, picture[times, bands]], axis=1)
    points /= [*picture.shape, np.abs(picture).max()]
    found, _ = kmeans2(points, points[_evenly(len(points), clusters)], _ROUNDS, minit="matrix")
    return found[np.lexsort(found[:, kept].T[::-1]), kept]


def _evenly(among: int, count: int) -> list[int]:
    return ((2 * np.arange(count) + 1) * among // (2 * count)).tolist()
