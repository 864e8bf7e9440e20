"""The experiment that a run is logged in."""

import getpass
import os
from contextlib import suppress

from mlflow import MlflowClient, MlflowException
from mlflow.entities import Run

from wordprint.tracking.descriptions import EXPERIMENTS, VIEW_TAG, results_view
from wordprint.tracking.names import FINGERPRINT, NOTE
from wordprint.tracking.store import Store, is_denied


def start_run(
    store: Store, client: MlflowClient, experiment: str, name: str, start: int, tags: dict[str, str]
) -> Run:
    """A user whom a server does not let write to `train` gets `train-USER`."""
    try:
        place = _open(store, client, experiment, experiment)
        return client.create_run(place, start, tags, name)
    except MlflowException as error:
        if not is_denied(error):
            raise
    place = _open(store, client, f"{experiment}-{user_name()}", experiment)
    return client.create_run(place, start, tags, name)


def user_name() -> str:
    with suppress(OSError, KeyError):
        return os.environ.get("MLFLOW_TRACKING_USERNAME") or getpass.getuser()
    return ""


def _open(store: Store, client: MlflowClient, name: str, kind: str) -> str:
    found = client.get_experiment_by_name(name)
    tags = {NOTE: EXPERIMENTS.get(kind, kind), VIEW_TAG: results_view(kind)}
    if found and found.lifecycle_stage == "active":
        for key in tags.keys() - found.tags.keys():  # made by an earlier wordprint
            client.set_experiment_tag(found.experiment_id, key, tags[key])
        return found.experiment_id
    if found:
        _free_name(client, found.experiment_id, name)
    tags |= {FINGERPRINT: name, "mlflow.experimentKind": "custom_model_development"}
    return client.create_experiment(name, store.artifact_location(kind), tags)


def _free_name(client: MlflowClient, deleted: str, name: str) -> None:
    """A deleted experiment keeps its name taken, and MLflow renames only an active one."""
    client.restore_experiment(deleted)
    try:
        client.rename_experiment(deleted, f"{name} (deleted, {deleted})")
    finally:
        client.delete_experiment(deleted)
