"""Fit the mean sketches that a clip is warped onto, and the limits of their vetoes."""

from dataclasses import replace

import numpy as np

from wordprint.base.arrays import Floats, Ints, l2_normalise
from wordprint.features import Encoder
from wordprint.features.projections import noise_centroids
from wordprint.inference.classifiers.warping import Warping, half_lead, similarity, weakest_part
from wordprint.matching.templates import group_alike, rival

_SAMPLE = 16  # sketches of a word whose medians set its limits
# From a word's median lead to its limit. A short word is nearly as close to its half as to itself.
_LEADS = [-0.2, -0.1], [-0.03, 0.2]
_PART_SHARE = 0.36  # of the median weakest part
# A coarse sketch loses much of its likeness with another microphone, so it vetoes half as readily.
_STRICTNESS = {"fine": 1.0, "coarse": 0.5}
_NEAR = 0.35  # the similarity from which a negative becomes a word's rival


def fit_warping(
    settings: Warping, family: Encoder, matrix: Floats, rows: Ints, labels: Ints
) -> Warping:
    """From some `rows` of the family's features, whose words are `labels`."""
    fitted, templates, leads, floors = replace(settings), [], [], []
    sketches, fitted.classes_ = family.sketches(matrix), np.unique(labels)
    strictness = _STRICTNESS[family.sketch_kind]
    fitted.noises_ = noise_centroids(family.sketch_kind) * np.float32(strictness)
    for word in fitted.classes_:
        own = sketches[rows[labels == word]]
        templates.append(template := l2_normalise(own.mean(axis=0, keepdims=True)))
        some = own[:: -(-len(own) // _SAMPLE)]
        leads.append(np.median(half_lead(some, template, similarity(some, template))))
        floors.append(np.median(weakest_part(some, template)))
    fitted.templates_ = np.concatenate(templates)
    fitted.leads_ = np.interp(leads, *_LEADS)
    fitted.floors_ = np.array(floors) * _PART_SHARE * strictness
    return with_rivals(fitted, sketches[:0])


def with_rivals(warping: Warping, negatives: Floats) -> Warping:
    """A copy in which the negatives that come near a word are its rivals."""
    fitted, rivals, words = replace(warping).restore(warping.state()), [], []
    near = similarity(negatives, warping.templates_) > _NEAR
    for place, template in enumerate(warping.templates_):
        for group in group_alike(template, negatives[near[:, place]]):
            rivals.append(rival(template, group))
            words.append(place)
    fitted.rivals_ = np.array(rivals, np.float32).reshape(-1, *warping.templates_.shape[1:])
    fitted.rival_words_ = np.array(words, int)
    return fitted
