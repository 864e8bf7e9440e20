"""A run's Optuna trials: as nested runs, as figures, and as studies for Optuna's dashboard."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from wordprint.base import markdown
from wordprint.base.drawing import BLUE, GREY, RED, figure
from wordprint.base.tables import save_table
from wordprint.inference.setup import Settings
from wordprint.tracking.record import ChildRun
from wordprint.training.tuning import SCORE, Trial

# For trials that choose no model. Their folds differ, so they must not sort among those that do.
SWEEP_SCORE = "sweep_score"

_LOGARITHMIC = 12  # a setting whose values span this factor gets a logarithmic axis
_COLUMNS = 3  # of slices


def as_sweep(trial: Trial) -> Trial:
    metrics = {SWEEP_SCORE if key == SCORE else key: v for key, v in trial.metrics.items()}
    return replace(trial, metrics=metrics)


def record_trials(
    artifacts: Path, parent: str, trials: Sequence[Trial], final: Settings
) -> list[ChildRun]:
    """Write the trials' table and each search's figures. `final` are the model's settings."""
    if trials:
        keys = list(dict.fromkeys(key for t in trials for key in [*t.settings, *t.metrics]))
        rows = ([t.search, t.number, *map((t.settings | t.metrics).get, keys)] for t in trials)
        save_table(artifacts / "trials.csv", ["search", "number", *keys], rows)
    children = []
    for search, own in by_search(trials).items():
        winner, keys = _winner(own, final), tuned(own)
        if keys:
            _draw(artifacts / "optuna" / search.replace("/", "_"), own, winner)
        for trial in own:
            tags = {"search": search, "winner": str(trial is winner).lower()}
            varied = markdown.settings({k: v for k, v in trial.settings.items() if k in keys})
            note = (
                f"{'**The winner:** trial' if trial is winner else 'Trial'} {trial.number} of the "
                f"{len(own)} in the search {markdown.text(search)}, with "
                f"{markdown.text(varied or 'nothing tuned')}. Its {_score_name(trial)} comes from "
                "training clips and only ranks this search's trials; results are in the parent run."
            )
            name = f"{parent}: {search} {trial.number}"
            children.append(
                ChildRun(name, dict(trial.settings), trial.metrics, tags, note, trial.seconds)
            )
    return children


def by_search(trials: Sequence[Trial]) -> dict[str, list[Trial]]:
    searches = dict.fromkeys(trial.search for trial in trials)
    return {search: [trial for trial in trials if trial.search == search] for search in searches}


def tuned(trials: Sequence[Trial]) -> list[str]:
    """The settings that take more than one value."""
    keys = dict.fromkeys(key for trial in trials for key in trial.settings)
    return [key for key in keys if len(_values(trials, key)) > 1]


