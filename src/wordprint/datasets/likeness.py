"""How alike a sample of a folder's clips sound, in their words and in their voices."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.audio.spectra import HOP, decibels, resize, stft
from wordprint.audio.takes import cepstral_frames
from wordprint.base.arrays import Floats, Ints, l2_normalise
from wordprint.base.errors import WordprintError
from wordprint.base.parallel import parallel_map
from wordprint.matching.frames import word_frames

_SAMPLE = 64  # clips
_STEPS = 8  # moments of a word
_STRETCH = 3  # of them, in which two phrases may differ while the rest is the same
_OTHER_VOICE = 10  # dB between two voices, beyond which no more is allowed for

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sample:
    """Some of a folder's clips. Each matrix is (clips, clips).

    A likeness is positive where two clips seem to hold one word, and about 0.2 where they surely
    do. More is allowed for between two voices than within one.
    """

    rows: Ints
    clips: list[Clip]

    @classmethod
    def draw(cls, groups: Ints, read: Callable[[int], Clip | None]) -> Sample:
        """`groups` is (names, columns). Clips that cannot be heard are left out."""
        rows = _minimal_pairs(groups)
        clips = dict(zip(rows, parallel_map(read, rows, local=True), strict=True))
        heard = {row: clip for row, clip in clips.items() if clip and clip.status == "ok"}
        return cls(np.array(list(heard), int), list(heard.values()))

    @cached_property
    def voice_distance(self) -> Floats:
        """Between long-term spectra from 40 to 420 Hz, in dB. They hold the pitch, not the word."""
        power = (stft(_word(clip), window=800, hop=HOP)[:, 2:22] ** 2 for clip in self.clips)
        spectra = np.stack([decibels(frames.mean(axis=0), floor_db=40) for frames in power])
        return (spectra[:, None] - spectra).std(axis=2)

    @cached_property
    def cepstral_likeness(self) -> Floats:
        """Quick and without weights, but rough."""
        frames = [cepstral_frames(_word(clip, 0.03)) for clip in self.clips]
        return 0.5 * (0.28 + 0.3 * self._other_voice - _word_distance(frames))

    @cached_property
    def encoder_likeness(self) -> Floats | None:
        """From the frames that `compare` uses, if the encoder can be had."""
        try:
            frames = list(parallel_map(word_frames, self.clips, 0.0, local=True))
        except WordprintError as error:
            log.warning("The file names cannot be checked closely against the sound: %s.", error)
            return None
        return 0.55 + 0.25 * self._other_voice - _word_distance(frames)

    @property
    def _other_voice(self) -> Floats:
        return np.minimum(self.voice_distance / _OTHER_VOICE, 1)


def _word(clip: Clip, margin: float = 0) -> Floats:
    return clip.around_word(margin).samples


def _word_distance(words: Sequence[Floats]) -> Floats:
    """Cosine distance where two words differ most, each moment matched to the best one near it."""
    sketches = np.stack([l2_normalise(resize(frames, _STEPS)) for frames in words])
    near = abs(np.arange(_STEPS)[:, None] - np.arange(_STEPS)) <= _STEPS // 4
    best = np.where(near, np.einsum("aid,bjd->abij", sketches, sketches), -1).max(axis=3)
    mutual = (best + best.transpose(1, 0, 2)) / 2
    return 1 - np.lib.stride_tricks.sliding_window_view(mutual, _STRETCH, 2).mean(3).min(2)


def _minimal_pairs(groups: Ints) -> list[int]:
    """Random names, and for each column the name that differs there and least elsewhere."""
    if len(groups) <= _SAMPLE:
        return list(range(len(groups)))
    rng = np.random.default_rng(0)
    rows: set[int] = set()
    for anchor in rng.permutation(len(groups)).tolist():
        differs = groups != groups[anchor]
        distance = differs.sum(axis=1) + rng.random(len(groups))
        rows |= {anchor, *np.where(differs, distance[:, None], np.inf).argmin(axis=0).tolist()}
        if len(rows) >= _SAMPLE:
            break
    return sorted(rows)
