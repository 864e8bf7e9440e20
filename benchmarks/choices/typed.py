"""The recipe for a model of typed words alone."""

from dataclasses import replace
from functools import cache

import numpy as np

from benchmarks.accuracy import COMMANDS
from benchmarks.choices.corpora import Corpora
from benchmarks.choices.descent import descend
from benchmarks.choices.recognisers import BASE, outcome
from wordprint.audio import synthesis
from wordprint.audio.clip import Clip
from wordprint.datasets import generated
from wordprint.datasets.corpus import Corpus
from wordprint.training.data import TrainingData
from wordprint.training.feature_cache import FeatureCache

WORDS = [*COMMANDS, *"zero one two three four five six seven eight nine".split()]
RECIPES = {
    "everyday": generated.EVERYDAY,
    "heavy": generated.HEAVY,
    "heavy, mostly cropped": {**generated.HEAVY, "crop": 0.8},
    "heavy, seldom in a room": {**generated.HEAVY, "room": 0.2},
}


def typed(corpora: Corpora) -> None:
    """`train --words`, on the commands as recorded, and trimmed in a telephone's band"""
    real, takes = corpora.recorded("commands", entire=True), len(synthesis.TAKES)
    trimmed = corpora.kept("trimmed", lambda folder: _trim(real, folder))
    spoken = corpora.kept(
        "typed",
        lambda folder: generated.synthesise_words(
            WORDS, folder, voices=synthesis.VOICES, takes=takes, copies=0, seed=0
        ),
    )
    # As recordings, they get the effects that are asked for.
    spoken = Corpus(spoken.folder, [replace(item, synthetic=0) for item in spoken.items])

    @cache
    def data(effects: str) -> TrainingData:
        copies = corpora.copies(f"typed-{effects}", spoken, copies=6, chances=RECIPES[effects])
        return TrainingData(spoken, copies, background=corpora.background)

    def on_people(settings: dict) -> dict[str, float]:
        settings, found = dict(settings), {}
        taught = data(settings.pop("effects"))
        setup = taught.setup({"family": "encoder", "size": "base", "augmented": True, **settings})
        fitted = taught.examples(setup).fit(setup, np.arange(len(spoken)))
        family, classifier = fitted.family, fitted.classifier
        truth = np.array([taught.words.index(w) if w in WORDS else -1 for w in real.words])
        for name, corpus, band_hz in ("recorded", real, 8000), ("trimmed", trimmed, 4000):
            scores = classifier.scores(
                FeatureCache().extract(replace(family, band_hz=band_hz), corpus), len(WORDS)
            )
            wrong, lost = outcome(scores, scores, truth).mean(axis=1)
            found |= {f"{name} wrong": wrong, f"{name} lost": lost}
        return found

    descend(BASE | {"effects": list(RECIPES)}, on_people)


def _trim(corpus: Corpus, folder) -> Corpus:
    words = (corpus[row].around_word(0).samples for row in range(len(corpus)))
    return Corpus.write(folder, zip(corpus.items, map(Clip.from_samples, words), strict=True))
