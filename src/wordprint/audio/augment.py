"""Other ways that a clip might have sounded. Each effect is a function of samples and a seed."""

from collections.abc import Callable, Sequence

import numpy as np
import soxr

from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE
from wordprint.audio.vad import find_speech
from wordprint.base.arrays import Floats

Effect = Callable[[Floats, np.random.Generator], Floats]

_GRAIN = 480  # samples: two periods of a low voice
_SLACK = 120  # samples that a grain may move to line up with the one before


def augment(clip: Clip, effects: Sequence[str], rng: np.random.Generator) -> Clip:
    """The clip's word with the named `EFFECTS`, applied in the order that sound meets them."""
    samples = clip.around_word(0.2).samples
    for name, effect in EFFECTS.items():
        if name in effects:
            samples = effect(samples, rng).astype(np.float32)
    return Clip.from_samples(samples)


def add_noise(
    samples: Floats,
    rng: np.random.Generator,
    *,
    snr_db: float,
    tilt: float,
    pauses: tuple[int, int],
) -> Floats:
    """The samples between two pauses, in noise `snr_db` below their louder half.

    A `tilt` of 0 makes white noise, and 1 pink.
    """
    energy = np.convolve(np.square(samples), np.ones(160) / 160, "same")
    speech = np.sqrt(energy[energy >= np.median(energy)].mean())
    padded = np.pad(samples, pauses)
    noise = coloured_noise(len(padded), rng, tilt=tilt)
    return padded + (noise * speech * 10 ** (-snr_db / 20)).astype(np.float32)


def coloured_noise(length: int, rng: np.random.Generator, *, tilt: float) -> Floats:
    """With a standard deviation of 1."""
    noise = _filter(rng.standard_normal(length), lambda hz: (hz + 50) ** (-tilt / 2))
    return noise / noise.std()


def surround(
    clip: Clip, rng: np.random.Generator, *, snr_db: float, talk: Sequence[Clip] = ()
) -> Clip:
    """The word amid two seconds of noise on each side, as in a stream.

    Clips of `talk` are played backwards right up to it: they sound like speech, and are no word.
    """
    tilt, pauses = rng.uniform(0, 2), (2 * RATE, 2 * RATE)
    word = clip.around_word(0 if talk else 0.2)
    samples = add_noise(word.samples, rng, snr_db=snr_db, tilt=tilt, pauses=pauses)
    start, end = word.start + pauses[0], word.end + pauses[0]
    for at in (start - RATE, end) if talk else ():
        other = talk[int(rng.integers(len(talk)))].around_word(0).samples[::-1]
        gain = rng.uniform(0.3, 1) * (rng.random() < 0.8)
        samples[at : at + RATE] += gain * np.resize(np.roll(other, rng.integers(RATE)), RATE)
    return Clip(samples, start, end)


def stretch(samples: Floats, factor: float) -> Floats:
    """Make the sound last `factor` times as long at the same pitch (WSOLA)."""
    step = _GRAIN // 2
    padded = np.pad(samples, (step + _SLACK, 4 * _GRAIN))
    length = round(len(samples) * factor)
    out = np.zeros(length + 2 * _GRAIN, np.float32)
    window = np.hanning(_GRAIN + 1)[:-1]
    follows = _SLACK
    for at in range(0, length + step, step):
        near = round(at / factor)
        nearby = padded[near : near + _GRAIN + 2 * _SLACK]
        start = near + int(np.correlate(nearby, padded[follows : follows + _GRAIN]).argmax())
        out[at : at + _GRAIN] += window * padded[start : start + _GRAIN]
        follows = start + step
    return out[step : step + length]


def tempo(samples: Floats, rng: np.random.Generator) -> Floats:
    return stretch(samples, np.exp(rng.uniform(-0.35, 0.35)))


def pitch(samples: Floats, rng: np.random.Generator) -> Floats:
    """A smaller or larger speaker: pitch and formants move together, and tempo stays."""
    factor = np.exp(rng.uniform(-0.18, 0.18))
    return soxr.resample(stretch(samples, factor), RATE * factor, RATE, quality="LQ")


def timbre(samples: Floats, rng: np.random.Generator) -> Floats:
    """Another microphone: a smooth random equaliser."""
    corners, gains_db = np.geomspace(100, RATE / 2, 8), rng.normal(0, 6, 8)
    return _filter(samples, lambda hz: 10 ** (np.interp(hz, corners, gains_db) / 20))


def room(samples: Floats, rng: np.random.Generator) -> Floats:
    """Reverberation that dies away in 0.15 to 0.6 s."""
    length = int(rng.uniform(0.15, 0.6) * RATE)
    tail = rng.standard_normal(length) * np.geomspace(1, 1e-3, length)
    response = tail / np.linalg.norm(tail) * rng.uniform(0.15, 0.7)
    response[0] = 1
    size = _fast_size(len(samples) + length)
    wet = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size))
    return wet[: len(samples) + length // 2]


def noise(samples: Floats, rng: np.random.Generator) -> Floats:
    before, after = rng.integers(RATE // 20, RATE // 4, 2)
    snr_db, tilt = rng.uniform(8, 35), rng.uniform(0, 2)
    return add_noise(samples, rng, snr_db=snr_db, tilt=tilt, pauses=(before, after))


def telephone(samples: Floats, rng: np.random.Generator) -> Floats:
    low, high = rng.uniform(100, 300), rng.uniform(3400, 3900)
    return _filter(
        samples, lambda hz: np.interp(hz, [low / 2, low, high, high + 200], [0, 1, 1, 0])
    )


def crop(samples: Floats, rng: np.random.Generator) -> Floats:
    """A recorder or an editor that cuts close, even into the word's first and last sounds."""
    start, end = find_speech(samples)
    head, tail = ((end - start) * rng.uniform(-0.05, [0.2, 0.25])).astype(int)
    return samples[max(start + head, 0) : end - tail] if end else samples


def _filter(samples: Floats, gain: Callable[[Floats], Floats]) -> Floats:
    size = _fast_size(len(samples) + 256)
    spectrum = np.fft.rfft(samples, size) * gain(np.fft.rfftfreq(size, 1 / RATE))
    return np.fft.irfft(spectrum)[: len(samples)]


def _fast_size(length: int) -> int:
    return 1 << length.bit_length()


EFFECTS: dict[str, Effect] = {
    effect.__name__: effect for effect in (tempo, pitch, room, timbre, noise, telephone, crop)
}
