"""Read the trials of the store's runs back."""

from collections import defaultdict

from mlflow import MlflowClient

from wordprint.tracking.names import FINGERPRINT, PARENT
from wordprint.tracking.runs import search_runs, settings_of
from wordprint.tracking.store import all_pages
from wordprint.training.tuning import Trial


def logged_trials(client: MlflowClient) -> dict[str, list[Trial]]:
    """Each run's trials, by a name like `blocks / digits svm`. Older namesakes add their id."""
    experiments = {each.experiment_id: each.name for each in all_pages(client.search_experiments)}
    runs, trials = search_runs(client, ""), defaultdict(list)
    names: dict[str, str] = {}
    for info in (run.info for run in runs if FINGERPRINT in run.data.tags):
        name = f"{experiments[info.experiment_id]} / {info.run_name}"
        names[info.run_id] = f"{name} ({info.run_id[:8]})" if name in names.values() else name
    for run in runs:
        search, _, number = run.info.run_name.rpartition(": ")[2].rpartition(" ")
        if (parent := names.get(run.data.tags.get(PARENT, ""))) and number.isdigit():
            trials[parent].append(Trial(search, int(number), settings_of(run), run.data.metrics))
    return {name: sorted(own, key=lambda trial: trial.number) for name, own in trials.items()}
