"""Short-time spectra in NumPy alone, since importing librosa would cost `predict` a second."""

from functools import cache, lru_cache

import numpy as np

from wordprint.audio.decode import RATE
from wordprint.base.arrays import Floats

HOP = RATE // 100  # samples: the usual 10 ms


def stft(samples: Floats, *, window: int, hop: int, size: int | None = None) -> Floats:
    """Amplitudes, (frames, size // 2 + 1), of Hann windows centred every `hop` samples."""
    padded = np.zeros(len(samples) + window, np.float32)
    padded[window // 2 : window // 2 + len(samples)] = samples
    frames = np.ndarray((len(samples) // hop + 1, window), np.float32, padded, strides=(4 * hop, 4))
    size = size or window
    # NumPy keeps float32 only where it scales the transform, so the window undoes that scale.
    windowed = frames * _hann(window, size)
    if size > window:  # NumPy's own padding would take the frames one at a time
        windowed = np.pad(windowed, [(0, 0), (0, size - window)])
    return np.abs(np.fft.rfft(windowed, norm="forward"))


def mel_power(
    samples: Floats, *, window: int, bands: int, low_hz: float = 0, high_hz: float = RATE / 2
) -> Floats:
    """Power in mel bands, (frames, bands), every 10 ms."""
    filters = mel_filters(window, bands, low_hz, high_hz)
    return np.square(stft(samples, window=window, hop=HOP)) @ filters


def decibels(power: Floats, *, floor_db: float) -> Floats:
    """Power in dB below its peak, and no lower than `-floor_db`."""
    relative = power / max(power.max(), np.float32(1e-30))
    return 10 * np.log10(np.maximum(relative, np.float32(10 ** (-floor_db / 10))))


@cache
def mel_edges(bands: int, low_hz: float, high_hz: float) -> Floats:
    """The `bands + 2` corners, in Hz, of filters on Slaney's scale: linear to 1 kHz, then log."""
    step = np.log(6.4) / 27
    ends = [15 + np.log(hz / 1000) / step if hz > 1000 else hz * 0.015 for hz in (low_hz, high_hz)]
    mels = np.linspace(ends[0], ends[1], bands + 2)
    return np.where(mels > 15, 1000 * np.exp(step * (mels - 15)), mels / 0.015)


@cache
def mel_filters(size: int, bands: int, low_hz: float, high_hz: float) -> Floats:
    """Triangles of equal area, (size // 2 + 1, bands)."""
    edges = mel_edges(bands, low_hz, high_hz)
    hz = np.fft.rfftfreq(size, 1 / RATE)
    triangles = [np.interp(hz, edges[b : b + 3], [0, 1, 0]) for b in range(bands)]
    return (np.transpose(triangles) * 2 / (edges[2:] - edges[:-2])).astype(np.float32)


@cache
def cosine_basis(length: int, count: int) -> Floats:
    """The first `count` rows of the orthonormal DCT-II over `length` points."""
    angles = np.pi * np.outer(np.arange(count), np.arange(length) + 0.5) / length
    basis = np.sqrt(2 / length) * np.cos(angles)
    basis[0] /= np.sqrt(2)
    return basis.astype(np.float32)


@cache
def _hann(window: int, gain: int) -> Floats:
    return (gain * np.hanning(window + 1)[:-1]).astype(np.float32)


def resize(rows: Floats, count: int) -> Floats:
    """Stretch or squeeze the first axis to `count`: each new row is the mean of those it covers."""
    return _overlaps(len(rows), count) @ rows


@lru_cache(maxsize=256)
def _overlaps(old: int, new: int) -> Floats:
    edges = np.arange(new + 1)[:, None] * old / new
    shared = np.minimum(edges[1:], np.arange(1, old + 1)) - np.maximum(edges[:-1], np.arange(old))
    return (np.maximum(shared, 0) * new / old).astype(np.float32)