def to_study(trials: Sequence[Trial], name: str, storage: Any = None) -> optuna.Study:
    """One search as a study, over the ranges that its trials covered."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    space: dict[str, BaseDistribution] = {}
    for key in tuned(trials):
        values = _values(trials, key)
        listed = 2 * len(values) <= len(trials)  # as a range, its gaps would seem to matter
        space[key] = CategoricalDistribution(values) if listed else _distribution(values)
    study = optuna.create_study(storage=storage, study_name=name, direction="maximize")
    for trial in trials:
        params = {key: trial.settings[key] for key in space if key in trial.settings}
        ranges = {key: space[key] for key in params}
        study.add_trial(
            optuna.create_trial(params=params, distributions=ranges, value=_score(trial))
        )
    return study


def _winner(trials: Sequence[Trial], final: Settings) -> Trial | None:
    """The first of the best. Of a sweep, the trial whose values the model took, if any."""
    if SCORE in trials[0].metrics:
        return max(trials, key=_score)
    keys = tuned(trials)
    return next((t for t in trials if all(t.settings[k] == final.get(k) for k in keys)), None)


def _score_name(trial: Trial) -> str:
    return SCORE if SCORE in trial.metrics else SWEEP_SCORE


def _score(trial: Trial) -> float:
    return trial.metrics[_score_name(trial)]


def _values(trials: Sequence[Trial], key: str) -> list[Any]:
    return list(dict.fromkeys(t.settings[key] for t in trials if key in t.settings))


def _distribution(values: list[Any]) -> BaseDistribution:
    if not (kinds := set(map(type, values))) <= {int, float}:
        return CategoricalDistribution(values)
    low, high = min(values), max(values)
    log = low > 0 and high >= _LOGARITHMIC * low and np.median(values) < (low + high) / 3
    return (IntDistribution if kinds == {int} else FloatDistribution)(low, high, log=bool(log))


def _draw(folder: Path, trials: Sequence[Trial], winner: Trial | None) -> None:
    """Optuna's three views. Its own plotting functions take several times as long."""
    title, score, keys = trials[0].search, _score_name(trials[0]), tuned(trials)
    study, scores = to_study(trials, title), list(map(_score, trials))

    def scatter(axes: Any, shown: Sequence[Trial], places: Sequence[Any]) -> None:
        axes.plot(places, list(map(_score, shown)), "o", c=BLUE, alpha=0.7, label="trial")
        if winner and winner in shown:
            place = places[shown.index(winner)]
            axes.plot([place], [_score(winner)], "*", c=RED, ms=14, label="winner")

    with _panels(folder / "history.png") as (axes,):
        axes.step(range(len(scores)), np.maximum.accumulate(scores), c=GREY, where="post")
        scatter(axes, trials, range(len(trials)))
        axes.set(title=f"{title}: each trial, and the best so far", xlabel="trial", ylabel=score)
        axes.locator_params("x", integer=True)
        axes.legend()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        shares = optuna.importance.get_param_importances(study) if np.ptp(scores) else {}
    with _panels(folder / "importances.png") as (axes,):
        bars = axes.barh(list(shares)[::-1], list(shares.values())[::-1], color=BLUE)
        axes.bar_label(bars, fmt=" %.2f")
        method = f"PED-ANOVA, {len(trials)} trials" if shares else "none, as all trials tie"
        axes.set(title=f"{title}: importances", xlabel=method, xlim=(0, 1.1))
    with _panels(folder / "slices.png", len(keys)) as panels:
        for axes, key in zip(panels, keys, strict=True):
            shown = [trial for trial in trials if key in trial.settings]
            places, kind = [t.settings[key] for t in shown], _distribution(_values(trials, key))
            named = isinstance(kind, CategoricalDistribution)
            scatter(axes, shown, list(map(str, places)) if named else places)
            axes.set(xlabel=key, xmargin=0.1)
            if isinstance(kind, IntDistribution):
                axes.locator_params("x", integer=True)
            if isinstance(kind, IntDistribution | FloatDistribution) and kind.log:
                axes.set_xscale("log")
                axes.minorticks_off()
                ticks = sorted({float(f"{v:.1g}") for v in np.geomspace(kind.low, kind.high, 5)})
                axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        panels[0].set(ylabel=score)
        panels[0].set_title(f"{title}: the score by setting{' (★ won)' * bool(winner)}", loc="left")


@contextmanager
def _panels(path: Path, count: int = 1) -> Iterator[list[Any]]:
    """With fixed margins, as fitting them would draw everything twice."""
    rows, columns = math.ceil(count / _COLUMNS), min(count, _COLUMNS)
    width, height = 3.5 + 2.5 * columns, 3 * rows
    with figure(path, rows, columns, size=(width, height), sharey=True, squeeze=False) as grid:
        canvas = grid[0, 0].figure
        canvas.set_layout_engine(None)
        canvas.subplots_adjust(1.1 / width, 0.5 / height, 0.97, 1 - 0.35 / height, 0.1, 0.3)
        for spare in grid.flat[count:]:
            spare.remove()
        yield list(grid.flat[:count])
