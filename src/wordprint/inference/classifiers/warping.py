"""DTW between a clip's sketch and each word's mean sketch, which sees the order of the sounds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge

from wordprint.base.arrays import Bools, Floats, l2_normalise
from wordprint.features.projections import pool_frames
from wordprint.inference.classifiers.classifier import Classifier
from wordprint.matching.dtw import accumulate

_BAND = 2  # steps that a sound may lie from its place in the template
_PART = 3  # steps
_NOISE_LEAD = 0.05  # by which a clip may be more like everyday noises than like the word
_ROWS = 64  # that are warped at a time


@dataclass(kw_only=True)
class Warping(Classifier):
    """Its score, times `dtw_weight`, is added to the classifier's. It can also veto a word.

    For each word, `templates_` has the mean sketch, `leads_` how much closer a clip may be to half
    of it than to the whole, and `floors_` how weak the weakest part may be. `rivals_` are sketches
    of the user's negatives, and `rival_words_` the places of the words that they came near.
    `noises_` are frames of everyday noises.
    """

    dtw_weight: Annotated[float, Ge(0)] = 0.5

    def vetoes(self, sketches: Floats, words: int) -> Bools:
        """(rows, words): where a clip is half of a word, lacks a part, or is more like noise.

        A clip that is nearer to one of a word's rivals is vetoed too.
        """
        own = similarity(sketches, self.templates_)
        refused = half_lead(sketches, self.templates_, own) > self.leads_
        refused |= weakest_part(sketches, self.templates_) < self.floors_
        noisy = (sketches @ self.noises_.T).max(axis=2).mean(axis=1, keepdims=True)
        refused |= noisy > own + _NOISE_LEAD
        if len(self.rivals_):
            nearer = similarity(sketches, self.rivals_) > own[:, self.rival_words_]
            refused |= nearer @ (self.rival_words_[:, None] == np.arange(len(self.classes_)))
        vetoes = np.zeros((len(sketches), words), bool)
        vetoes[:, self.classes_] = refused
        return vetoes

    def _scores(self, sketches: Floats) -> Floats:
        return similarity(sketches, self.templates_)


def similarity(sketches: Floats, templates: Floats) -> Floats:
    """(sketches, templates): the mean cosine along the best path from corner to corner."""
    totals = [accumulate(cosines)[-1, -1] for cosines in _cosines(sketches, templates)]
    return np.concatenate(totals) / templates.shape[1]


def half_lead(sketches: Floats, templates: Floats, whole: Floats) -> Floats:
    """By how much either half of a template, or the two swapped, beats its `whole` score."""
    steps = templates.shape[1]
    head, tail = np.array_split(np.eye(steps, dtype=np.float32), 2)
    mixes = np.array([pool_frames(head, steps), pool_frames(tail, steps), np.r_[tail, head]])
    halves = l2_normalise(mixes @ templates[:, None]).reshape(-1, *templates.shape[1:])
    return similarity(sketches, halves).reshape(*whole.shape, len(mixes)).max(axis=2) - whole


def weakest_part(sketches: Floats, templates: Floats) -> Floats:
    """The lowest mean, over a few steps of a template, of their best cosines near the diagonal."""
    steps = np.arange(templates.shape[1])
    far = np.abs(steps[:, None] - steps) > _BAND
    best = np.hstack(
        [(c - 2 * far[..., None, None]).max(axis=1) for c in _cosines(sketches, templates)]
    )
    return np.lib.stride_tricks.sliding_window_view(best, _PART, 0).mean(axis=-1).min(axis=0)


def _cosines(sketches: Floats, templates: Floats) -> Iterator[Floats]:
    """(template's step, sketch's step, sketch, template), for some sketches at a time."""
    count, steps, width = templates.shape
    for part in np.array_split(sketches, len(sketches) // _ROWS + 1):
        cosines = templates.reshape(-1, width) @ part.reshape(-1, width).T
        yield cosines.reshape(count, steps, len(part), steps).transpose(1, 3, 2, 0).copy()
