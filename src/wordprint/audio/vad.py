"""Find the spoken part of a clip, whatever its gain, pauses, steady noise, hum and clicks."""

import numpy as np

from wordprint.audio.spectra import HOP, mel_edges, mel_power
from wordprint.base.arrays import Bools, Floats, runs

# Durations are in frames of 10 ms.
_SUSTAINED = 7  # a click is over sooner, a vowel is not
_MAX_CLOSURE = 25  # the longest gap before a faint part of the word, like the "ks" of "six"
_SMOOTHING = 3
_TRIMMED = 45  # a clip this short may be all vowel, with no floor to rise from

_MIN_RISE = 10 ** (8 / 10)  # how far some bands must rise above their floor to be more than noise
_AUDIBLE = 10 ** (-38 / 10)  # quieter than this, beside the loudest vowel, is not the word
_DISTINCT = 10 ** (-26 / 10)  # quieter than this is a breath or an echo, not another utterance
_STRONG = 10 ** (-16 / 10)  # louder than this, and sustained, is the word wherever it lies
_DIGITAL_SILENCE = 1e-10  # beside the loudest frame

_BANDS, _LOW_HZ, _HIGH_HZ = 16, 120, 7600
_WIDTHS = np.gradient(mel_edges(_BANDS, _LOW_HZ, _HIGH_HZ))[1:-1].astype(np.float32)


def find_speech(samples: Floats) -> tuple[int, int]:
    """The first and one past the last sample of speech, or (0, 0) where there is none.

    Each band's floor is its own low percentile, so anything steady is subtracted. Speech is the
    stretch over all loud and sustained sounds, widened by the faint sounds close to them.
    """
    if len(samples) < _SUSTAINED * HOP:
        return 0, 0
    power, live = _band_power(samples)
    if np.count_nonzero(live) < _SUSTAINED:
        return 0, 0
    first, last = _above_floor(power, live) or _without_floor(power.sum(axis=1), live)
    return first * HOP, min(last * HOP, len(samples))


def find_sounds(samples: Floats) -> list[tuple[int, int]]:
    """The first and one past the last sample of each sustained sound, however many there are."""
    power, live = _band_power(samples)
    if np.count_nonzero(live) < _SUSTAINED:
        return []
    rise, excess = _over_floor(power, live)
    held = _sustained(np.where(rise > _MIN_RISE / 2, excess, 0))
    return [
        (int(start) * HOP, (int(end) + _SUSTAINED - 1) * HOP)
        for start, end in runs(held > _DISTINCT * held.max())
    ]


def _band_power(samples: Floats) -> tuple[Floats, Bools]:
    """Power, (frames, bands), and which frames are not digital silence."""
    power = _WIDTHS * mel_power(samples, window=512, bands=_BANDS, low_hz=_LOW_HZ, high_hz=_HIGH_HZ)
    total = power.sum(axis=1)
    return power, total > _DIGITAL_SILENCE * total.max()


def _over_floor(power: Floats, live: Bools) -> tuple[Floats, Floats]:
    """For each frame, how many times its floor the third highest band is, and the power above."""
    smooth = power.copy()
    smooth[1:-1] = (power[:-2] + power[1:-1] + power[2:]) / _SMOOTHING
    ordered = np.sort(smooth[live], axis=0)
    # A band that the recording lacks holds rounding noise, which must not count as a rise.
    floor = ordered[len(ordered) // 10] + 1e-6 * ordered[len(ordered) // 2].max()
    rise = np.sort(smooth / floor, axis=1)[:, -3]
    return rise, np.maximum(power - 2 * floor, 0).sum(axis=1)


def _above_floor(power: Floats, live: Bools) -> tuple[int, int] | None:
    rise, excess = _over_floor(power, live)
    held = _sustained(np.where(rise > _MIN_RISE / 2, excess, 0))
    if not held.any() or _sustained(rise, _SUSTAINED - 2).max() < _MIN_RISE:
        return None
    strong = np.flatnonzero(held > _STRONG * held.max())
    first, last = int(strong[0]), int(strong[-1]) + _SUSTAINED
    audible = (rise > _MIN_RISE / 2) & (excess > _AUDIBLE * held.max())
    before = _reach(audible[:first][::-1], excess[:first][::-1] / held.max())
    return first - before, last + _reach(audible[last:], excess[last:] / held.max())


def _sustained(level: Floats, frames: int = _SUSTAINED) -> Floats:
    """The lowest level of the `frames` that start at each frame."""
    lowest = level[: len(level) - frames + 1].copy()
    for shift in range(1, frames):
        np.minimum(lowest, level[shift : shift + len(lowest)], out=lowest)
    return lowest


def _reach(audible: Bools, level: Floats) -> int:
    """How many frames the word goes on, over short gaps, but not to a loud click beyond one."""
    reach = 0
    for start, end in runs(audible):
        peak = level[start:end].max()
        click = peak > _STRONG and np.count_nonzero(level[start:end] > peak / 10) <= _SMOOTHING + 1
        if start - reach > _MAX_CLOSURE or (start and click):
            break
        if end - start >= _SMOOTHING or not start:
            reach = end
    return reach


def _without_floor(total: Floats, live: Bools) -> tuple[int, int]:
    """A sound is no background if it starts and stops within the clip, or fades in a short one."""
    frames = np.flatnonzero(_sustained(live.astype(np.float32)))
    if not len(frames):
        return 0, 0
    first, last = int(frames[0]), int(frames[-1]) + _SUSTAINED
    inner = total[first + 2 : last - 2]
    fades = len(total) <= _TRIMMED and _sustained(inner, _SMOOTHING).max() > 2.5 * inner.min()
    return (first, last) if fades or (first > 0 and last < len(live)) else (0, 0)
