"""The two ways of turning sound into frames that the study sets side by side."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE
from wordprint.base.arrays import Floats, l2_normalise
from wordprint.features.whisper import FRAME
from wordprint.matching.compare import STEPS
from wordprint.matching.frames import window_frames, word_frames
from wordprint.matching.search import default_threshold


@dataclass(frozen=True)
class Method:
    word: Callable[[Clip, float], Floats]  # from a clip, and the margin to keep around its word
    window: Callable[[Floats], Floats]
    steps: int = STEPS
    threshold: Callable[[Floats], float] = lambda query: 0  # of a search


def _mfcc(samples: Floats) -> Floats:
    """Twelve coefficients without the energy, less their mean: the usual baseline."""
    import librosa

    padded = np.pad(samples, (0, max(512 - len(samples), 0)))
    cepstra = librosa.feature.mfcc(
        y=padded, sr=RATE, n_mfcc=13, n_fft=512, hop_length=FRAME, n_mels=40
    )[1:].T
    return l2_normalise(
        (cepstra - cepstra.mean(axis=0)) * np.sqrt(np.arange(1, 13, dtype=np.float32))
    )


METHODS = {
    "encoder": Method(word_frames, window_frames, threshold=default_threshold),
    "mfcc": Method(lambda clip, margin: _mfcc(clip.around_word(margin).samples), _mfcc),
}
