"""The rule for a clip's threshold."""

import itertools
from collections import defaultdict
from unittest.mock import patch

import numpy as np

from benchmarks.choices.corpora import Corpora
from wordprint.training import fit
from wordprint.training.calibration import fit_rejection
from wordprint.training.data import TrainingData
from wordprint.training.presets import search_space, untuned
from wordprint.training.recipe import FALSE_ACCEPT

CORPORA = ["arabic", "mandarin"]
VOCABULARIES, DRAWS, ENROLLED, WORDS = [1, 3, 10], 4, 10, 20
RULES = list(itertools.product([FALSE_ACCEPT], [0, 0.5, 0.55, 0.6, 0.65, 0.7], [0, 0.02, 0.04]))


def threshold(corpora: Corpora) -> None:
    """the floor with the fewest false accepts and false rejects together"""
    errors, defaults = defaultdict(list), untuned(search_space("encoder", {}, {}, 1))
    del defaults["trials"]
    for name in CORPORA:
        data, enrolled = _task(corpora, name)
        setup = data.setup(defaults)
        examples, others = data.examples(setup), np.flatnonzero(~enrolled)
        for size, seed in itertools.product(VOCABULARIES, range(DRAWS)):
            taught = np.isin(
                data.labels, np.random.default_rng(seed).permutation(len(data.words))[:size]
            )
            model, held = fit.fit_recogniser(
                data, setup, false_accept=0.1, rows=np.flatnonzero(enrolled & taught)
            )
            verifier = model.verifier or model.setup.classifier
            scores = model.setup.assess(examples.matrix[others], len(data.words), verifier)[1]
            right, best = scores.argmax(axis=1) == data.labels[others], scores.max(axis=1)
            for rule in RULES:
                with patch.multiple(fit, _GAP_SHARE=rule[1], _GAP_GROWTH=rule[2]):
                    floor = fit.lowest_threshold(setup, examples, held)
                kinds = [held.non_targets, held.impostors]
                passed = best > fit_rejection(held.targets, kinds, rule[0], floor).threshold
                own = taught[others]
                errors[rule, name, size].append(
                    [passed[~own].mean(), 1 - (passed & right)[own].mean()]
                )
    costs = {}
    for rule in RULES:
        rates = {key[1:]: np.mean(own, axis=0) for key, own in errors.items() if key[0] == rule}
        costs[rule] = np.sum(list(rates.values()))
        shown = ", ".join(f"{n} {size}: {a:.3f}/{r:.3f}" for (n, size), (a, r) in rates.items())
        print(f"{rule}: false accepts/rejects {shown}", flush=True)
    print(f"Chosen (false_accept, gap share, its growth): {min(costs, key=costs.get)}")


def _task(corpora: Corpora, name: str):
    """Some words, and the clips that enrol: one of each by each of the first ten speakers."""
    corpus = corpora.recorded(name, entire=True)
    corpus = corpus.take(np.flatnonzero(np.isin(corpus.words, np.unique(corpus.words)[:WORDS])))
    firsts = np.unique(np.char.add(corpus.words, corpus.speakers), return_index=True)[1]
    enrols = np.isin(corpus.speakers, np.unique(corpus.speakers)[:ENROLLED])
    rows = firsts[enrols[firsts]]
    copies = corpora.copies(f"{name}-enrolled", corpus.take(rows), copies=3)
    corpus = corpus.take([*rows, *np.flatnonzero(~enrols)])
    data = TrainingData(corpus, copies, background=corpora.background)
    return data, np.arange(len(corpus)) < len(rows)
