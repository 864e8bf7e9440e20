"""Hard negative mining: what a detector nearly took for a word becomes that word's rivals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE, timed_stream
from wordprint.base.arrays import Floats, Ints
from wordprint.base.errors import AudioError
from wordprint.base.parallel import parallel_map, progress
from wordprint.datasets.listing import Entry, Finding
from wordprint.datasets.negatives import Counted, cut_spans, unreadable
from wordprint.features.whisper import FRAME
from wordprint.inference.detector import NEAR, Detector, Keyword, Spotter
from wordprint.matching.streaming import hops_of
from wordprint.matching.templates import Template, group_alike

_FOLDS = 3
_MARGIN = 5  # frames around a negative's clip


@dataclass(frozen=True)
class HardNegative:
    path: str
    start: float
    clip: Clip
    aligned: dict[int, Floats]  # by the place of each keyword that it came near

    def passes(self, keywords: Sequence[Keyword]) -> bool:
        near = ((keywords[place], frames) for place, frames in self.aligned.items())
        return any(keyword.fine.score(frames) > keyword.threshold for keyword, frames in near)


@dataclass(frozen=True)
class Mined:
    found: list[HardNegative]  # in the order of the recordings
    hours: float
    findings: list[Finding]


def mine(detector: Detector, negatives: Sequence[Entry]) -> Mined:
    """Listen to the negatives, and keep every detection and near miss."""
    entries = cut_spans(negatives)
    work = parallel_map(_mine, entries, detector, local=True)
    parts = list(progress(work, "listening to negatives", len(entries)))
    return Mined(
        [each for part in parts for each in part.found],
        sum(part.hours for part in parts),
        [finding for part in parts for finding in part.findings],
    )


def harden(
    keyword: Keyword, aligned: Sequence[Floats], allowed: int, ceiling: Callable[[Template], float]
) -> Keyword:
    """With rivals from these negatives, and a threshold that only `allowed` held-out ones pass.

    The threshold never falls, nor rises above the `ceiling` of the template with its rivals, where
    the word itself would fail. A lone negative is its own rival, and says nothing of a rate.
    """
    held, hardened = [], _with_rivals(keyword, aligned)
    for train, test in folds(len(aligned)):
        template = _with_rivals(keyword, [aligned[row] for row in train]).fine
        held += [template.score(aligned[row]) for row in test]
    if len(held) <= max(allowed, 1):
        return hardened
    wanted = min(sorted(held, reverse=True)[allowed] + 1e-4, ceiling(hardened.fine))
    return replace(hardened, threshold=round(max(keyword.threshold, wanted), 4))


def folds(count: int) -> Iterator[tuple[Ints, Ints]]:
    """Consecutive parts, so that neighbours in a recording mostly stay together."""
    rows = np.arange(count)
    return ((np.setdiff1d(rows, test), test) for test in np.array_split(rows, _FOLDS) if len(test))


def _with_rivals(keyword: Keyword, aligned: Sequence[Floats]) -> Keyword:
    return replace(keyword, fine=keyword.fine.with_rivals(group_alike(keyword.fine.rows, aligned)))


def _mine(entry: Entry, detector: Detector) -> Mined:
    spotter, blocks, found = Spotter(detector), Counted(timed_stream(entry.audio)), []
    try:
        for hop in hops_of((block.samples for block in blocks), detector.encoders):
            if spot := spotter.hear(hop):
                matches = (k.fine.align(hop.fine(detector.window)) for k in detector.keywords)
                aligned = {
                    place: match.frames
                    for place, (k, match) in enumerate(zip(detector.keywords, matches, strict=True))
                    if match and k.fine.score(match.frames) > k.threshold - NEAR
                }
                clip = Clip.from_samples(hop.samples(spot.start - _MARGIN, spot.end + _MARGIN))
                found.append(HardNegative(entry.path, spot.start * FRAME / RATE, clip, aligned))
    except AudioError as error:
        return Mined([], 0, [unreadable(entry, error)])
    return Mined(found, blocks.hours, [])
