"""Samples as a WAV file."""

import io
import wave

import numpy as np

from wordprint.audio.decode import RATE
from wordprint.base.arrays import Floats


def to_wav(samples: Floats) -> bytes:
    """16-bit mono at 16 kHz. Sound past full scale is turned down, not clipped."""
    level, buffer = max(np.abs(samples).max(initial=0), 1), io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.rint(samples / level * 32767).astype("<i2").tobytes())
    return buffer.getvalue()
