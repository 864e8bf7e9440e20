"""Write a finished training as a record, with its model, for the store to take."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from wordprint.base.files import file_hash, fingerprint, project_root, write_json
from wordprint.base.tables import save_table
from wordprint.datasets.ingest import describe
from wordprint.inference.recogniser import Recogniser
from wordprint.inference.storage import DESCRIPTION, save_model
from wordprint.tracking.record import ARTIFACTS, MODEL, ChildRun, RunRecord
from wordprint.training.data import TrainingData
from wordprint.training.tuning import Trial

RECIPE = "recipe.json"  # an artifact: what `register` needs to refit one of the run's trials

_ORIGINS = {
    "none": "",
    "some": " Synthetic speech was added to the recordings; only recordings were scored.",
    "all": " SYNTHETIC: trained and scored on typed words alone, so no figure is one for people.",
}


def record_training(
    folder: Path,
    recogniser: Recogniser,
    material: TrainingData,
    trials: Sequence[Trial],
    *,
    experiment: str,
    name: str,
    data: str,
    register: str | None = None,
    metrics: Mapping[str, float] | None = None,
) -> RunRecord:
    """Figures and other files that are already in the folder's `artifacts` are logged with it."""
    card, rejection = recogniser.card, recogniser.rejection
    false_accept = rejection.false_accept if rejection else None
    save_model(recogniser, folder / MODEL)
    parts = {
        part: (os.path.relpath(c.folder, _base(c.folder)), c.fingerprint)
        for part, c in material.parts.items()
    }
    write_json(folder / ARTIFACTS / RECIPE, {"material": parts, "false_accept": false_accept})
    if trials:
        columns = list(
            dict.fromkeys(key for trial in trials for key in [*trial.settings, *trial.metrics])
        )
        rows = ([t.search, t.number, *map((t.settings | t.metrics).get, columns)] for t in trials)
        save_table(folder / ARTIFACTS / "trials.csv", ["search", "number", *columns], rows)
    params = recogniser.setup.settings | {"false_accept": false_accept}
    figures = {**card.metrics, **(metrics or {})}
    model = file_hash(folder / MODEL / DESCRIPTION)  # which holds its other files' hashes
    record = RunRecord(
        experiment,
        name,
        fingerprint(
            experiment,
            name,
            material.fingerprint,
            params,
            [(t.settings, t.metrics) for t in trials],
            figures,
            model,
        ),
        params,
        figures,
        {
            "data": data,
            "data_fingerprint": material.corpus.fingerprint,
            "synthetic": card.synthetic,
            "synthetic_background": str(card.background).lower(),
        },
        f"{describe(material.corpus)}.{_ORIGINS[card.synthetic]}",
        [ChildRun(f"{name}: {t.search} {t.number}", dict(t.settings), t.metrics) for t in trials],
        register,
        fingerprint(model, [trial.settings for trial in trials]),
    )
    record.save(folder)
    return record


def _base(folder: Path) -> Path:
    """A stage's paths start at its own folder, which for an experiment is not the root."""
    return project_root() if folder.is_absolute() else Path.cwd()
