"""Log a record as a run with nested trials and a model: once, and whole or not at all."""

import getpass
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from mlflow import MlflowClient
from mlflow.entities import Dataset, DatasetInput, LoggedModelOutput, Metric, Param, Run, RunTag

from wordprint.base.errors import WordprintError
from wordprint.base.files import project_root
from wordprint.tracking import flavor
from wordprint.tracking.names import FINGERPRINT, MODEL_HASH
from wordprint.tracking.record import ARTIFACTS, MODEL, RunRecord
from wordprint.tracking.registry import model_id
from wordprint.tracking.store import Store

_PARENT = "mlflow.parentRunId"
_SETTINGS = "wordprint.settings"  # the parameters with their types, which MLflow's own lose


def log_run(store: Store, client: MlflowClient, folder: Path) -> Run:
    """The run of the record in `folder`, logged now unless the store has it."""
    record = RunRecord.load(folder)
    experiment = _experiment(store, client, record.experiment)
    for run in client.search_runs([experiment], f"tags.`{FINGERPRINT}` = '{record.fingerprint}'"):
        if run.info.status == "FINISHED":
            return client.get_run(run.info.run_id)
        _discard(client, run)
    tags = record.tags | _provenance()
    own = {FINGERPRINT: record.fingerprint, "mlflow.note.content": record.description}
    own[MODEL_HASH] = record.version
    run_id = client.create_run(experiment, tags=tags | own, run_name=record.name).info.run_id
    try:
        _log_values(client, run_id, record.params, record.metrics)
        dataset = Dataset(record.tags["data"], record.tags["data_fingerprint"], "code", "{}")
        client.log_inputs(run_id, [DatasetInput(dataset)])
        for child in record.children:
            trial = client.create_run(
                experiment, tags=tags | {_PARENT: run_id}, run_name=child.name
            )
            _log_values(client, trial.info.run_id, child.params, child.metrics)
            client.set_terminated(trial.info.run_id)
        if (folder / ARTIFACTS).exists():
            client.log_artifacts(run_id, str(folder / ARTIFACTS))
        if (folder / MODEL).exists():
            _log_model(client, experiment, run_id, record, folder / MODEL)
        client.set_terminated(run_id)
    except BaseException:
        with suppress(Exception):  # if the store is what failed, the next writer tidies up
            _discard(client, client.get_run(run_id))
        raise
    return client.get_run(run_id)


def discard_unfinished(client: MlflowClient) -> None:
    """Remove what killed writers left. Safe only under the lock of a store on this machine."""
    experiments = [experiment.experiment_id for experiment in client.search_experiments()]
    unfinished = f"tags.`{FINGERPRINT}` != '' and attributes.status != 'FINISHED'"
    for run in client.search_runs(experiments, unfinished):
        _discard(client, run)


def find_run(client: MlflowClient, reference: str) -> Run:
    """The run with this id, or the only one with this name."""
    experiments = [experiment.experiment_id for experiment in client.search_experiments()]
    runs = client.search_runs(experiments, max_results=50_000)
    found = [run for run in runs if reference in (run.info.run_id, run.info.run_name)]
    if len(found) != 1:
        problem = (
            f"{len(found)} runs are called {reference!r}" if found else f"no run is {reference!r}"
        )
        raise WordprintError(f"{problem}; give the Run ID that the MLflow UI shows")
    return client.get_run(found[0].info.run_id)


def settings_of(run: Run) -> dict[str, Any]:
    return json.loads(run.data.tags.get(_SETTINGS, "{}"))


def _experiment(store: Store, client: MlflowClient, name: str) -> str:
    found = client.get_experiment_by_name(name)
    if found is None:
        tags = {FINGERPRINT: name, "mlflow.experimentKind": "custom_model_development"}
        return client.create_experiment(name, store.artifact_location(name), tags)
    if found.lifecycle_stage != "active":
        client.restore_experiment(found.experiment_id)
    return found.experiment_id


def _log_values(
    client: MlflowClient, run_id: str, params: Mapping[str, Any], metrics: Mapping[str, float]
) -> None:
    client.log_batch(
        run_id,
        _metrics(metrics),
        [Param(key, str(value)) for key, value in params.items()],
        [RunTag(_SETTINGS, json.dumps(params))],
    )


def _metrics(metrics: Mapping[str, float], model: str | None = None) -> list[Metric]:
    now = int(time.time() * 1000)
    return [Metric(key, value, now, 0, model_id=model) for key, value in metrics.items()]


def _log_model(
    client: MlflowClient, experiment: str, run_id: str, record: RunRecord, folder: Path
) -> None:
    params = {key: str(value) for key, value in record.params.items()}
    model = client.create_logged_model(experiment, MODEL, run_id, params=params).model_id
    client.log_outputs(run_id, [LoggedModelOutput(model, 0)])
    with tempfile.TemporaryDirectory() as scratch:
        flavor.package(folder, Path(scratch) / MODEL, run_id=run_id, model_id=model)
        client.log_model_artifacts(model, str(Path(scratch) / MODEL))
    client.log_batch(run_id, _metrics(record.metrics, model))
    client.finalize_logged_model(model, "READY")


def _discard(client: MlflowClient, run: Run) -> None:
    run = client.get_run(run.info.run_id)
    if model := model_id(run):
        with suppress(Exception):  # already deleted, by a discard that was itself cut short
            client.delete_logged_model(model)
    children = client.search_runs(
        [run.info.experiment_id], f"tags.`{_PARENT}` = '{run.info.run_id}'"
    )
    for each in [*children, run]:
        client.set_terminated(each.info.run_id, "KILLED")
        client.delete_run(each.info.run_id)


def _provenance() -> dict[str, str]:
    tags = {"mlflow.source.name": "wordprint", "dvc_experiment": os.environ.get("DVC_EXP_NAME", "")}
    with suppress(OSError, KeyError):
        tags["mlflow.user"] = getpass.getuser()
    with suppress(OSError):
        git = subprocess.run(
            ["git", "rev-parse", "HEAD"], cwd=project_root(), capture_output=True, text=True
        )
        tags["mlflow.source.git.commit"] = "" if git.returncode else git.stdout.strip()
    return {key: value for key, value in tags.items() if value}
