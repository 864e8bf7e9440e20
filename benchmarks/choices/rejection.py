"""Which stand-ins for unknown words the threshold is derived from."""

import itertools

import numpy as np

from benchmarks.choices.corpora import Corpora
from benchmarks.choices.recognisers import task
from wordprint.base.space import extremes
from wordprint.features import Encoder
from wordprint.inference.classifiers import Prototypes
from wordprint.training.fit import familiarities, fit_recogniser
from wordprint.training.recipe import FALSE_ACCEPT

FORMS = ["other taught words", "reversed halves", "both", "both, and at least 0"]
VOCABULARIES = [2, 5, 10, 20]


def threshold(corpora: Corpora) -> None:
    """the stand-ins whose threshold lets least through at worst, on the Arabic and read words"""
    defaults = {key: extremes(c)[0] for key, c in (Encoder.space | Prototypes.space).items()}
    worst = np.zeros(len(FORMS))
    for name, size in itertools.product(["arabic", "read"], VOCABULARIES):
        data, draws = task(corpora, name)
        setup, rates = data.setup({"family": "encoder", "augmented": True, **defaults}), []
        for seed, draw in enumerate(draws):
            counts = np.bincount(data.labels[draw.train])
            taught = np.random.default_rng(seed).permutation(np.flatnonzero(counts >= 3))[:size]
            rows = draw.train[np.isin(data.labels[draw.train], taught)]
            model, calibration = fit_recogniser(
                data, setup, false_accept=FALSE_ACCEPT, rows=rows, folds=3
            )
            _, *kinds = familiarities(calibration, data.labels[calibration.rows])
            levels = [np.quantile(kind, 1 - FALSE_ACCEPT) for kind in kinds]
            others = draw.test[~np.isin(data.labels[draw.test], taught)]
            matrix = data.examples(setup).matrix[others]
            best = model.setup.classifier.scores(matrix, len(model.words)).max(axis=1)
            rates.append(
                [np.mean(best > level) for level in [*levels, max(levels), max(0, *levels)]]
            )
        passed = np.mean(rates, axis=0).round(3).tolist()
        worst = np.maximum(worst, passed)
        print(f"{name}, {size} words: {dict(zip(FORMS, passed, strict=True))}", flush=True)
    print(f"Chosen: {FORMS[worst.argmin()]}")
