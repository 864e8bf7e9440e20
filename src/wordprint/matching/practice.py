"""Set an attempt at a word against reference pronunciations."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE
from wordprint.audio.spectra import HOP
from wordprint.base.arrays import Floats, Ints, l2_normalise, runs
from wordprint.features.projections import pool_frames
from wordprint.features.whisper import log_mel
from wordprint.matching.compare import dtw_barycentre, similarities, steps_for
from wordprint.matching.dtw import best_path
from wordprint.matching.frames import MARGIN, thresholds, word_frames

_DIP = 0.75  # a moment also differs where its likeness is under this share of the word's best
_STEPS = 16  # of a word: finer than its score needs, to show where it differs
_MIN_STEPS = 2


@dataclass(frozen=True)
class Difference:
    start: float  # seconds into the attempt
    end: float
    part: str  # "start", "middle" or "end" of the word, or "whole"
    likeness: float  # the mean cosine there


@dataclass(frozen=True)
class Chart:
    """An alignment to draw, from `start` to `end` seconds of the attempt."""

    start: float
    end: float
    reference: list[list[int]]  # a mel spectrogram, (frames, bands) from 0 to 255, warped to fit
    attempt: list[list[int]]
    likeness: list[float]  # in equal steps
    level: float  # under which a step differs


@dataclass(frozen=True)
class Alignment:
    """An attempt warped onto the references."""

    attempt: Clip
    reference: Clip  # the first, which stands for them in the picture
    score: float
    path: Ints  # (attempt's step, reference's step)
    likeness: Floats  # at each of the attempt's steps

    @property
    def differences(self) -> list[Difference]:
        steps = len(self.likeness)
        times, found = _step_times(self.attempt, steps), []
        for first, last in runs(self.likeness < self.level):
            if last - first >= _MIN_STEPS:
                third = ("start", "middle", "end")[min(3 * (first + last) // (2 * steps), 2)]
                part = "whole" if last - first > 0.8 * steps else third
                mean = round(float(self.likeness[first:last].mean()), 3)
                found.append(Difference(round(times[first], 2), round(times[last], 2), part, mean))
        return found

    @property
    def level(self) -> float:
        """The likeness under which a moment is marked."""
        return max(
            thresholds().same * 0.8, min(_DIP * float(self.likeness.max()), thresholds().same * 1.2)
        )


def practice_score(attempt: Floats, reference: Floats) -> float:
    """From 0 to 1, and 0.5 where `compare` would start to say "the same"."""
    similarity, limits = similarities([attempt, reference], np.array([[0, 1]]))[0], thresholds()
    # Half the sharpness of the odds, so that good attempts are still told from better ones.
    return round(float(1 / (1 + np.exp(-limits.sharpness / 2 * (similarity - limits.same)))), 4)


def align(attempt: Clip, references: Sequence[Clip]) -> Alignment:
    words = [word_frames(attempt), dtw_barycentre([word_frames(clip) for clip in references])]
    steps = int(steps_for(max(map(len, words)), _STEPS))
    mine, theirs = (l2_normalise(pool_frames(frames, steps)) for frames in words)
    path = best_path(cosines := mine @ theirs.T)
    likeness = np.bincount(path[:, 0], cosines[*path.T]) / np.bincount(path[:, 0])
    return Alignment(attempt, references[0], practice_score(*words), path, likeness)


def chart(alignment: Alignment) -> Chart:
    steps = len(alignment.likeness)
    mine, theirs = _step_times(alignment.attempt, steps), _step_times(alignment.reference, steps)
    middles = (mine[1:] + mine[:-1]) / 2
    rows, columns = alignment.path.T
    matched = np.bincount(rows, ((theirs[1:] + theirs[:-1]) / 2)[columns]) / np.bincount(rows)
    clock = np.arange(mine[0], mine[-1], HOP / RATE)
    warped = np.interp(clock, [mine[0], *middles, mine[-1]], [theirs[0], *matched, theirs[-1]])

    def spectrogram(clip: Clip, times: Floats) -> list[list[int]]:
        mel = log_mel(clip.samples)
        shown = mel[np.minimum(times * RATE / HOP, len(mel) - 1).astype(int)]
        return np.rint(255 * (shown - shown.min()) / (np.ptp(shown) or 1)).astype(int).tolist()

    return Chart(
        float(mine[0]),
        float(mine[-1]),
        spectrogram(alignment.reference, warped),
        spectrogram(alignment.attempt, clock),
        alignment.likeness.round(3).tolist(),
        alignment.level,
    )


def draw(alignment: Alignment, target: Any) -> None:
    """Both words' spectrograms on the attempt's clock, and their likeness, as a PNG."""
    from wordprint.base.drawing import BLUE, GREY, RED, figure

    shown = chart(alignment)
    middles = np.linspace(shown.start, shown.end, 2 * len(shown.likeness) + 1)[1::2]
    panels = {"reference, warped to the attempt": shown.reference, "attempt": shown.attempt}
    with figure(target, 3, 1, size=(7, 5), sharex=True) as (*spectra, curve):
        for axes, (title, mel) in zip(spectra, panels.items(), strict=True):
            extent = shown.start, shown.end, 0, 80
            axes.imshow(np.transpose(mel), "magma", origin="lower", aspect="auto", extent=extent)
            axes.set(title=title, ylabel="mel band")
        curve.plot(middles, alignment.likeness, "o-", c=BLUE)
        curve.axhline(alignment.level, c=GREY, ls=":")
        curve.set(xlabel="time in the attempt (s)", ylabel="likeness", ylim=(-0.2, 1.05))
        curve.set(title=f"closeness {alignment.score:.2f}; what differs is shaded")
        for difference in alignment.differences:
            curve.axvspan(difference.start, difference.end, color=RED, alpha=0.2, lw=0)


def _step_times(clip: Clip, steps: int) -> Floats:
    """The `steps + 1` edges of a word's steps, in seconds of its clip."""
    edges = np.linspace(clip.start / RATE - MARGIN, clip.end / RATE + MARGIN, steps + 1)
    return edges.clip(0, len(clip.samples) / RATE)
