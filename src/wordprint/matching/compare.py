"""How alike two words are, whoever speaks them and however fast."""

from collections.abc import Sequence

import numpy as np

from wordprint.base.arrays import Floats, Ints, l2_normalise
from wordprint.base.parallel import parallel_map
from wordprint.features.projections import pool_frames
from wordprint.matching.dtw import accumulate, best_path

STEPS = 8  # moments that a word is compared at; a phrase gets a multiple

_FRAMES_A_WORD = 64
_CELLS = 2**18  # of the tables that are filled at a time


def steps_for(frames: int | Ints, a_word: int = STEPS) -> Ints:
    return a_word * -(-np.asarray(frames) // _FRAMES_A_WORD)


def similarities(words: Sequence[Floats], pairs: Ints, steps_a_word: int = STEPS) -> Floats:
    """For each row (a, b) of `pairs`, the mean cosine along the best warp of those two words."""
    lengths = np.array([len(frames) for frames in words], int)
    steps_of = steps_for(lengths[pairs].max(axis=1), steps_a_word)
    scores = np.empty(len(pairs))
    for steps in np.unique(steps_of).tolist():
        rows = np.flatnonzero(steps_of == steps)
        used, places = np.unique(pairs[rows], return_inverse=True)
        sketches = np.stack([l2_normalise(pool_frames(words[index], steps)) for index in used])
        parts = np.array_split(places.reshape(-1, 2), -(-len(rows) * steps**2 // _CELLS))
        scores[rows] = np.concatenate(list(parallel_map(_score, parts, sketches, local=True)))
    return scores


def dtw_barycentre(examples: Sequence[Floats]) -> Floats:
    """One word from several examples: each is warped onto the one of middle length."""
    steps = sorted(map(len, examples))[len(examples) // 2]
    sketches = (
        [pool_frames(frames, steps) for frames in examples] if len(examples) > 1 else list(examples)
    )
    mean = np.mean(sketches, axis=0)
    for _ in range(2 if len(examples) > 1 else 0):
        total, counts = np.zeros_like(mean), np.zeros((steps, 1), np.float32)
        for frames in sketches:
            rows, columns = best_path(l2_normalise(mean) @ l2_normalise(frames).T).T
            np.add.at(total, rows, frames[columns])
            np.add.at(counts, rows, 1)
        mean = total / counts
    return mean


def _score(pairs: Ints, sketches: Floats) -> Floats:
    cosines = sketches[pairs[:, 0]] @ sketches[pairs[:, 1]].transpose(0, 2, 1)
    table = accumulate(np.ascontiguousarray(cosines.transpose(1, 2, 0)))
    return table[-1, -1] / sketches.shape[1]
