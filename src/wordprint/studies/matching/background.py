"""Measure real speech for the package to ship: how frames vary, and how high templates score.

What is kept are aggregates over an hour of speech: a mean, principal axes, centroids, counts of
transitions and a few coefficients. No recording can be had back from them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import safetensors.numpy
from sklearn.cluster import MiniBatchKMeans

from wordprint.audio.decode import RATE
from wordprint.base.arrays import Floats, Ints, l2_normalise
from wordprint.features.projections import REFERENCE, Frames, Projection
from wordprint.features.whisper import FRAME, log_scale, pretrained
from wordprint.inference.detector import SETTLE
from wordprint.matching.background import Background, SpeechChain
from wordprint.matching.index import SCALE
from wordprint.matching.search import find
from wordprint.matching.streaming import HOP_FRAMES, HOP_SAMPLES, LOOKAHEAD, Hops
from wordprint.matching.templates import Template
from wordprint.studies.listening.streams import Utterance

_STATES = 512
_TYPICAL = 10  # false alarms an hour: the scores above this rate are averaged for the regression
_TOP, _TOP_BY_PARTS = 250, 120  # matches of each template
_LOG_RATES = np.log(np.geomspace(1e-4, 1e3, 29))
_FEWEST = 15  # pooled false alarms under which the tail is extrapolated


@dataclass(frozen=True)
class Speech:
    """Unit frames of utterances end to end, as an index holds them."""

    index: Ints
    texts: list[str]
    ends: Floats  # of each utterance, as a share of the whole
    hours: float

    @classmethod
    def of(cls, frames: Floats, utterances: Sequence[Utterance]) -> Speech:
        index = np.rint(l2_normalise(frames) * SCALE).clip(-127, 127).astype(np.int8)
        ends = np.cumsum([len(utterance.samples) for utterance in utterances])
        return cls(index, [u.text for u in utterances], ends / ends[-1], ends[-1] / RATE / 3600)

    def false_scores(self, word: str, template: Template, *, by_parts: bool) -> Floats:
        """The best scores, highest first, in the utterances that do not hold the word."""
        scores = []
        for match in find(template.rows, self.index, top=_TOP_BY_PARTS if by_parts else _TOP):
            first, last = (round(time * RATE / FRAME) for time in (match.start, match.end))
            if f" {word} " in f" {self.texts[self.ends.searchsorted(first / len(self.index))]} ":
                continue
            found = by_parts and template.align(self.index[first:last] / np.float32(SCALE))
            scores.append(template.score(found.frames) if found else match.score)
        return np.sort(scores)[::-1]


def stage_frames(samples: Floats) -> dict[Frames, Floats]:
    """Each listening stage's frames before whitening, from the windows that it would hear."""
    hops = Hops(None).push(np.pad(samples, (0, HOP_SAMPLES)))  # type: ignore[arg-type]

    def frames(encode: Callable[[Floats], Floats], window: int, step: int, ahead: int) -> Floats:
        own = slice(-step * HOP_FRAMES - ahead, -ahead)
        inputs = (log_scale(np.concatenate(h.spectra[-window:])) for h in hops[step - 1 :: step])
        return np.concatenate([encode(mel)[-1, own].astype(np.float16) for mel in inputs])

    return {
        "coarse": frames(pretrained("tiny", 2).encode, 2, 1, LOOKAHEAD),
        "fine": frames(pretrained("base", 6).encode, 7, 5, SETTLE),
    }


def whitening(frames: Floats, width: int) -> Projection:
    """PCA whitening onto the `width` directions in which the frames vary most."""
    sample = frames[::3].astype(np.float32)
    variances, axes = np.linalg.eigh(np.cov(sample.T))
    axes = axes[:, -width:] / np.sqrt(variances[-width:])
    return Projection(sample.mean(axis=0), axes.astype(np.float32))


def fit_chain(speech: Speech) -> SpeechChain:
    frames = speech.index / np.float32(SCALE)
    clusters = MiniBatchKMeans(_STATES, batch_size=4096, max_iter=5, random_state=0)
    states = clusters.fit_predict(frames)
    counts = np.zeros((_STATES, _STATES))
    np.add.at(counts, (states, np.roll(states, -1)), 1)
    counts[~counts.any(axis=1), states[0]] = 1
    shares = np.ceil(255 * counts / counts.max(axis=1, keepdims=True)).astype(np.uint8)
    return SpeechChain(clusters.cluster_centers_.astype(np.float16).astype(np.float32), shares)


def fit_background(
    chain: SpeechChain, templates: Sequence[Floats], scores: Sequence[Floats], hours: float
) -> Background:
    """Regress each template's false scores on its description, and pool them all for the tail."""
    inputs = np.array([chain.describe(template) for template in templates])
    levels = [own[: round(_TYPICAL * hours)].mean() for own in scores]
    weights = np.linalg.lstsq(inputs, levels)[0]
    scaled = [own / level for own, level in zip(scores, inputs @ weights, strict=True)]
    pooled = np.sort(np.concatenate(scaled))[::-1]
    log_rates = np.log(np.arange(1, len(pooled) + 1) / (hours * len(templates)))
    ratios = np.interp(_LOG_RATES, log_rates, pooled)
    # An exponential tail: a straight line in the logarithm of the rate.
    slope = (pooled[_FEWEST] - pooled[20 * _FEWEST]) / np.log(20)
    rare = log_rates[_FEWEST] - _LOG_RATES
    ratios = np.where(rare > 0, pooled[_FEWEST] + slope * rare, ratios)
    return Background(chain, weights, _LOG_RATES, ratios)


def save_background(kind: Frames, background: Background) -> None:
    arrays = {key: getattr(background, key) for key in ("weights", "log_rates", "ratios")}
    arrays["centroids"] = background.chain.centroids.astype(np.float16)
    arrays["transitions"] = background.chain.transitions
    (REFERENCE / f"{kind}-background.safetensors").write_bytes(safetensors.numpy.save(arrays))
