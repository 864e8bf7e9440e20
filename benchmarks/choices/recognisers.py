"""The recognisers' fixed settings."""

from dataclasses import dataclass, replace
from functools import partial
from unittest.mock import patch

import numpy as np

from benchmarks.choices.corpora import Corpora
from benchmarks.choices.descent import descend
from wordprint.base.arrays import Ints
from wordprint.base.parallel import parallel_map
from wordprint.datasets import generated
from wordprint.datasets.corpus import Corpus
from wordprint.inference.classifiers import prototypes
from wordprint.inference.setup import Setup
from wordprint.training.data import Examples, TrainingData
from wordprint.training.fit import fit_verifier
from wordprint.training.recipe import FALSE_ACCEPT, Recipe

DRAWS = 6
ENCODER = {
    "span": [1, 2, 3],
    "pooling": ["mean", "trend"],
    "shrinkage": [0.5, 0.1, 0.25, 0.75],
    "rival_weight": [0, 0.25, 0.5, 1],
    "margin": [0, 0.1, 0.2],
}
BASE = {"layer": [6, 5, 4], **ENCODER, "seconds": [1.0, 0.8]}
EFFECTS = {
    "light": dict.fromkeys(generated.EVERYDAY, 0.25),
    "everyday": generated.EVERYDAY,
    "heavy": generated.HEAVY,
}
TELEPHONE = {"band_hz": 4000, "augmented": True}  # as the digits are recorded


@dataclass(frozen=True)
class Draw:
    """Some speakers teach some words; all the other speakers' clips are tried."""

    train: Ints
    test: Ints


def tiny(corpora: Corpora) -> None:
    """the `digits` recogniser, on the Arabic and the read words"""
    tasks = {name: task(corpora, name) for name in ("arabic", "read")}
    fixed = {"family": "encoder", "size": "tiny", "classifier": "blend", **TELEPHONE}
    # A whole second of input is too slow for the target beside PocketSphinx.
    axes = {"layer": [4, 3], **ENCODER, "svm_weight": [0.1, 0.03, 0.3], "seconds": [0.8, 0.6]}
    best = fixed | choose(tasks, fixed, axes)
    best |= choose(tasks, best, {"C": [1, 10, 100]})

    def with_rivals(how: dict) -> dict[str, float]:
        with patch.object(prototypes, "_RIVALS", how["rivals"]):
            return errors(tasks, best)

    def with_copies(names: list[str], label: object, **how) -> dict[str, float]:
        copies = {n: corpora.copies(f"{n}-{label}", corpora.recorded(n), **how) for n in names}
        return errors({name: task(corpora, name, copies[name]) for name in names}, best)

    def with_typed(how: dict) -> dict[str, float]:
        (data, draws), takes = tasks["read"], how["typed_takes"]
        make = partial(Recipe().type_words, data.words, voices=generated.QUICK_VOICES, takes=takes)
        typed, found = corpora.kept(f"read-typed-{takes}", make), []
        for draw in draws:  # a word that a draw does not teach is not typed either
            taught = typed.take(np.flatnonzero(np.isin(typed.words, data.corpus.words[draw.train])))
            found.append(errors({"read": (replace(data, typed=taught), [draw])}, best))
        return {key: np.mean([each[key] for each in found]) for key in found[0]}

    descend({"rivals": [1, 3, 10]}, with_rivals)
    descend(
        {"effects": list(EFFECTS)},
        lambda how: with_copies(list(tasks), how["effects"], chances=EFFECTS[how["effects"]]),
    )
    descend({"typed_takes": [0, 4]}, with_typed)


def base(corpora: Corpora) -> None:
    """`train` and the `commands` recogniser, on the digits and the read words"""
    tasks = {name: task(corpora, name) for name in ("digits", "read")}
    choose(tasks, {"family": "encoder", "size": "base", "augmented": True}, BASE)


def fast(corpora: Corpora) -> None:
    """`train --fast`, on the Arabic words and the commands"""
    tasks = {name: task(corpora, name) for name in ("arabic", "commands")}
    fixed = {"family": "encoder", "layer": 2, "seconds": 0, "classifier": "blend", **TELEPHONE}
    choose(tasks, fixed, ENCODER | {"span": [1, 2], "svm_weight": [0.1, 0.03, 0.3]})


def light(corpora: Corpora) -> None:
    """the light family, on the Arabic words and the commands"""
    tasks = {name: task(corpora, name) for name in ("arabic", "commands")}
    axes = {
        "coefficients": [12, 6, 8, 16],
        "steps": [10, 4, 6, 14],
        "floor_db": [80, 30, 40, 50, 60],
        "centring": [0, 0.3, 0.6, 1],
        "C": [1, 5, 25],
    }
    choose(tasks, {"family": "cepstra", "classifier": "svm", **TELEPHONE}, axes)


def task(
    corpora: Corpora, name: str, copies: Corpus | None = None
) -> tuple[TrainingData, list[Draw]]:
    corpus, draws = corpora.recorded(name), []
    speakers, words = np.unique(corpus.speakers), np.unique(corpus.words)
    for draw in range(DRAWS):
        rng = np.random.default_rng(draw)
        teachers = np.roll(speakers, draw * max(len(speakers) // DRAWS, 1))
        teaching = np.isin(corpus.speakers, teachers[: max(len(speakers) // 3, 2)])
        taught = np.isin(corpus.words, rng.permutation(words)[: len(words) * 2 // 3])
        draws.append(Draw(np.flatnonzero(teaching & taught), np.flatnonzero(~teaching)))
    copies = copies or corpora.copies(name, corpus)
    return TrainingData(corpus, copies, background=corpora.background), draws


def choose(tasks: dict, fixed: dict, axes: dict) -> dict:
    return descend(axes, lambda settings: errors(tasks, fixed | settings))


def errors(tasks: dict, settings: dict) -> dict[str, float]:
    """Of taught words: the share named wrongly, and that lost where a tenth of the others pass."""
    found = {}
    for name, (data, draws) in tasks.items():
        setup = data.setup(settings)
        tried = parallel_map(_try, draws, data.examples(setup), setup)
        wrong, lost = np.hstack(list(tried)).mean(axis=1)
        found |= {f"{name} wrong": wrong, f"{name} lost": lost}
    return found


def _try(draw: Draw, examples: Examples, setup: Setup) -> np.ndarray:
    fitted = examples.fit(setup, draw.train)
    classifier = fitted.classifier
    verifier = fit_verifier(examples, fitted, draw.train) or classifier.verifier()
    labels, matrix = examples.labels[draw.test], examples.matrix[draw.test]
    truth = np.where(np.isin(labels, examples.labels[draw.train]), labels, -1)
    return outcome(*(each.scores(matrix, examples.words) for each in (classifier, verifier)), truth)


def outcome(scores, verification, truth) -> np.ndarray:
    """For each clip of a taught word, whether it is named wrongly, and whether it is lost."""
    closest = scores.argmax(axis=1)
    level = verification[np.arange(len(truth)), closest]
    wrong = closest != truth
    lost = wrong | (level <= np.quantile(level[truth < 0], 1 - FALSE_ACCEPT))
    return np.array([wrong, lost])[:, truth >= 0]
