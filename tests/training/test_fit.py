import numpy as np
import pytest

from wordprint.datasets.generated import EVERYDAY, augment_corpus
from wordprint.training import data as module
from wordprint.training.data import TrainingData
from wordprint.training.fit import fit_recogniser


@pytest.fixture
def data(corpus, project):
    copies = augment_corpus(
        corpus, project / "copies", copies=1, limit=99, chances=EVERYDAY, seed=0
    )
    return TrainingData(corpus, copies)


@pytest.mark.parametrize("augmented", [False, True])
def test_a_blends_verifier_is_its_prototypes_with_the_copies(augmented, data):
    shared = {"family": "cepstra", "shrinkage": 0.7}
    blend = data.setup({**shared, "classifier": "blend", "augmented": augmented})
    alone = data.setup({**shared, "classifier": "prototypes", "augmented": True})
    examples = data.examples(alone)
    expected = examples.fit(alone, np.arange(len(data.corpus))).classifier
    model = fit_recogniser(data, blend, false_accept=0.1)[0]
    assert (model.verifier is None) == augmented  # it keeps no second copy of its own prototypes
    verifier = model.verifier or model.setup.classifier.verifier()
    assert verifier == expected
    assert np.allclose(verifier.scores(examples.matrix, 3), expected.scores(examples.matrix, 3))


def test_features_are_kept_for_later_trials_but_not_without_bound(data, monkeypatch):
    first, second = (data.setup({"family": "blocks", "n_rho": n}) for n in (2, 3))
    kept = data.examples(first)
    data.examples(second)
    assert data.examples(first) is kept
    monkeypatch.setattr(module, "_RECENT_BYTES", 1)
    data.examples(second)
    assert data.examples(first) is not kept
