"""Build streams from clips, read speech and noise, all at one level."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordprint.audio.augment import coloured_noise
from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE, stream
from wordprint.audio.folders import find_audio
from wordprint.base.arrays import Floats
from wordprint.base.tables import read_table
from wordprint.features.whisper import FRAME

LEVEL = 0.05  # the RMS of speech
STEADY = "rain", "sea waves", "clock tick", "helicopter", "fire crackling"


@dataclass(frozen=True)
class Utterance:
    samples: Floats
    text: str


def at_level(samples: Floats) -> Floats:
    """Scaled so that the 20 ms frames within 20 dB of the loudest have an RMS of `LEVEL`."""
    power = np.square(np.pad(samples, (0, -len(samples) % FRAME))).reshape(-1, FRAME).mean(axis=1)
    loud = np.sqrt(power[power >= power.max() / 100].mean())
    return (samples * LEVEL / (loud or 1)).astype(np.float32)


def read_all(path: Path) -> Floats:
    return np.concatenate(list(stream(path)))


def read_utterances(folder: Path) -> Iterator[Utterance]:
    """Those that the CSV beside a folder times, with the columns recording, start, end and text."""
    lines = read_table(folder.with_suffix(".csv"), ["recording", "start", "end", "text"])
    for name, own in itertools.groupby(lines, lambda line: line["recording"]):
        samples = read_all(folder / name)
        for line in own:
            first, last = (round(float(line[edge]) * RATE) for edge in ("start", "end"))
            yield Utterance(at_level(samples[first:last]), line["text"])


def read_noise(folder: Path, kinds: Sequence[str] = STEADY) -> Floats:
    """The recordings of some kinds, end to end in a mixed order, each with an RMS of `LEVEL`."""
    parts = [read_all(path) for kind in kinds for path in find_audio(folder / kind)]
    order = np.random.default_rng(0).permutation(len(parts))
    return np.concatenate([parts[place] * LEVEL / parts[place].std() for place in order])


def under_noise(samples: Floats, noise: Floats, snr_db: float, rng: np.random.Generator) -> Floats:
    cut = noise.take(rng.integers(len(noise)) + np.arange(len(samples)), mode="wrap")
    return samples + cut * np.float32(10 ** (-snr_db / 20))


def half_noisy(utterances: Iterable[Utterance], noise: Floats) -> Iterator[Utterance]:
    """Every second utterance under noise 10 dB down."""
    rng = np.random.default_rng(0)
    for number, each in enumerate(utterances):
        yield (
            Utterance(under_noise(each.samples, noise, 10, rng), each.text) if number % 2 else each
        )


@dataclass(frozen=True)
class Stream:
    """Samples, and where in them each word is spoken."""

    samples: Floats
    spans: Floats  # (words, 2), in seconds

    @classmethod
    def join(cls, clips: Sequence[Clip], gaps: Sequence[Floats]) -> Stream:
        """Each clip at the standard level, with one of the `gaps` before it and one after."""
        parts, spans, at = [gaps[0]], [], len(gaps[0])
        for clip, gap in zip(clips, gaps[1:], strict=True):
            parts += [at_level(clip.samples), gap]
            spans.append((at + clip.start, at + clip.end))
            at += len(clip.samples) + len(gap)
        return cls(np.concatenate(parts), np.reshape(spans, (-1, 2)) / RATE)


def paused(clips: Sequence[Clip], rng: np.random.Generator, noise: Floats | None = None) -> Stream:
    """The clips about a second apart, under noise 20 dB down: pink, if none is given."""
    gaps = [
        np.zeros(gap, np.float32)
        for gap in rng.integers(RATE * 4 // 5, RATE * 6 // 5, len(clips) + 1)
    ]
    stream = Stream.join(clips, gaps)
    noise = LEVEL * coloured_noise(10 * RATE, rng, tilt=1) if noise is None else noise
    return Stream(under_noise(stream.samples, noise, 20, rng), stream.spans)
