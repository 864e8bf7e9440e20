from base64 import encodebytes

import pytest
from mlflow import MlflowClient

import wordprint
from tests.voices import RATE, WORDS, say, write_corpus
from wordprint import WordprintError
from wordprint.api.registry import RefusedError
from wordprint.tracking import flavor
from wordprint.tracking.model_uri import locate

WEAK = {"features": "chunks", "settings": {"chunks": 1, "trees": 3}}
LIGHT = {"features": "cepstra", "trials": 1}


@pytest.fixture
def client(toy, project):
    wordprint.models()
    return MlflowClient(*[f"sqlite:///{project}/mlflow.db"] * 2)


def aliases():
    return {alias: version.version for version in wordprint.models() for alias in version.aliases}


def test_a_run_has_its_parameters_metrics_figures_trials_and_model(client):
    runs = client.search_runs([client.get_experiment_by_name("train").experiment_id])
    (parent,) = (run for run in runs if run.info.run_name == "toy")
    trials = [run for run in runs if run.data.tags.get("mlflow.parentRunId") == parent.info.run_id]
    assert parent.data.params["family"] == "cepstra"
    assert parent.data.metrics["unseen_speaker_accuracy_clips"] == 36
    assert parent.data.tags["data_fingerprint"]
    assert {"confusion.png", "trials.csv"} <= {
        a.path for a in client.list_artifacts(parent.info.run_id)
    }
    assert [("steps" in t.data.params, "selection_score" in t.data.metrics) for t in trials] == [
        (True, True)
    ] * 2
    for name in (
        "toy@champion",
        "toy/1",
        "models:/toy/latest",
        f"runs:/{parent.info.run_id}/model",
        client.get_model_version("toy", "1").source,
    ):
        assert wordprint.load(name).words == sorted(WORDS)


def test_the_same_training_again_logs_nothing(toy, recordings):
    done = wordprint.train(recordings, name=toy, features="cepstra", trials=2)
    assert (done.version, done.alias, len(wordprint.models())) == (1, None, 1)


def test_a_worse_challenger_is_refused_unless_forced_and_can_be_rolled_back(toy, recordings):
    assert wordprint.train(recordings, name=toy, **WEAK).alias == "challenger"
    with pytest.raises(RefusedError, match=r"less accurate.*--force") as refusal:
        wordprint.promote(toy)
    assert [(c.version, c.features) for c in refusal.value.contenders] == [
        (1, "cepstra"),
        (2, "chunks"),
    ]
    assert aliases() == {"champion": 1, "challenger": 2}
    wordprint.promote(toy, force=True)
    assert aliases() == {"champion": 2}
    assert wordprint.load(toy).setup.family.name == "chunks"
    assert wordprint.rollback(toy) == 1
    with pytest.raises(WordprintError, match="no champion before"):
        wordprint.rollback(toy)


def test_versions_of_other_data_are_compared_only_on_new_clips(toy, recordings, project):
    wordprint.train(write_corpus(project / "more", takes=range(4)), name=toy, **LIGHT)
    with pytest.raises(RefusedError, match="--on DATA"):
        wordprint.promote(toy)
    done = wordprint.promote(toy, on=write_corpus(project / "new", takes=range(2, 6)))
    assert [contender.accuracy.clips for contender in done.contenders] == [24, 24]
    assert aliases() == {"champion": 2}


def test_an_alias_set_by_hand_is_honoured_and_remembered(toy, client, recordings):
    wordprint.train(recordings, name=toy, **WEAK)
    client.set_registered_model_alias(toy, "champion", "2")
    assert wordprint.load(toy).setup.family.name == "chunks"
    wordprint.train(recordings, name=toy, **LIGHT)
    wordprint.promote(toy)
    assert [wordprint.rollback(toy), wordprint.rollback(toy)] == [2, 1]


def test_a_run_is_registered_as_it_is_and_a_trial_is_refitted(client):
    assert wordprint.register("toy", name="copy").alias == "champion"
    (trial,) = client.search_runs(["1"], "run_name = 'toy: cepstra 1'")
    wordprint.register(trial.info.run_id, name="refit")
    assert {
        key: str(value) for key, value in wordprint.load("refit").setup.settings.items()
    } == trial.data.params
    assert wordprint.predict((say("ou", take=9), RATE), model="refit")[0].word == "ou"


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("tyo", "there are: toy"),
        ("toy/7", "has no version 7"),
        ("toy@best", "has no best"),
        ("a/b/c", "neither a folder"),
        ("x' OR '1", "no model is registered"),
    ],
)
def test_an_unknown_model_is_named(toy, model, message):
    with pytest.raises(WordprintError, match=message):
        wordprint.load(model)


def test_export_overwrites_nothing(toy, project):
    wordprint.export(toy, "out")
    with pytest.raises(WordprintError, match="already holds something"):
        wordprint.export(toy, "out")
    assert (wordprint.export("out", "again") / "MLmodel").exists()


def test_pyfunc_takes_bytes_base64_and_paths(toy, recordings):
    clip = recordings / "ou/bo_0.wav"
    given = [clip.read_bytes(), encodebytes(clip.read_bytes()).decode(), str(clip), clip]
    model = flavor._load_pyfunc(locate(toy).folder)
    answers = model.predict({"audio": [*given, "gone.wav", None]})
    assert answers.word.tolist() == ["ou"] * 4 + [None] * 2
    assert answers.status.tolist()[4:] == ["error"] * 2
