"""Find the takes in a recording of one word that is said several times, with pauses."""

import itertools

import numpy as np

from wordprint.audio.clip import MAX_WORD_SECONDS
from wordprint.audio.decode import RATE
from wordprint.audio.spectra import cosine_basis, decibels, mel_power, resize
from wordprint.audio.vad import find_sounds
from wordprint.base.arrays import Floats, l2_normalise

_PAUSE = 0.3  # seconds between takes, at least
_LONGER = 1.3  # times a pause inside a phrase, at least
_PAUSE_OF_TWO = 0.7  # two like sounds closer than this may be one phrase, as "bye bye" is
_MARGIN = 0.3  # seconds of the pause that stay on each side of a take
_EDGE = RATE // 20  # samples around a sound, which hold its faint start and end
_ALIKE = 0.5  # cosine of two takes' cepstra; 0.8 is usual, and 0.3 for two words of one speaker
_MOST = 0.75  # of the pieces must be alike, which leaves room for a cough or a slip
_BANDS, _COEFFICIENTS, _STEPS = 24, 8, 6

Piece = tuple[int, int]  # the first sample, and one past the last


def find_takes(samples: Floats) -> list[Piece]:
    """Each take with some of its pauses, or nothing unless there are several.

    Pieces are takes only if they sound alike, so neither a phrase nor a lecture is cut up.
    """
    if len(samples) < 1.2 * RATE:
        return []
    sounds = find_sounds(samples)
    gaps = sorted((right[0] - left[1]) / RATE for left, right in itertools.pairwise(sounds))
    for inside, pause in itertools.pairwise([0, *gaps]):
        if pause >= _PAUSE and (inside < _PAUSE or pause > _LONGER * inside):
            pieces = _join(sounds, (inside + pause) / 2 * RATE)
            if (len(pieces) > 2 or pause >= _PAUSE_OF_TWO) and _alike(samples, pieces):
                return _with_margins(pieces, len(samples))
    return []


def cepstral_frames(samples: Floats) -> Floats:
    """(frames, coefficients) of the telephone band, after cepstral mean normalisation."""
    power = mel_power(samples, window=400, bands=_BANDS, low_hz=100, high_hz=3800)
    cepstra = decibels(power, floor_db=50) @ cosine_basis(_BANDS, _COEFFICIENTS)[1:].T
    return cepstra - cepstra.mean(axis=0)


def _join(sounds: list[Piece], pause: float) -> list[Piece]:
    pieces = sounds[:1]
    for start, end in sounds[1:]:
        if start - pieces[-1][1] < pause:
            start = pieces.pop()[0]
        pieces.append((start, end))
    return pieces


def _alike(samples: Floats, pieces: list[Piece]) -> bool:
    """Whether most pieces are like one of them, in sound and in length."""
    lengths = np.diff(pieces).ravel()
    if np.median(lengths) > MAX_WORD_SECONDS * RATE:
        return False
    frames = (cepstral_frames(samples[max(a - _EDGE, 0) : b + _EDGE]) for a, b in pieces)
    shapes = l2_normalise(np.stack([resize(each, _STEPS).ravel() for each in frames]))
    ratios = lengths[:, None] / lengths
    alike = (shapes @ shapes.T > _ALIKE) & (np.maximum(ratios, ratios.T) < 2.5)
    return bool(alike.mean(axis=1).max() >= _MOST)


def _with_margins(pieces: list[Piece], length: int) -> list[Piece]:
    middles = [(left[1] + right[0]) // 2 for left, right in itertools.pairwise(pieces)]
    limits = itertools.pairwise([0, *middles, length])
    margin = round(_MARGIN * RATE)
    return [
        (max(start - margin, low), min(end + margin, high))
        for (start, end), (low, high) in zip(pieces, limits, strict=True)
    ]
