"""Match a detector's spots to the words of a stream, one to one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from wordprint.audio.decode import RATE
from wordprint.base.arrays import Floats, Ints
from wordprint.base.parallel import batches, parallel_map
from wordprint.datasets.corpus import Corpus
from wordprint.features.whisper import FRAME
from wordprint.inference.detector import Detector, Spotter
from wordprint.matching.streaming import hops_of
from wordprint.studies.listening.streams import paused

TOLERANCE = 0.25  # seconds outside a word's spoken part that a detection's middle may lie

_BATCH = 25  # clips in a stream


@dataclass(frozen=True)
class Heard:
    """A detection or, with a margin of 0 or less, a near miss."""

    word: int
    middle: float  # seconds
    heard_at: float
    margin: float  # of its score over its threshold


def hear(blocks: Iterable[Floats], detectors: Sequence[Detector]) -> list[list[Heard]]:
    """What each detector hears. They share one encoding of the stream."""
    spotters = [Spotter(detector) for detector in detectors]
    heard: list[list[Heard]] = [[] for _ in detectors]
    for hop in hops_of(blocks, detectors[0].encoders):
        for spotter, own in zip(spotters, heard, strict=True):
            if spot := spotter.hear(hop):
                middle, now = (spot.start + spot.end) / 2 * FRAME / RATE, hop.end * FRAME / RATE
                own.append(Heard(spot.keyword.word, middle, now, spot.margin))
    return heard


def match(words: Ints, spans: Floats, heard: Sequence[Heard]) -> tuple[Floats, Floats]:
    """Each spoken word's margin and delay; or -inf and NaN, where nothing named it rightly."""
    margins, delays = np.full(len(words), -np.inf), np.full(len(words), np.nan)
    for each in heard:
        inside = (spans[:, 0] - TOLERANCE <= each.middle) & (each.middle <= spans[:, 1] + TOLERANCE)
        for place in np.flatnonzero(inside & np.equal(words, each.word))[:1]:
            if margins[place] <= 0 and each.margin > margins[place]:
                margins[place], delays[place] = each.margin, each.heard_at - spans[place, 1]
    return margins, delays


def between_pauses(
    detector: Detector, corpus: Corpus, rows: Ints, words: Ints
) -> tuple[Floats, Floats]:
    """What `match` gives for some clips of the detector's `words`, said one after the other."""

    def score(places: Sequence[int]) -> tuple[Floats, Floats]:
        stream = paused([corpus[rows[place]] for place in places], np.random.default_rng(places[0]))
        return match(words[places], stream.spans, hear([stream.samples], [detector])[0])

    margins, delays = zip(
        *parallel_map(score, batches(range(len(rows)), _BATCH), local=True), strict=True
    )
    return np.concatenate(margins), np.concatenate(delays)
