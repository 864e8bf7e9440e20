"""Read the trials of the store's runs back."""

from collections import defaultdict
from datetime import datetime

from mlflow import MlflowClient

from wordprint.tracking.names import FINGERPRINT, PARENT
from wordprint.tracking.runs import search_runs, settings_of
from wordprint.tracking.store import all_pages
from wordprint.training.tuning import Trial


def logged_trials(client: MlflowClient) -> dict[str, list[Trial]]:
    """Each run's trials, under a name such as `blocks / digits svm (05 Jan 18:36, 3f2a)`."""
    experiments = {each.experiment_id: each.name for each in all_pages(client.search_experiments)}
    runs, trials = search_runs(client, ""), defaultdict(list)
    names = {
        run.info.run_id: f"{experiments[run.info.experiment_id]} / {run.info.run_name} "
        f"({datetime.fromtimestamp(run.info.start_time / 1000):%d %b %H:%M}, {run.info.run_id[:4]})"
        for run in runs
        if FINGERPRINT in run.data.tags
    }
    for run in runs:
        search, _, number = run.info.run_name.rpartition(": ")[2].rpartition(" ")
        if (parent := names.get(run.data.tags.get(PARENT))) and number.isdigit():
            trials[parent].append(Trial(search, int(number), settings_of(run), run.data.metrics))
    return {name: sorted(own, key=lambda trial: trial.number) for name, own in trials.items()}
