"""What people do in MLflow's UI, on the local store and on a server with PostgreSQL."""

import shutil
import uuid
from dataclasses import replace

import pytest
from mlflow import MlflowClient
from mlflow.entities import ViewType

import wordprint
from tests.processes import run
from wordprint import WordprintError
from wordprint.tracking.publish import is_published, pending, publish
from wordprint.tracking.record import MODEL, ChildRun, RunRecord
from wordprint.tracking.store import Store


class Lab:
    """A store, with a name and an experiment of the test's own, and trainings that cost nothing."""

    def __init__(self, model, project, database):
        self.model, self.project, self.name = model, project, f"x{uuid.uuid4().hex[:8]}"
        store = Store.find()
        self.client, self.database = MlflowClient(store.uri, store.uri), database or store.uri

    def record(self, folder, number, name=None):
        shutil.copytree(self.model, folder / MODEL, dirs_exist_ok=True)
        name, identity = name or self.name, f"{name or self.name}{number}"
        record = RunRecord(
            self.name,
            name,
            identity,
            {"family": "cepstra"},
            {"unseen_speaker_accuracy": 0.5},
            {"data": "toy", "data_fingerprint": "0"},
            "A recogniser.",
            [ChildRun("trial", {}, {})],
        )
        replace(record, register=name, model_hash=identity).save(folder)
        return folder

    def train(self, number, name=None):
        self.record(pending() / str(number), number, name)
        return wordprint.sync()[-1]

    def runs(self, view=ViewType.ACTIVE_ONLY):
        experiment = self.client.get_experiment_by_name(self.name).experiment_id
        return [each.info.run_id for each in self.client.search_runs([experiment], "", view)]

    def delete_version(self, number, *, with_model):
        source = self.client.get_model_version(self.name, number).source
        self.client.delete_model_version(self.name, number)
        if with_model:
            self.client.delete_logged_model(source.removeprefix("models:/"))

    def crown(self, number):
        self.client.set_registered_model_alias(self.name, "champion", str(number))

    def versions(self):
        return {v.version: v.aliases for v in wordprint.models() if v.name == self.name}


@pytest.fixture(params=["local", pytest.param("server", marks=pytest.mark.slow)])
def lab(request, toy, project):
    (model,) = project.glob("mlruns/train/models/*/artifacts/data/model")
    database = request.getfixturevalue("on_server") if request.param == "server" else None
    return Lab(model, project, database)


def test_a_deleted_version_and_model_are_logged_anew_and_take_no_crown(lab):
    lab.train(1)
    lab.delete_version(1, with_model=True)
    again = lab.train(1)
    assert (again.version, again.alias) == (2, "challenger")
    with pytest.raises(WordprintError, match="has no champion"):
        wordprint.load(lab.name)
    wordprint.promote(lab.name)
    assert wordprint.load(lab.name).words == wordprint.load(f"runs:/{again.run_id}/model").words


def test_rollback_lists_the_candidates_after_moves_by_hand(lab):
    for number in 1, 2, 3:
        lab.train(number)
    lab.crown(2)
    wordprint.load(lab.name)
    lab.crown(3)
    with pytest.raises(WordprintError, match=r"moved by hand.*version 1 .* or 2\."):
        wordprint.rollback(lab.name)
    assert "champion" in lab.versions()[3]
    assert [wordprint.rollback(lab.name, 2), wordprint.rollback(lab.name)] == [2, 1]


def test_a_deleted_experiment_stays_deleted_and_gc_breaks_nothing(lab):
    lab.train(1)
    before = lab.runs()
    lab.client.delete_experiment(lab.client.get_experiment_by_name(lab.name).experiment_id)
    lab.train(2)
    assert len(lab.runs(ViewType.ALL)) == 2
    assert {lab.client.get_run(each).info.lifecycle_stage for each in before} == {"deleted"}
    run("mlflow", "gc", "--backend-store-uri", lab.database, "--tracking-uri", Store.find().uri)
    assert lab.versions() == {1: ["champion"], 2: ["challenger"]}
    (first,) = (v for v in wordprint.models() if (v.name, v.version) == (lab.name, 1))
    assert (first.features, first.metrics) == ("cepstra", {"unseen_speaker_accuracy": 0.5})
    assert wordprint.load(lab.name).words


@pytest.mark.parametrize("deleted", ["version", "model", "run"])
def test_the_pipeline_logs_anew_what_was_deleted_and_nothing_else(lab, deleted):
    folders = [lab.record(lab.project / "stage", 1)]
    (first,) = publish(folders)
    assert is_published(folders, register=True) == (Store.find().file is not None)
    if deleted == "run":
        lab.client.delete_run(first.run_id)
    else:
        lab.delete_version(1, with_model=deleted == "model")
    assert not is_published(folders, register=True)
    (again,) = publish(folders)
    assert again.version == (1 if deleted == "run" else 2)
    assert (again.run_id == first.run_id) == (deleted == "version")


def test_one_training_that_cannot_be_logged_holds_up_no_other(lab):
    (lab.record(pending() / "0", 0) / "run.json").write_text("{")
    with pytest.raises(WordprintError, match="1 of 2 waiting"):
        lab.train(1)
    assert lab.versions() == {1: ["champion"]}
    assert [folder.name for folder in pending().glob("[!.]*")] == ["0"]


def test_a_description_follows_the_champion_until_someone_edits_it(lab):
    def description():
        return lab.client.get_registered_model(lab.name).description

    lab.train(1)
    lab.train(2)
    wordprint.promote(lab.name, force=True)
    assert "version 2" in description()
    assert f"models:/{lab.name}@champion" in description()
    lab.client.update_registered_model(lab.name, "Ours.")
    wordprint.rollback(lab.name)
    assert description() == "Ours."


def test_lists_are_read_to_their_last_page(lab, monkeypatch):
    def one_a_page(search):
        return lambda *given, **options: search(*given, **options, max_results=1)

    lab.train(1)
    lab.train(2)
    for method in "search_model_versions", "search_registered_models", "search_experiments":
        monkeypatch.setattr(MlflowClient, method, one_a_page(getattr(MlflowClient, method)))
    assert lab.versions() == {1: ["champion"], 2: ["challenger"]}
    assert lab.train(1).alias is None


@pytest.mark.slow
@pytest.mark.parametrize("lab", ["server"], indirect=True)
def test_a_second_user_trains_under_names_of_their_own(lab, monkeypatch, caplog):
    lab.train(1)
    monkeypatch.setenv("MLFLOW_TRACKING_USERNAME", "guest")
    own = lab.train(2, name=f"{lab.name}-own")
    experiment = lab.client.get_experiment(lab.client.get_run(own.run_id).info.experiment_id)
    assert (own.alias, experiment.name) == ("champion", f"{lab.name}-guest")
    with pytest.raises(WordprintError):
        lab.train(3)
    assert "EDIT permission" in caplog.text
    assert "sync" not in caplog.text
    assert (lab.versions(), list(pending().glob("[!.]*"))) == ({1: ["champion"]}, [])
