import numpy as np
import pytest

from wordprint.datasets.generated import EVERYDAY, augment_corpus
from wordprint.training import data as materials
from wordprint.training.data import TrainingData
from wordprint.training.fit import fit_recogniser


@pytest.fixture
def material(corpus, project):
    copies = augment_corpus(
        corpus, project / "copies", copies=1, limit=99, chances=EVERYDAY, seed=0
    )
    return TrainingData(corpus, copies)


@pytest.mark.parametrize("augmented", [False, True])
def test_a_blends_verifier_is_its_prototypes_with_the_copies(augmented, material):
    shared = {"family": "cepstra", "shrinkage": 0.7}
    blend = material.setup({**shared, "classifier": "blend", "augmented": augmented})
    alone = material.setup({**shared, "classifier": "prototypes", "augmented": True})
    examples = material.examples(alone)
    _, expected = examples.fit(alone, np.arange(len(material.corpus)))
    verifier = fit_recogniser(material, blend, false_accept=0.1)[0].verifier
    assert verifier == expected
    assert np.allclose(verifier.scores(examples.matrix, 3), expected.scores(examples.matrix, 3))


def test_features_are_kept_for_later_trials_but_not_without_bound(material, monkeypatch):
    first, second = (material.setup({"family": "blocks", "n_rho": n}) for n in (2, 3))
    kept = material.examples(first)
    material.examples(second)
    assert material.examples(first) is kept
    monkeypatch.setattr(materials, "_RECENT_BYTES", 1)
    material.examples(second)
    assert material.examples(first) is not kept
