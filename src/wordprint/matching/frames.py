"""Sound as a row of directions, one every 20 ms, that say what is spoken and not who speaks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from wordprint.audio.clip import MAX_WORD_SECONDS, Clip
from wordprint.audio.decode import Source, name_of
from wordprint.base.arrays import Floats, l2_normalise
from wordprint.base.errors import AudioError
from wordprint.base.files import read_json
from wordprint.features.projections import REFERENCE, projection
from wordprint.features.whisper import log_mel, pretrained

MARGIN = 0.04  # seconds around a word that belong to its frames

LAYERS = (3, 6)  # the third knows sounds, and the sixth words


@dataclass(frozen=True)
class Thresholds:
    same: float  # `compare` says yes above this
    sharpness: float  # how fast the odds of "same word" rise with the score


@cache
def thresholds() -> Thresholds:
    return Thresholds(**read_json(REFERENCE / "thresholds.json"))


def read_word(source: Source) -> Clip:
    """A clip that holds one word or phrase, or an error that says why it does not."""
    clip = Clip.read(source)
    if clip.status == "no_speech":
        raise AudioError(f"{name_of(source)}: no speech in it")
    if clip.status == "too_long":
        raise AudioError(
            f"{name_of(source)}: over {MAX_WORD_SECONDS} s of sound, which is more than one "
            "word or phrase; `wordprint search` finds a short example in a long recording"
        )
    return clip


def encode_word(clip: Clip, margin: float = MARGIN, layers: Sequence[int] = LAYERS) -> Floats:
    """A word's frames before the projection."""
    outputs = pretrained("base", max(layers)).encode_word(clip, margin=margin)
    return np.hstack([outputs[layer - 1] for layer in layers])


def encode_window(samples: Floats, layers: Sequence[int] = LAYERS) -> Floats:
    """Likewise for a few seconds of running speech."""
    outputs = pretrained("base", max(layers)).encode(log_mel(samples - samples.mean()))
    return np.hstack([outputs[layer - 1] for layer in layers])


def word_frames(clip: Clip, margin: float = MARGIN) -> Floats:
    """A query takes no margin, as running speech has no silence around its words."""
    return projection()(encode_word(clip, margin))


def window_frames(samples: Floats) -> Floats:
    return l2_normalise(projection()(encode_window(samples)))
