import csv
import re
from base64 import b64decode, encodebytes
from hashlib import sha256
from pathlib import Path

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


@pytest.fixture(scope="module")
def versions_by_threshold(tmp_path_factory):
    """One model of words that sound alike, with its threshold set for several targets."""
    folder, words = tmp_path_factory.mktemp("thresholds"), ["aia", "aea", "ai", "ia", "aie"]
    recordings = write_corpus(folder / "clips", words, ["anna", "bo", "cem"])
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        versions = {
            target: wordprint.train(recordings, name="x", false_accept=target, **LIGHT).version
            for target in (0.1, 0.9, 0.001)
        }
    guests = write_corpus(folder / "guests", words, ["dara"], range(8))
    return versions | {"store": folder / "mlflow.db", "guests": guests}


@pytest.fixture
def thresholds(versions_by_threshold, monkeypatch):
    monkeypatch.chdir(versions_by_threshold["store"].parent)
    return versions_by_threshold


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


@pytest.mark.parametrize("on", [False, True])
@pytest.mark.parametrize(
    ("target", "fault"), [(0.9, "accepts more other sound"), (0.001, "fewer right answers")]
)
def test_a_version_that_ties_on_the_closest_word_can_be_refused(thresholds, target, fault, on):
    version, guests = thresholds[target], thresholds["guests"] if on else None
    with pytest.raises(RefusedError, match=fault) as refusal:
        wordprint.promote("x", version, on=guests, check=True)
    accuracy, *_ = refusal.value.promotion.comparisons
    assert (accuracy.lost, accuracy.gained) == (0, 0)
    assert ("Words that got worse" in str(refusal.value)) == (target == 0.001)


def test_negatives_count_without_other_data(thresholds):
    negatives = [
        (say(word, "dara", take), RATE) for word in ("aa", "ee", "eia") for take in range(5)
    ]
    promotion = wordprint.promote("x", thresholds[0.9], negatives=negatives, force=True, check=True)
    (test,) = (each for each in promotion.comparisons if each.measure == "negatives_accepted")
    assert (test.gained, test.candidate > test.champion) == (0, True)


def test_a_check_changes_nothing(thresholds):
    before = thresholds["store"].read_bytes()
    assert wordprint.promote("x", thresholds[0.9], force=True, check=True).objection
    assert thresholds["store"].read_bytes() == before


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


def test_a_run_explains_itself(client):
    (run,) = client.search_runs(["1"], "run_name = 'toy'")
    trials = client.search_runs(["1"], "run_name != 'toy'")
    (winner,) = (trial for trial in trials if trial.data.tags["winner"] == "true")
    assert winner.data.params.items() <= run.data.params.items()
    assert run.info.start_time >= max(trial.info.end_time for trial in trials)
    assert run.data.params["words"] == ", ".join(sorted(WORDS))
    note = run.data.tags["mlflow.note.content"]
    assert all(part in note for part in ("36 clips", "mlflow.pyfunc", winner.info.run_name))
    figures = {Path(a.path).stem for a in client.list_artifacts(run.info.run_id, "optuna/cepstra")}
    assert figures == {"history", "importances", "slices"}
    model = client.get_logged_model(client.get_model_version("toy", "1").source.split("/")[1])
    assert (model.name, "toy" in model.tags["mlflow.modelVersions"]) == ("toy", True)
    assert {metric.dataset_digest for metric in model.metrics} == {
        run.data.tags["data_fingerprint"]
    }


def test_mistakes_can_be_heard_and_stay_out_of_an_export(toy, project):
    write_corpus(project / "new", {"aia": "ou", "<b>&": "esi"}, ["cem"], [7])
    write_corpus(project / "new", ["ou"], ["cem"], [8])
    wordprint.evaluate("new", model=toy, mistakes="heard")
    rows = list(csv.DictReader((project / "heard/predictions.csv").read_text().splitlines()))
    assert [(row["outcome"], row["word"], row["closest"]) for row in rows] == [
        ("wrong word", "aia", "ou"),
        ("false accept", "<b>&", "esi"),
        ("right", "ou", "ou"),
    ]
    page = (project / "heard/mistakes.html").read_text()
    sounds = [b64decode(sound) for sound in re.findall(r'base64,([^"]+)', page)]
    assert [answer.word for answer in wordprint.predict(sounds, model=toy)] == ["ou", "esi"]
    assert "<b>" not in page
    assert list(project.glob("mlruns/train/*/artifacts/mistakes.html"))
    exported = list(wordprint.export(toy, "out").glob("data/model/*.*"))
    assert {path.suffix for path in exported} <= {".json", ".safetensors", ".onnx"}
    assert not any(b"anna" in path.read_bytes() for path in exported if path.suffix == ".json")


def test_a_versions_clips_come_back_exactly(toy):
    table = wordprint.clips(f"{toy}/1", "back")
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert (len(rows), rows[0]["original"], rows[0]["speaker"]) == (36, "aia/anna_0.wav", "anna")
    sounds = {
        sha256((table.parent / row["path"]).read_bytes()[44:]).hexdigest()[:20] for row in rows
    }
    assert sounds == set(wordprint.load(toy).card.sounds)
