"""Enrolment: from a word's clips to its templates, by way of augmented copies heard as a stream."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordprint.audio.augment import augment, surround
from wordprint.audio.clip import Clip
from wordprint.base.arrays import Bools, Floats, l2_normalise
from wordprint.features.projections import noise_centroids
from wordprint.features.whisper import FRAME
from wordprint.inference.detector import SETTLE, window_hops
from wordprint.matching.compare import dtw_barycentre
from wordprint.matching.streaming import HOP_FRAMES, HOP_SAMPLES, LOOKAHEAD, Encoders, Hop, Hops
from wordprint.matching.templates import Template, rival
from wordprint.training.impostors import halves, other_middle

PAUSE = 8  # frames of the silence on each side that belong to a word said alone

_CHANCES = {"tempo": 0.5, "pitch": 0.6, "room": 0.3, "timbre": 0.5, "telephone": 0.15}
_SNR_DB = 3, 38
_TAKES_A_FRAGMENT = 10
_MIN_HALVED = 25  # frames; half of a shorter word is still that word, cut close


@dataclass(frozen=True)
class Take:
    """An augmented copy as each stage hears it: the word, and `PAUSE` on each side."""

    clip: int  # which of the word's clips it was made from
    alone: bool  # whether it lies between pauses, or else amid talk
    coarse: Floats
    fine: Floats


@dataclass(frozen=True)
class Recorded:
    """All that is encoded for a word. The fragments are fine frames of what must not pass."""

    takes: list[Take]
    halves: list[list[Floats]]  # its first halves, its second halves, and the two swapped
    other_middles: list[Floats]


@dataclass(frozen=True)
class Enrolled:
    """A template for each stage, and each take against the template of the other clips' takes."""

    coarse: Floats
    fine: Template
    alone: Bools  # of each take that was scored so
    held_coarse: Floats  # its score
    held_fine: list[tuple[Floats, Floats]]  # that template's rows, and the take aligned with them
    impostors: list[Floats]  # aligned likewise

    def held_scores(self, template: Template) -> Floats:
        """The fine stage's, with the rivals and the slack that `template` has."""
        return np.array([replace(template, rows=rows).score(take) for rows, take in self.held_fine])


def record(clips: Sequence[Clip], count: int, encoders: Encoders, seed: int) -> Recorded:
    """`count` takes, from each clip in turn and one in three amid talk; and some fragments."""
    rng, takes = np.random.default_rng(seed), []
    for number in range(count):
        place = number % len(clips)
        alone = (place + number // len(clips)) % 3 < 2
        copy, snr_db = _altered(clips[place], rng), rng.uniform(*_SNR_DB)
        hops, start, end = _hear(copy, () if alone else clips, encoders, rng, snr_db)
        first, skip = divmod(start + LOOKAHEAD, HOP_FRAMES)
        coarse = np.concatenate([hop.coarse for hop in hops[first:]])[skip // 2 :]
        fine = hops[-1].fine(window_hops(end - start))[start - hops[-1].end : end - hops[-1].end]
        takes.append(Take(place, alone, coarse[: (end - start + 1) // 2], fine))
    rows = int(np.median([len(take.fine) for take in takes]))
    if np.median([clip.end - clip.start for clip in clips]) < _MIN_HALVED * FRAME:
        return Recorded(takes, [], [])

    def heard(fragment: Clip) -> Floats:
        return replay(fragment, encoders, rng, rng.uniform(*_SNR_DB)).fine(window_hops(rows))

    copies = [_altered(clips[n % len(clips)], rng) for n in range(-(-count // _TAKES_A_FRAGMENT))]
    kinds = zip(*map(halves, copies), strict=True)
    return Recorded(
        takes,
        [list(map(heard, kind)) for kind in kinds],
        [heard(other_middle(copy, rng)) for copy in copies],
    )


def enrol(recorded: Recorded, *, paused: bool) -> Enrolled:
    """The templates of a word between pauses or, without them, of the word wherever it is said."""
    takes, trim = [t for t in recorded.takes if t.alone or not paused], 0 if paused else PAUSE
    coarse = _average([take.coarse for take in takes], trim // 2, 0)
    fine = _average([take.fine for take in takes], trim, PAUSE - trim)
    fine = replace(fine, noises=noise_centroids("fine"))
    clips = np.array([take.clip for take in takes])

    def leave_clip_out(template: Template, frames: list[Floats]) -> list[tuple[Floats, Floats]]:
        aligned = np.array(_aligned(template, frames))
        others = (l2_normalise(aligned[clips != clip].sum(axis=0)) for clip in clips)
        return list(zip(others, aligned, strict=True))

    held = leave_clip_out(coarse, [take.coarse for take in takes])
    return Enrolled(
        coarse.rows,
        fine.with_rivals(rival(fine.rows, _aligned(fine, kind)) for kind in recorded.halves),
        np.array([take.alone for take in takes]),
        np.array([np.vecdot(rows, take).mean() for rows, take in held]),
        leave_clip_out(fine, [take.fine for take in takes]),
        _aligned(fine, recorded.other_middles),
    )


def replay(clip: Clip, encoders: Encoders, rng: np.random.Generator, snr_db: float) -> Hop:
    """The hop that completes a clip, played between pauses, anywhere on the grid of hops."""
    return _hear(clip, (), encoders, rng, snr_db)[0][-1]


def _altered(clip: Clip, rng: np.random.Generator) -> Clip:
    copy = augment(clip, [name for name, chance in _CHANCES.items() if rng.random() < chance], rng)
    return copy if copy.status == "ok" else clip


def _hear(
    clip: Clip, talk: Sequence[Clip], encoders: Encoders, rng: np.random.Generator, snr_db: float
) -> tuple[list[Hop], int, int]:
    """A stream that ends just after the word, and the frames from its one pause to the other."""
    clip = surround(clip, rng, snr_db=snr_db, talk=talk)
    shift = int(rng.integers(HOP_SAMPLES))  # moves the word on the grid of hops
    start, end = (clip.start - shift) // FRAME - PAUSE, -((shift - clip.end) // FRAME) + PAUSE
    heard = -(-(end + SETTLE) // HOP_FRAMES) * HOP_SAMPLES
    return Hops(encoders).push(clip.samples[shift : shift + heard]), start, end


def _average(takes: Sequence[Floats], trim: int, pause: int) -> Template:
    return Template.of(dtw_barycentre([take[trim : len(take) - trim] for take in takes]), pause)


def _aligned(template: Template, sounds: Sequence[Floats]) -> list[Floats]:
    """Zeros stand for a sound that is too short for any path."""
    found = map(template.align, sounds)
    return [each.frames if each else np.zeros_like(template.rows) for each in found]
