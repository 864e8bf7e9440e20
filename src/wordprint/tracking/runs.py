"""Log a record as a run with nested trials and a model: once, and whole or not at all."""

import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from mlflow import MlflowClient, MlflowException
from mlflow.entities import (
    Dataset,
    DatasetInput,
    InputTag,
    LoggedModelOutput,
    Metric,
    Param,
    Run,
    RunTag,
)
from mlflow.models import Model

from wordprint.base.errors import WordprintError
from wordprint.base.files import project_root, read_json
from wordprint.tracking import descriptions, flavor
from wordprint.tracking.experiments import start_run, user_name
from wordprint.tracking.names import FINGERPRINT, MODEL_HASH, NOTE, PARENT
from wordprint.tracking.record import ARTIFACTS, MODEL, RECIPE, RunRecord
from wordprint.tracking.registry import model_of
from wordprint.tracking.store import Store, all_pages

_SETTINGS = "wordprint.settings"  # the parameters with their types, which MLflow's own lose
_CLIP = [{"type": "string", "name": column} for column in ("path", "word", "speaker", "sha256")]


def log_run(store: Store, client: MlflowClient, folder: Path, trials_end: float) -> Run:
    """The run of the record in `folder`, logged now unless the store has it with its model.

    Runs last as long as their work did. The UI lists runs by their start, a hundred at a time,
    so the trials are dated back to end at `trials_end`, behind the parents.
    """
    record, has_model = RunRecord.load(folder), (folder / MODEL).exists()
    for found in search_runs(client, f"tags.`{FINGERPRINT}` = '{record.fingerprint}'"):
        run = client.get_run(found.info.run_id)
        if run.info.status != "FINISHED":
            with suppress(MlflowException):  # another user's
                _discard(client, run)
        elif not has_model or model_of(client, run):
            return run
    tags, now = record.tags | _origin(), time.time()
    own = {FINGERPRINT: record.fingerprint, MODEL_HASH: record.version, NOTE: record.description}
    start = _ms(now - record.seconds)
    run = start_run(store, client, record.experiment, record.name, start, tags | own)
    run_id = run.info.run_id
    try:
        model = _log_model(client, run, record, folder / MODEL) if has_model else None
        client.log_inputs(run_id, [data := _dataset(record)])
        # A model's page lists the datasets that its metrics name.
        about = {"dataset_name": data.dataset.name, "dataset_digest": data.dataset.digest}
        _log_values(client, run_id, record.params, record.metrics, model_id=model, **about)
        _log_trials(client, run, record, tags, trials_end)
        if (folder / ARTIFACTS).exists():
            client.log_artifacts(run_id, str(folder / ARTIFACTS))
        client.set_terminated(run_id, end_time=_ms(now))
    except Exception:  # not Ctrl-C, which can stop a query halfway and leave SQLite's file locked
        with suppress(Exception):  # if the store is what failed, the next writer tidies up
            _discard(client, client.get_run(run_id))
        raise
    return client.get_run(run_id)


def discard_unfinished(client: MlflowClient) -> None:
    """Remove what killed writers left. Safe only under the lock of a store on this machine."""
    for run in search_runs(
        client, f"tags.`{FINGERPRINT}` != '' and attributes.status != 'FINISHED'"
    ):
        _discard(client, run)


def find_run(client: MlflowClient, reference: str) -> Run:
    """The run with this id, or the only one with this name."""
    found = [r for r in search_runs(client, "") if reference in (r.info.run_id, r.info.run_name)]
    if len(found) != 1:
        problem = (
            f"{len(found)} runs are called {reference!r}" if found else f"no run is {reference!r}"
        )
        raise WordprintError(f"{problem}; give the Run ID that the MLflow UI shows")
    return client.get_run(found[0].info.run_id)


def run_of(model: Path) -> str:
    """The id of the run that logged the wordprint model in this folder."""
    description = model.parents[1] / "MLmodel"
    if not (description.exists() and (run_id := Model.load(description).run_id)):
        raise WordprintError(f"{model}: no run is known to have made this model")
    return run_id


