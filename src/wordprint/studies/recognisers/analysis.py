"""The leaderboard, the worth of augmentation, noise, and rejection of words never taught."""

import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wordprint.audio.augment import add_noise
from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE
from wordprint.base.arrays import Bools, Ints, Matrix
from wordprint.base.parallel import parallel_map
from wordprint.datasets import splits
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.splits import Split
from wordprint.inference.estimate import Estimate
from wordprint.inference.recogniser import Recogniser
from wordprint.inference.setup import Settings, Setup
from wordprint.inference.storage import save_model
from wordprint.training.cross_validation import OuterFold, OutOfFold, cross_validate
from wordprint.training.data import Examples, TrainingData
from wordprint.training.evaluation import Evaluated, score
from wordprint.training.feature_cache import extract_clips
from wordprint.training.fit import fit_recogniser
from wordprint.training.train import Trained

NOISE_LEVELS = (30, 20, 10, 5, 0)  # dB of speech over pink noise

_NOISE_CLIPS = 200
_TIMED_CLIPS = 128
_MIN_WORDS = 6  # to hide a third and still have a vocabulary


@dataclass(frozen=True)
class Rank:
    """One search's row of the leaderboard."""

    search: str
    accuracy: Estimate
    settings: Settings
    ms_a_clip: float  # from samples to a word, in a batch, on all cores
    megabytes: float


@dataclass(frozen=True)
class Robustness:
    clean: Estimate
    noisy: list[Estimate]  # at each of the NOISE_LEVELS


def leaderboard(
    data: TrainingData, trained: Trained, outer_folds: Sequence[OuterFold]
) -> list[Rank]:
    """Each search on its own, nested like the whole. The folds are one protocol's."""
    trials, ranks = trained.trials, []
    rows = splits.at_most(data.corpus, np.arange(len(data.corpus)), _TIMED_CLIPS)
    sounds = [(data.corpus[row].samples, RATE) for row in rows]
    for name in dict.fromkeys(trial.search for trial in trials):
        own = [trial for trial in trials if trial.search == name]
        (held,) = cross_validate(data, own, outer_folds).values()
        settings = outer_folds[-1].choose(own)
        recogniser, setup = trained.recogniser, data.setup(settings)
        if setup != recogniser.setup:
            recogniser, _ = fit_recogniser(data, setup, false_accept=None, folds=2)
        list(recogniser.predict(sounds[:1]))
        started = time.perf_counter()
        list(recogniser.predict(sounds))
        elapsed = time.perf_counter() - started
        ranks.append(
            Rank(
                name,
                held.estimate(),
                settings,
                1000 * elapsed / len(sounds),
                _megabytes(recogniser),
            )
        )
    return sorted(ranks, key=lambda rank: -rank.accuracy.value)


def by_speaker(corpus: Corpus, held: OutOfFold) -> dict[str, Estimate]:
    speakers, right = corpus.speakers[held.rows], held.truth == held.predicted
    return {
        name: Estimate.share(right[speakers == name])
        for name in sorted(set(speakers.tolist()) - {""})
    }


def with_and_without_copies(
    data: TrainingData, setup: Setup, folds: Sequence[Split]
) -> dict[bool, Robustness]:
    """A setup on held-out clips, by whether it is augmented, with nothing else changed."""
    corpus, examples = data.corpus, data.examples(setup)
    held = np.concatenate([fold.test for fold in folds])
    few, rng = splits.at_most(corpus, held, _NOISE_CLIPS), np.random.default_rng(0)
    trials = [(held, examples.matrix[held])] + [
        (few, extract_clips(setup.family, [_in_noise(corpus[row], level, rng) for row in few]))
        for level in NOISE_LEVELS
    ]
    found = {}
    for augmented in False, True:
        hits = parallel_map(_try_fold, folds, replace(setup, augmented=augmented), examples, trials)
        clean, *noisy = (Estimate.share(np.concatenate(own)) for own in zip(*hits, strict=True))
        found[augmented] = Robustness(clean, noisy)
    return found


def on_strangers(
    data: TrainingData, setup: Setup, folds: Sequence[Split], false_accept: float
) -> Evaluated | None:
    """Fit and calibrate without a third of the words and speakers, then score those speakers."""
    if len(data.words) < _MIN_WORDS:
        return None
    corpus = data.corpus
    hidden = np.random.default_rng(0).permutation(data.words)[: len(data.words) // 3]
    strangers = np.concatenate([fold.test for fold in folds[: max(round(len(folds) / 3), 1)]])
    rows = np.setdiff1d(np.flatnonzero(~np.isin(corpus.words, hidden)), strangers)
    if len(set(corpus.words[rows])) * 2 > len(rows):
        return None
    matrix = data.examples(setup).matrix[strangers]
    if data.typed:
        data = replace(
            data, typed=data.typed.take(np.flatnonzero(~np.isin(data.typed.words, hidden)))
        )
    recogniser, _ = fit_recogniser(data, setup, false_accept=false_accept, rows=rows)
    return score(recogniser, corpus.take(strangers), dict.fromkeys(hidden.tolist(), ""), matrix)


def _try_fold(
    fold: Split, setup: Setup, examples: Examples, trials: Sequence[tuple[Ints, Matrix]]
) -> list[Bools]:
    """In each trial's rows and features, which of the fold's own clips are named rightly."""
    fitted, hits = examples.fit(setup, fold.train), []
    for rows, matrix in trials:
        own = np.flatnonzero(np.isin(rows, fold.test))
        named = fitted.scores(matrix[own], examples.words).argmax(axis=1)
        hits.append((named == examples.labels[rows[own]]) & examples.spoken[rows[own]])
    return hits


def _in_noise(clip: Clip, level: float, rng: np.random.Generator) -> Clip:
    word, pause = clip.around_word(0.05).samples, RATE // 4
    return Clip.from_samples(add_noise(word, rng, snr_db=level, tilt=1, pauses=(pause, pause)))


def _megabytes(recogniser: Recogniser) -> float:
    with tempfile.TemporaryDirectory() as folder:
        save_model(recogniser, Path(folder))
        return sum(file.stat().st_size for file in Path(folder).iterdir()) / 1e6
