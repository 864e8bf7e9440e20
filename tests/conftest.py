import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import wordprint
from tests.processes import SHARED
from tests.voices import write_corpus
from wordprint.datasets.ingest import ingest
from wordprint.datasets.layouts import list_recordings
from wordprint.inference.storage import save_model
from wordprint.training.data import TrainingData
from wordprint.training.presets import search_space, untuned
from wordprint.training.recipe import Recipe
from wordprint.training.train import train_recogniser

settings.register_profile("quick", derandomize=True, max_examples=12, deadline=None, database=None)
settings.load_profile("quick")

for variable in "MLFLOW_TRACKING_URI", "DVC_ROOT", "DVC_EXP_NAME", "WORDPRINT_CLUSTER":
    os.environ.pop(variable, None)
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
os.environ["DVC_NO_ANALYTICS"] = "1"


def pytest_collection_modifyitems(items):
    """The longest files start first, so that no core is left with one at the end."""
    items.sort(key=lambda item: item.path.parent.name not in ("real", "pipeline"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("real") and not (SHARED / "corpora").is_dir():
        pytest.skip("needs the real recordings in ../shared")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Every test works in an empty folder of its own, and so has its own store."""
    (folder := tmp_path / "project").mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(scope="session")
def recordings(tmp_path_factory):
    """Three words by four speakers, three takes each."""
    return write_corpus(tmp_path_factory.mktemp("recordings"))


@pytest.fixture(scope="session")
def corpus(recordings, tmp_path_factory):
    return ingest(list_recordings(recordings), tmp_path_factory.mktemp("corpus"))[0]


@pytest.fixture(scope="session")
def trained_project(recordings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        wordprint.train(recordings, name="toy", features="cepstra", trials=2)
    return folder


@pytest.fixture
def toy(trained_project, project):
    """The name of a light model, in a copy of its store that the test may change."""
    shutil.copytree(trained_project, project, dirs_exist_ok=True)
    return "toy"


@pytest.fixture(scope="session")
def listening_model(corpus, tmp_path_factory):
    """The folder of a model that listens for `WORDS`. `voices.talk` makes streams for it."""
    folder = tmp_path_factory.mktemp("listening")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        recipe = Recipe({"encoder": untuned(search_space("encoder", {}, {}, 1))}, takes=54)
        save_model(train_recogniser(TrainingData(corpus), recipe).recogniser, folder / "model")
    return folder / "model"
