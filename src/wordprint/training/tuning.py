"""The one Optuna driver, for grids and for ranges: seeded, repeatable, resumed if interrupted."""

import math
import random
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import optuna
from filelock import FileLock
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.samplers import BaseSampler, PartialFixedSampler, RandomSampler, TPESampler
from optuna.storages.journal import JournalFileBackend, JournalStorage
from optuna.trial import TrialState

from wordprint.base.files import fingerprint, project_cache
from wordprint.base.parallel import progress
from wordprint.base.source import code_fingerprint
from wordprint.base.space import Choice, Range, options
from wordprint.inference.setup import Search, Settings

SCORE = "selection_score"  # it picks winners, so it is never reported as a result

_STARTUP_TRIALS = 6


@dataclass(frozen=True)
class Trial:
    search: str
    number: int
    settings: Settings
    metrics: dict[str, float]


def run_search(
    search: Search,
    objective: Callable[[Settings], dict[str, float]],
    *,
    inputs: object,
    seed: int,
    adaptive: bool = False,
) -> list[Trial]:
    """Maximise `objective(settings)[SCORE]`. `inputs` stands for all else that it depends on.

    Trials run one after another and spread their own work, so results do not depend on timing.
    Each trial's sampler is seeded by the count of finished ones, so a resumed search ends as an
    unbroken one does. Only an `adaptive` search looks at scores to propose settings: one that
    feeds nested folds must not, or each fold's scored clips would shape its candidates.
    """
    code = code_fingerprint(objective.__module__, __name__)
    name = fingerprint(search.space, list(search.space), inputs, seed, adaptive, code)
    journal = project_cache("journals") / f"{name}.log"
    grid = _grid(search, seed, adaptive)
    budget = len(grid) if grid is not None else search.trials or 1
    space = {key: _distribution(choice) for key, choice in search.space.items()}
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    with FileLock(journal.with_suffix(".lock")), warnings.catch_warnings():
        warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
        study = _resume(str(journal))
        done = len(study.get_trials(states=[TrialState.COMPLETE]))
        for number in progress(range(done, budget), search.name):
            point = grid[number] if grid is not None else None
            study.sampler = _sampler(point, seed * 10_000 + number, adaptive)
            trial = study.ask(space)
            metrics = objective(trial.params)
            trial.set_user_attr("metrics", metrics)
            study.tell(trial, metrics[SCORE])
        finished = study.get_trials(states=[TrialState.COMPLETE])[:budget]
    return [
        Trial(search.name, n, t.params, t.user_attrs["metrics"]) for n, t in enumerate(finished)
    ]


class _NoLock:
    """Optuna's own lock outlives a killed process, and `run_search` holds one that does not."""

    def acquire(self) -> bool:
        return True

    def release(self) -> None:
        pass


def _resume(journal: str) -> optuna.Study:
    with open(journal, "a+b") as file:  # a kill or a full disk can leave half a line
        file.seek(0)
        file.truncate(file.read().rfind(b"\n") + 1)
    lock: Any = _NoLock()
    storage = JournalStorage(JournalFileBackend(journal, lock))
    study = optuna.create_study(
        storage=storage, study_name="search", direction="maximize", load_if_exists=True
    )
    for trial in study.get_trials(states=[TrialState.RUNNING]):
        study.tell(trial.number, state=TrialState.FAIL)
    return study


def _grid(search: Search, seed: int, adaptive: bool) -> list[Settings] | None:
    """Every point in order, or a seeded sample without repeats; None if a sampler must choose."""
    axes = {key: values for key, choice in search.space.items() if (values := options(choice))}
    size = math.prod(map(len, axes.values()))
    budget = min(search.trials or size, size)
    if len(axes) < len(search.space) or (adaptive and budget < size):
        return None
    places = range(size) if budget == size else random.Random(seed).sample(range(size), budget)
    return [_point(axes, place) for place in places]


def _point(axes: Mapping[str, list[Any]], place: int) -> Settings:
    point = {}
    for key, values in reversed(list(axes.items())):
        place, index = divmod(place, len(values))
        point[key] = values[index]
    return point


def _sampler(point: Settings | None, seed: int, adaptive: bool) -> BaseSampler:
    if point is not None:
        return PartialFixedSampler(point, RandomSampler(seed))
    return (
        TPESampler(n_startup_trials=_STARTUP_TRIALS, seed=seed) if adaptive else RandomSampler(seed)
    )


def _distribution(choice: Choice) -> optuna.distributions.BaseDistribution:
    if not isinstance(choice, Range):
        return CategoricalDistribution(options(choice) or [])
    high: Any = (options(choice) or [choice.high])[-1]
    if choice.whole:
        return IntDistribution(int(choice.low), high, log=choice.log, step=int(choice.step or 1))
    return FloatDistribution(choice.low, high, log=choice.log, step=choice.step)
