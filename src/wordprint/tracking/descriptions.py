"""What the MLflow UI says of each experiment, run, version and registered model, in Markdown."""

import json
from shlex import quote

_TRIALS = (
    "Click + beside a run for its Optuna trials; each search's chosen one comes first, tagged "
    "winner = true. A run's artifacts show how the score depends on each tuned setting (optuna/) "
    "and play its worst mistakes (mistakes.html)."
)
EXPERIMENTS = {  # the UI shows only a description's first line until it is opened
    "train": "One run for each `wordprint train`. The result is unseen_speaker_balanced_accuracy, "
    f"or held_out_clip_balanced_accuracy where the speakers are unknown. {_TRIALS}",
    "recognisers": "The recogniser of each corpus, registered under its name. The result is "
    f"unseen_speaker_balanced_accuracy. {_TRIALS}",
    "blocks": "The block study, a run for each method. The best is registered, and tagged "
    "best = true. Each names words from the statistics of a spectrogram cut into n blocks, and "
    f"its result is holdout_f1. {_TRIALS}",
    "pairs": "The pair study, a run for each feature family. The run `overview` ranks them by "
    f"test_error, the mean error in telling two words apart. {_TRIALS}",
    "listening": "Each corpus's recogniser on a stream of held-out clips. The result is "
    "listening_missed, and curve.png sets it against false alarms.",
    "matching": "Whether two clips hold the same word, with no training: the encoder beside MFCC. "
    "The result is average_precision.",
}

VIEW = "results"
VIEW_TAG = f"mlflow.sharedViewState.{VIEW}"  # a saved view of an experiment's runs
_RESULTS = {
    "blocks": ["holdout_f1", "unseen_speaker_accuracy"],
    "pairs": ["test_error"],
    "listening": ["listening_missed", "false_alarms_per_hour"],
    "matching": ["average_precision"],
}
_USAGE = "### How to call it"
_MAX_SUMMARY = 3300  # characters; PostgreSQL takes 5,000 for a whole description


def results_view(experiment: str) -> str:
    """The columns that say which run and which trial did best. MLflow's own show no metric."""
    recognisers = ["unseen_speaker_balanced_accuracy", "held_out_clip_balanced_accuracy"]
    metrics = [*_RESULTS.get(experiment, recognisers), "selection_score"]
    columns = ["tags.`winner`", *(f"metrics.`{name}`" for name in metrics), "attributes.`Models`"]
    return json.dumps({"selectedColumns": columns})


def of_run(summary: str, model_id: str) -> str:
    return _with_usage(summary, f"models:/{model_id}", f"models:/{model_id}")


def of_version(run_note: str, name: str, version: int) -> str:
    return _with_usage(run_note, f"{name}/{version}", f"models:/{name}/{version}")


def of_registered_model(version_note: str, name: str, version: int) -> str:
    opening = (
        "A wordprint recogniser of spoken words. Its name stands for the version with the alias "
        f"`champion`, and wordprint last gave that to version {version}:\n\n"
    )
    return _with_usage(
        opening + version_note.partition("**Settings")[0], name, f"models:/{name}@champion"
    )


def _with_usage(note: str, model: str, uri: str) -> str:
    """Names stand only in indented code, where Markdown leaves any text as it is."""
    return f"""{note.partition(_USAGE)[0].strip()[:_MAX_SUMMARY]}

{_USAGE}

From the command line:

    wordprint predict clip.wav --model {quote(model)}

From Python:

    wordprint.predict("clip.wav", model={model!r})[0].word

From MLflow, with an audio file's path, bytes or base64:

    model = mlflow.pyfunc.load_model({uri!r})
    model.predict(pandas.DataFrame({{"audio": ["clip.wav"]}}))

### How to get its clips back

    wordprint clips {quote(model)} FOLDER
"""
