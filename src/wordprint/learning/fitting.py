"""Fit a recogniser, and calibrate it on clips that each fold's model had not heard."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from wordprint.base.arrays import Floats, Ints, Matrix
from wordprint.base.files import fingerprint
from wordprint.base.parallel import spread
from wordprint.corpus import splits
from wordprint.corpus.splits import HELD_OUT, UNSEEN, Split
from wordprint.corpus.store import Corpus
from wordprint.learning.calibration import Rejection, fit_sharpness
from wordprint.learning.classifiers import Classifier, Prototypes
from wordprint.learning.classifiers.classifier import NEVER
from wordprint.learning.extraction import extract_clips
from wordprint.learning.impostors import impostors
from wordprint.learning.material import Examples, Material, can_whiten, score_rows
from wordprint.learning.nested import Held, summarise
from wordprint.learning.recogniser import Card, Evidence, Recogniser
from wordprint.learning.setup import Setup

_MAX_CALIBRATION = 6000  # clips
_MAX_IMPOSTORS = 500


@dataclass(frozen=True)
class Rehearsal:
    """How a setup scored clips that it was not fitted on."""

    rows: Ints
    scores: Floats  # the classifier's, (rows, words)
    familiarity: Floats  # the verifier's, likewise
    impostors: Floats  # the verifier's best, for made-up words in the same voices


def fit_recogniser(
    material: Material,
    setup: Setup,
    *,
    false_accept: float | None,
    rows: Ints | None = None,
    folds: int = 5,
) -> tuple[Recogniser, Rehearsal]:
    """A model of the corpus, or of some `rows` of it. With no `false_accept` it never rejects.

    No unknown word is needed to set the threshold, as held-out clips supply two kinds: a clip is
    an unknown word to every prototype but its own, and an impostor is one to them all.
    """
    corpus, examples = material.corpus, material.examples(setup)
    rows = np.arange(len(corpus)) if rows is None else rows
    checker = _verifier_setup(setup, examples) if false_accept else None
    sample = splits.at_most(corpus, rows, _MAX_CALIBRATION)
    parts = splits.cross_validation(corpus, sample, folds=folds)
    count = _MAX_IMPOSTORS // len(parts) if false_accept else 1
    made = [extract_clips(setup.family, impostors(corpus, fold.test, count)) for fold in parts]
    tried = list(spread(_rehearse, list(zip(parts, made, strict=True)), setup, checker, examples))
    rehearsal = Rehearsal(*map(np.concatenate, zip(*tried, strict=True)))
    labels = material.labels[rehearsal.rows]

    family, classifier = examples.fit(setup, rows)
    verifier: Classifier | None = examples.fit(checker, rows)[1] if checker else None
    rejection = _rejection(rehearsal, labels, false_accept) if false_accept else None
    recogniser = Recogniser(
        material.words,
        replace(setup, family=family, classifier=classifier),
        verifier,
        fit_sharpness(rehearsal.scores, labels),
        rejection,
        _card(material, rows, examples),
    )
    return recogniser, rehearsal


def with_results(recogniser: Recogniser, corpus: Corpus, held: Mapping[str, Held]) -> Recogniser:
    """Put figures on the model's card. Those of synthetic voices say so, and are no evidence."""
    metrics, evidence = summarise(held), None
    if corpus.synthetic:
        metrics = {f"synthetic_{name}": value for name, value in metrics.items()}
    elif protocol := next((name for name in (UNSEEN, HELD_OUT) if name in held), None):
        scored = [
            sorted((corpus.items[r].sound, corpus.items[r].word) for r in s.test)
            for s in held[protocol].splits
        ]
        evidence = Evidence(fingerprint(scored), protocol, held[protocol].estimate())
    return replace(recogniser, card=replace(recogniser.card, evidence=evidence, metrics=metrics))


def _verifier_setup(setup: Setup, examples: Examples) -> Setup | None:
    """Prototypes that have heard the copies, so that noise or a room does not make a word strange.

    None where the classifier is that already, or the features are too wide to whiten.
    """
    if not can_whiten(examples.matrix):
        return None
    if type(setup.classifier) is Prototypes and (setup.augmented or not examples.copied.any()):
        return None
    return replace(setup, classifier=Prototypes(), augmented=True)


def _rehearse(
    part: tuple[Split, Matrix], setup: Setup, checker: Setup | None, examples: Examples
) -> tuple[Ints, Floats, Floats, Floats]:
    fold, made = part
    fitted = examples.fit(setup, fold.train)
    verifier = examples.fit(checker, fold.train) if checker else fitted
    own = examples.matrix[fold.test]
    scores = score_rows(fitted, own, examples.words)
    familiarity = score_rows(verifier, own, examples.words) if checker else scores
    return fold.test, scores, familiarity, score_rows(verifier, made, examples.words).max(axis=1)


def _rejection(rehearsal: Rehearsal, labels: Ints, false_accept: float) -> Rejection:
    own = labels[:, None] == np.arange(rehearsal.familiarity.shape[1])
    genuine = rehearsal.familiarity[own]
    rivals = np.where(own, NEVER, rehearsal.familiarity).max(axis=1)
    kinds = [kind[kind > NEVER] for kind in (rivals, rehearsal.impostors) if np.any(kind > NEVER)]
    return Rejection.fit(genuine[genuine > NEVER], kinds, false_accept)


def _card(material: Material, rows: Ints, examples: Examples) -> Card:
    items = [material.corpus.items[row] for row in rows]
    added = np.any(examples.sources < 0)
    return Card(
        clips=sorted({item.sha256 for item in items} - {""}),
        sounds=sorted({item.sound for item in items}),
        speakers=sorted({item.speaker for item in items} - {""}),
        synthetic="all" if material.corpus.synthetic else "some" if added else "none",
        background=examples.background is not None,
    )
