"""Write a finished training as a record, with its model, for the store to take."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from wordprint.base import markdown
from wordprint.base.files import file_hash, fingerprint, project_root, write_json
from wordprint.datasets.ingest import describe
from wordprint.datasets.listing import Entry, Span
from wordprint.inference.storage import DESCRIPTION, save_model
from wordprint.tracking.gate import EVIDENCE, Outcomes
from wordprint.tracking.mistakes import save_mistakes
from wordprint.tracking.provenance import checksums, place_of, profile, steps_to_originals
from wordprint.tracking.record import ARTIFACTS, MODEL, RECIPE, ChildRun, RunRecord
from wordprint.tracking.trials import record_trials
from wordprint.training.data import TrainingData
from wordprint.training.train import Trained

_ORIGINS = {
    "none": "",
    "some": " Synthetic speech was added to the recordings; only recordings were scored.",
    "all": " SYNTHETIC: trained and scored on typed words alone, so no figure is one for people.",
}
_RESULTS = ("accuracy", "right_and_accepted", "holdout_f1", "test_error", "per_hour", "missed")
_MAX_WORDS = 500  # characters of a list of words


def record_training(
    folder: Path,
    trained: Trained,
    data: TrainingData,
    *,
    experiment: str,
    name: str,
    source: str,
    seconds: float,
    about: str = "A recogniser from `wordprint train`.",
    register: str | None = None,
    metrics: Mapping[str, float] | None = None,
    tags: Mapping[str, str] | None = None,
) -> None:
    """Figures and other files that are already in the folder's `artifacts` are logged with it."""
    recogniser, corpus, artifacts = trained.recogniser, data.corpus, folder / ARTIFACTS
    card, rejection = recogniser.card, recogniser.rejection
    false_accept = rejection.false_accept if rejection else None
    save_model(recogniser, folder / MODEL)
    _held_out_outcomes(trained).save(folder / MODEL)
    save_mistakes(artifacts, trained.held_out, recogniser.words, name)
    parts = {part: (place_of(own), own.fingerprint) for part, own in data.parts.items()}
    recipe = {"material": parts, "false_accept": false_accept, "md5": checksums(corpus.folder)}
    trials, listens = trained.trials, dict[str, float]()
    if trained.listening:
        listens = {"false_alarms": trained.listening.detector.false_alarms}
        # With the model's own settings, each of these trials can be refitted like any other.
        own = recogniser.setup.settings
        trials = trials + [replace(t, settings=own | t.settings) for t in trained.listening.trials]
    negatives = [_place(entry) for entry in data.negatives]
    write_json(artifacts / RECIPE, {**recipe, **listens, "negatives": negatives})
    children = record_trials(artifacts, name, trials, recogniser.setup.settings)

    words = ", ".join(recogniser.words)
    words = words if len(words) <= _MAX_WORDS else f"{words[:_MAX_WORDS]}..."
    params = recogniser.setup.settings | {"false_accept": false_accept, "words": words}
    params |= {"clips": len(corpus), "data_fingerprint": corpus.fingerprint, **listens}
    figures, tags = {**card.metrics, **(metrics or {})}, dict(tags or {})
    description = markdown.section(
        about,
        _results(figures),
        f"**Words:** {markdown.text(words)}",
        f"**Data:** {markdown.text(source)}: {describe(corpus)}.{_ORIGINS[card.synthetic]}",
        f"**Settings:** {markdown.text(markdown.settings(recogniser.setup.settings))}",
        _winners(children),
        None if corpus.folder.is_absolute() else steps_to_originals(source),
    )
    # model.json holds the hashes of the model's other files.
    model = [file_hash(folder / MODEL / file) for file in (DESCRIPTION, EVIDENCE)]
    tried = [child.params for child in children]
    scores = [child.metrics for child in children]
    RunRecord(
        experiment,
        name,
        fingerprint(
            experiment, name, data.fingerprint, params, figures, model, tried, scores, tags
        ),
        params,
        figures,
        tags
        | {
            "data": source,
            "data_fingerprint": corpus.fingerprint,
            "synthetic": card.synthetic,
            "synthetic_background": str(card.background).lower(),
        },
        description,
        children,
        register,
        fingerprint(model, tried),
        round(seconds, 1),
        profile(corpus),
    ).save(folder)


def _place(negative: Entry) -> tuple[str, Span | None]:
    """Where a negative's file is, from the project's root. One that is no file has no place."""
    if not isinstance(negative.audio, str | os.PathLike):
        return "", None
    return Path(os.path.relpath(negative.audio, project_root())).as_posix(), negative.span


def _held_out_outcomes(trained: Trained) -> Outcomes:
    """Other sound is each clip as if its word were untaught, and words made up from the clips."""
    scored, rejection = trained.held_out, trained.recogniser.rejection
    sounds = (item.sound for item in scored.clips.items)
    others = dict(zip(sounds, trained.false_accepts.tolist(), strict=True))
    for number, score in enumerate(trained.calibration.impostors if rejection else ()):
        others[f"impostor {number}"] = bool(rejection and score > rejection.threshold)
    return Outcomes.of(scored, np.ones(len(scored.clips), bool), others)


def _results(figures: Mapping[str, float]) -> str:
    lines = ["**Results on held-out clips**, with 95% intervals:\n"]
    for key, value in figures.items():
        if key.endswith(_RESULTS) and "/" not in key:
            low, high = figures.get(f"{key}_low"), figures.get(f"{key}_high")
            interval = "" if low is None else f" ({low:.3f} to {high:.3f})"
            lines.append(f"- {key}: {value:.3f}{interval}")
    return "\n".join(lines)


def _winners(children: list[ChildRun]) -> str | None:
    names = [markdown.text(child.name) for child in children if child.tags["winner"] == "true"]
    return f"**Winning trial of each search:** {'; '.join(names)}" if names else None
