import json
import pickle
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.processes import run
from tests.voices import RATE, WORDS, clip, say
from wordprint import WordprintError
from wordprint.api.evaluate import shared_speakers
from wordprint.base.files import file_hash
from wordprint.features import FAMILIES
from wordprint.inference.setup import Setup
from wordprint.inference.storage import FORMAT, load_model, save_model, upgrade_settings
from wordprint.training.data import TrainingData
from wordprint.training.fit import fit_recogniser

FIRST_FORMAT = Path(__file__).parent / "format-1"
SAVED = sorted(file.parent for file in Path(__file__).parent.glob("format-*/*/model.json"))
HEARD = [(say(word, "cem", 9), RATE) for word in (*WORDS, "sos")]


def fitted(corpus, **settings):
    data = TrainingData(corpus)
    return fit_recogniser(data, data.setup(settings), false_accept=0.1, folds=2)[0]


@pytest.mark.parametrize("family", FAMILIES)
def test_any_family_is_a_model_that_survives_saving(family, corpus, project):
    recogniser = fitted(corpus, family=family)
    save_model(recogniser, project / "m")
    loaded = load_model(project / "m")
    assert list(loaded.predict(HEARD)) == list(recogniser.predict(HEARD))
    assert loaded.card.clips == sorted(item.sha256 for item in corpus.items)
    assert shared_speakers(corpus, [loaded]) == ["anna", "bo", "cem", "dara"]
    assert not re.search("anna|dara", (project / "m/model.json").read_text())


@pytest.mark.parametrize("folder", SAVED, ids=lambda folder: f"{folder.parent.name}-{folder.name}")
def test_a_model_of_any_released_format_predicts_as_it_did(folder):
    """These files are never regenerated: if this fails, the format has changed."""
    expected = json.loads((folder.parent / "predictions.json").read_text())[folder.name]
    answers = list(load_model(folder).predict(HEARD))
    assert [[a.status, a.closest] for a in answers] == [row[:2] for row in expected]
    assert [a.confidence for a in answers] == pytest.approx([row[2] for row in expected], abs=0.01)


@pytest.mark.parametrize("name", FAMILIES)
def test_the_features_of_the_first_format_have_not_drifted(name):
    expected = json.loads((FIRST_FORMAT / "features.json").read_text())[name]
    matrix = Setup.parse(upgrade_settings({"family": name}, 1)).family.extract([clip("esia")])
    probes = (matrix @ np.cos(np.outer(np.arange(matrix.shape[1]), np.arange(8))))[0]
    tolerance = 0.1 if name == "encoder" else 1e-3  # processors round its 8 bits differently
    assert np.linalg.norm(probes - expected) < tolerance * np.linalg.norm(expected)


def edit(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_newer_format_is_refused_by_name(corpus, project):
    save_model(fitted(corpus, family="cepstra"), project)
    edit(project, format=FORMAT + 1, settings="beyond us")
    with pytest.raises(WordprintError, match=rf"has format {FORMAT + 1}.*upgrade wordprint"):
        load_model(project)


def test_a_damaged_file_is_refused(corpus, project):
    save_model(fitted(corpus, family="cepstra"), project)
    (project / "arrays.safetensors").write_bytes((project / "arrays.safetensors").read_bytes()[:-8])
    with pytest.raises(WordprintError, match=r"damaged \(arrays.safetensors"):
        load_model(project)


class Trap:
    def __reduce__(self):
        return Path("sprung").touch, ()


def test_loading_runs_no_code_and_no_pickle(toy, project):
    run(sys.executable, "-m", "wordprint", "export", toy, "out")
    for source in (project / "out").rglob("*.py"):
        source.write_text("open('sprung', 'w')")
    run(sys.executable, "-c", "import wordprint; wordprint.load('out')")
    arrays = project / "out/data/model/arrays.safetensors"
    arrays.write_bytes(pickle.dumps(Trap()))
    edit(arrays.parent, files={arrays.name: file_hash(arrays)})
    with pytest.raises(WordprintError, match="damaged"):
        load_model(arrays.parent)
    assert not (project / "sprung").exists()