def recipe_of(client: MlflowClient, run_id: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        return read_json(Path(client.download_artifacts(run_id, RECIPE, scratch)))


def settings_of(run: Run) -> dict[str, Any]:
    return json.loads(run.data.tags.get(_SETTINGS, "{}"))


def search_runs(client: MlflowClient, condition: str) -> list[Run]:
    """In every experiment that has not been deleted."""
    experiments = [each.experiment_id for each in all_pages(client.search_experiments)]
    return all_pages(client.search_runs, experiments, condition) if experiments else []


def _log_trials(
    client: MlflowClient, parent: Run, record: RunRecord, tags: dict[str, str], end: float
) -> None:
    """A search's winner is dated last, so that it heads its parent's list."""
    for child in sorted(record.children, key=lambda c: c.tags.get("winner") != "true"):
        own = tags | child.tags | {PARENT: parent.info.run_id, NOTE: child.description}
        start = end - max(child.seconds, 0.001)
        trial = client.create_run(parent.info.experiment_id, _ms(start), own, child.name)
        _log_values(client, trial.info.run_id, child.params, child.metrics)
        client.set_terminated(trial.info.run_id, end_time=_ms(end))
        end = start


def _log_values(
    client: MlflowClient,
    run_id: str,
    params: Mapping[str, Any],
    metrics: Mapping[str, float],
    **about: str | None,
) -> None:
    now = _ms(time.time())
    client.log_batch(
        run_id,
        [Metric(key, value, now, 0, **about) for key, value in metrics.items()],
        [Param(key, str(value)) for key, value in params.items()],
        [RunTag(_SETTINGS, json.dumps(params))],
    )


def _dataset(record: RunRecord) -> DatasetInput:
    name, digest = record.tags["data"], record.tags["data_fingerprint"]
    source = json.dumps({"uri": record.dataset.get("uri", name)})
    schema = json.dumps({"mlflow_colspec": _CLIP})
    dataset = Dataset(name, digest, "local", source, schema, json.dumps(record.dataset))
    return DatasetInput(dataset, [InputTag("mlflow.data.context", "training")])


def _log_model(client: MlflowClient, run: Run, record: RunRecord, folder: Path) -> str:
    run_id, params = run.info.run_id, {key: str(value) for key, value in record.params.items()}
    name = re.sub(r"""[/:.%"']""", "_", record.name)  # what MLflow forbids there
    note = {NOTE: record.description}
    model = client.create_logged_model(run.info.experiment_id, name, run_id, note, params).model_id
    client.log_outputs(run_id, [LoggedModelOutput(model, 0)])
    with tempfile.TemporaryDirectory() as scratch:
        flavor.package(folder, Path(scratch) / MODEL, run_id=run_id, model_id=model)
        client.log_model_artifacts(model, str(Path(scratch) / MODEL))
    client.finalize_logged_model(model, "READY")
    client.set_tag(run_id, NOTE, descriptions.of_run(record.description, model))
    return model


def _discard(client: MlflowClient, run: Run) -> None:
    run = client.get_run(run.info.run_id)
    if model := model_of(client, run):
        client.delete_logged_model(model.model_id)
    for each in [*search_runs(client, f"tags.`{PARENT}` = '{run.info.run_id}'"), run]:
        client.set_terminated(each.info.run_id, "KILLED")
        client.delete_run(each.info.run_id)


def _ms(seconds: float) -> int:
    return round(seconds * 1000)


def _origin() -> dict[str, str]:
    tags = {"mlflow.source.name": "wordprint", "dvc_experiment": os.environ.get("DVC_EXP_NAME", "")}
    tags["mlflow.user"] = user_name()
    with suppress(OSError):
        git = subprocess.run(
            ["git", "rev-parse", "HEAD"], cwd=project_root(), capture_output=True, text=True
        )
        tags["mlflow.source.git.commit"] = "" if git.returncode else git.stdout.strip()
    return {key: value for key, value in tags.items() if value}
