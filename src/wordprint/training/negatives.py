"""Hard negative mining: what a detector nearly took for a word becomes that word's rivals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE, timed_stream
from wordprint.base.arrays import Floats, Ints, l2_normalise
from wordprint.base.errors import AudioError
from wordprint.base.parallel import parallel_map, progress
from wordprint.datasets.listing import Entry, Finding
from wordprint.datasets.negatives import Counted, as_clips, cut_spans, unreadable
from wordprint.features.whisper import FRAME
from wordprint.inference.detector import NEAR, Detector, Keyword, Spotter
from wordprint.matching.streaming import Hop, hops_of
from wordprint.matching.templates import Template, group_alike, rival
from wordprint.training.enrolment import replay

_FOLDS = 3
_MARGIN = 5  # frames around a negative's clip
_REPLAYS = 30, 45, 20, 35  # the SNR of each, in dB; a negative brings its own noise too
_REACH = 3 * NEAR  # by how much a sound's score may rise in another noise or position
_STEEPNESS = 3  # of a rival's lead, so that it also refuses a sound that scores very high
_LEEWAY = 0.07  # the share of the word's own score that comes off that lead


@dataclass(frozen=True)
class HardNegative:
    """Its frames are aligned with each keyword that it came near, and held by that one's place."""

    path: str
    start: float
    clip: Clip
    aligned: dict[int, Floats]  # as the stream had them; none, if listening passed it by
    typical: dict[int, Floats]  # their mean over the stream and the replays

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
    keyword: Keyword,
    place: int,
    found: Sequence[HardNegative],
    allowed: int,
    ceiling: Callable[[Template], float],
) -> Keyword:
    """With rivals from these negatives, and a threshold that only `allowed` held-out ones pass.

    The threshold never falls, nor rises above the `ceiling` of the template with its rivals, where
    the word itself would fail. A lone negative is its own rival, and says nothing of a rate.
    """
    near = [each for each in found if place in each.typical]
    held, hardened = [], _with_rivals(keyword, [each.typical[place] for each in near])
    for train, test in folds(len(near)):
        template = _with_rivals(keyword, [near[row].typical[place] for row in train]).fine
        heard = (near[row].aligned for row in test)
        held += [template.score(aligned[place]) for aligned in heard if place in aligned]
    if len(held) <= max(allowed, 1):
        return hardened
    wanted = min(sorted(held, reverse=True)[allowed] + 1e-4, ceiling(hardened.fine))
    return replace(hardened, threshold=round(max(keyword.threshold, wanted), 4))


def folds(count: int) -> Iterator[tuple[Ints, Ints]]:
    """Consecutive parts, so that neighbours in a recording mostly stay together."""
    rows = np.arange(count)
    return ((np.setdiff1d(rows, test), test) for test in np.array_split(rows, _FOLDS) if len(test))


def _with_rivals(keyword: Keyword, typical: Sequence[Floats]) -> Keyword:
    fine, rows = keyword.fine, keyword.fine.rows
    departures = (rival(rows, group) - rows for group in group_alike(rows, typical))
    return replace(
        keyword, fine=fine.with_rivals((1 - _LEEWAY) * rows + _STEEPNESS * d for d in departures)
    )


def _mine(entry: Entry, detector: Detector) -> Mined:
    spotter, blocks, found = Spotter(detector), Counted(timed_stream(entry.audio)), []
    try:
        for hop in hops_of((block.samples for block in blocks), detector.encoders):
            if spot := spotter.hear(hop):
                clip = Clip.from_samples(hop.samples(spot.start - _MARGIN, spot.end + _MARGIN))
                aligned = _near(hop, detector, NEAR)
                typical = _typical(Clip(clip.samples, 0, len(clip.samples)), detector, aligned)
                start = spot.start * FRAME / RATE
                found.append(HardNegative(entry.path, start, clip, aligned, typical))
    except AudioError as error:
        return Mined([], 0, [unreadable(entry, error)])
    # A clip that fired in a room may stay quiet when it is heard alone, and must still be learnt.
    for _, clip in () if found else as_clips([entry]):
        if clip.status == "ok" and (typical := _typical(clip, detector, {})):
            found.append(HardNegative(entry.path, clip.start / RATE, clip, {}, typical))
    return Mined(found, blocks.hours, [])


def _typical(clip: Clip, detector: Detector, aligned: dict[int, Floats]) -> dict[int, Floats]:
    """One hearing of a sound says little of the next, so it is replayed unless it is far off."""
    rng, sums = np.random.default_rng(0), dict(aligned)
    for snr_db in _REPLAYS:
        hop = replay(clip, detector.encoders, rng, snr_db)
        for place, frames in _near(hop, detector, _REACH).items():
            sums[place] = sums.get(place, 0) + frames
        if not sums:
            break
    return {place: l2_normalise(frames) for place, frames in sums.items()}


def _near(hop: Hop, detector: Detector, reach: float) -> dict[int, Floats]:
    """The hop's frames, aligned with each keyword whose threshold they come within `reach` of."""
    matches = (k.fine.align(hop.fine(detector.window)) for k in detector.keywords)
    return {
        place: match.frames
        for place, (k, match) in enumerate(zip(detector.keywords, matches, strict=True))
        if match and k.fine.score(match.frames) > k.threshold - reach
    }
