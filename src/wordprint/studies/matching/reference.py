"""Make the projection that `compare`, `search` and `practice` use, and `compare`'s threshold.

The projection is learned from typed words alone, and the threshold comes from the digits.
"""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from wordprint.audio import augment, synthesis
from wordprint.audio.decode import RATE
from wordprint.base.arrays import Floats
from wordprint.base.files import write_json
from wordprint.base.parallel import parallel_map, progress
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.generated import background_words, synthesise_words
from wordprint.features.projections import REFERENCE, Projection, pool_frames, projection_file
from wordprint.features.whisper import FRAME
from wordprint.matching.frames import LAYERS, MARGIN, Thresholds, encode_window, encode_word
from wordprint.studies.matching.methods import METHODS
from wordprint.studies.matching.same_different import score_pairs
from wordprint.training.statistics import ClassStats, wccn

_WIDTH = 192
_SHRINKAGE = 0.05
_MOMENTS = 16  # of each word
_SENTENCES, _SENTENCE_WORDS = 600, 8

Example = tuple[str, Floats]


@dataclass(frozen=True)
class Scatter:
    """How frames vary, where each moment of each word is a class."""

    origin: Floats
    scale: Floats
    centres: Floats  # (classes, features)
    within: Floats  # covariance

    def discriminants(self, width: int, shrinkage: float) -> Projection:
        """Linear discriminant analysis."""
        white = wccn(self.within, self.scale, shrinkage)
        centres = (self.centres - self.origin) @ white
        return Projection(
            self.origin, white @ np.linalg.eigh(centres.T @ centres)[1][:, ::-1][:, :width]
        )


def make_projection(avoid: Iterable[str]) -> None:
    projection = measure_typed_words(LAYERS, avoid).discriminants(_WIDTH, _SHRINKAGE)
    projection_file("words").write_bytes(projection.to_bytes())


def measure_typed_words(layers: Sequence[int], avoid: Iterable[str]) -> Scatter:
    """Every word is heard alone and run together with others, as a query and a lecture are."""
    with tempfile.TemporaryDirectory() as folder:
        words = background_words(avoid, 1000)
        corpus = synthesise_words(
            words, Path(folder), voices=synthesis.VOICES, takes=1, copies=5, seed=0
        )
        alone = parallel_map(_alone, range(len(corpus)), corpus, layers, local=True)
        examples = list(progress(alone, "words"))
        together = parallel_map(_together, range(_SENTENCES), corpus, layers, local=True)
        examples += [example for sentence in progress(together, "runs") for example in sentence]
    labels = np.unique([word for word, _ in examples], return_inverse=True)[1]
    frames = np.stack([frames for _, frames in examples])
    moments = [ClassStats.measure(frames[:, step], labels) for step in range(_MOMENTS)]
    return Scatter(
        frames.mean(axis=(0, 1)),
        frames.std(axis=(0, 1)),
        np.concatenate([moment.centres for moment in moments]),
        np.mean([moment.within for moment in moments], axis=0),
    )


def make_thresholds(digits: Corpus) -> Thresholds:
    """`same` is the score of even odds among the digits, where one pair in ten is the same."""
    pairs = score_pairs(digits, METHODS["encoder"])
    odds = LogisticRegression(C=100).fit(pairs.scores[:, None], pairs.same)
    sharpness = odds.coef_.item()
    found = Thresholds(round(-odds.intercept_.item() / sharpness, 3), round(sharpness, 1))
    write_json(REFERENCE / "thresholds.json", found)
    return found


def _alone(row: int, corpus: Corpus, layers: Sequence[int]) -> Example:
    return corpus.items[row].word, pool_frames(encode_word(corpus[row], MARGIN, layers), _MOMENTS)


def _together(seed: int, corpus: Corpus, layers: Sequence[int]) -> list[Example]:
    """Some words of one voice, hurried and joined, as they would be in a sentence."""
    rng, voice = np.random.default_rng(seed), synthesis.VOICES[seed % len(synthesis.VOICES)]
    clean = [row for row, i in enumerate(corpus.items) if i.speaker == voice and not i.effects]
    rows, parts = rng.choice(clean, _SENTENCE_WORDS), []
    for clip in map(corpus.__getitem__, rows):
        word = clip.samples[clip.start : clip.end]
        cut = word[: int(len(word) * rng.uniform(0.85, 1))]
        parts.append(augment.stretch(cut, rng.uniform(0.55, 0.8)) * rng.uniform(0.5, 1))
    samples = augment.timbre(augment.pitch(np.concatenate(parts), rng), rng).astype(np.float32)
    noisy = augment.add_noise(samples, rng, snr_db=rng.uniform(20, 45), tilt=1, pauses=(0, 0))
    frames, margin = encode_window(noisy[: 5 * RATE], layers), round(MARGIN * RATE / FRAME)
    edges = np.cumsum([0, *map(len, parts)]) // FRAME
    return [
        (
            corpus.items[row].word,
            pool_frames(frames[max(first - margin, 0) : last + margin + 1], _MOMENTS),
        )
        for row, first, last in zip(rows, edges, edges[1:], strict=False)
        if last < len(frames)
    ]
