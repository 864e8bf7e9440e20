"""The one Optuna driver, for grids and for ranges: seeded, repeatable, resumed if interrupted."""

import itertools
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import optuna
from filelock import FileLock
from optuna.samplers import BruteForceSampler, RandomSampler, TPESampler
from optuna.storages.journal import JournalFileBackend, JournalStorage

from wordprint.base.files import fingerprint, project_cache
from wordprint.base.parallel import progress
from wordprint.base.source import code_fingerprint
from wordprint.base.space import Choice, Range, Value, options
from wordprint.inference.setup import Settings
from wordprint.training.search import KINDS, Search

SCORE = "selection_score"  # it picks winners, so it is never reported as a result

_STARTUP_TRIALS = 6


@dataclass(frozen=True)
class Trial:
    search: str
    number: int
    settings: Settings
    metrics: dict[str, float]
    seconds: float = field(default=0, compare=False)


def run_search(
    search: Search,
    objective: Callable[[Settings], dict[str, float]],
    *,
    inputs: object,
    seed: int,
    adaptive: bool = False,
) -> list[Trial]:
    """Maximise `objective(settings)[SCORE]`. `inputs` stands for all else that it depends on.

    Trials run one after another, each in parallel within, so results do not depend on timing.
    Only finished trials are journalled, and their count seeds the next one's sampler, so a resumed
    search ends as an unbroken one does. Only an `adaptive` search (TPE) looks at scores: one that
    feeds nested folds must not, or each fold's scored clips would shape its candidates.
    """
    code = code_fingerprint(objective.__module__, __name__)
    name = fingerprint(search, list(search.space), inputs, seed, adaptive, code)
    journal = project_cache("journals") / f"{name}.log"
    finite = None not in map(options, search.space.values())
    # Optuna's grid sampler would shuffle the points, and so lose "the first wins a tie".
    grid = list(itertools.islice(search.points(), search.trials and search.trials + 1))
    budget = min(search.trials or len(grid), len(grid)) if finite else search.trials or 1
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    with FileLock(journal.with_suffix(".lock")), warnings.catch_warnings():
        warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
        stored, study = (
            _open_journal(journal, search.name),
            optuna.create_study(direction="maximize"),
        )
        study.add_trials(stored.trials)
        for number in progress(range(len(study.trials), budget), search.name):
            own_seed = seed * 10_000 + number
            if finite and len(grid) == budget:
                study.enqueue_trial(grid[number])
            elif adaptive:
                study.sampler = TPESampler(n_startup_trials=_STARTUP_TRIALS, seed=own_seed)
            else:
                study.sampler = (BruteForceSampler if finite else RandomSampler)(own_seed)
            trial = study.ask()
            trial.set_user_attr("metrics", metrics := objective(_suggest(trial, search)))
            stored.add_trial(study.tell(trial, metrics[SCORE]))
        return [
            Trial(search.name, t.number, t.params, t.user_attrs["metrics"], _seconds(t))
            for t in stored.trials
        ]


def _seconds(trial: optuna.trial.FrozenTrial) -> float:
    return round(trial.duration.total_seconds(), 3) if trial.duration else 0


def _suggest(trial: optuna.Trial, search: Search) -> Settings:
    """The family and the classifier first, then the settings that those two have."""
    kinds = {key: _value(trial, key, search.space[key]) for key in KINDS if key in search.space}
    branch = search.branch(kinds).items()
    return kinds | {key: _value(trial, key, choice) for key, choice in branch if key not in kinds}


def _value(trial: optuna.Trial, key: str, choice: Choice) -> Value:
    if not isinstance(choice, Range):
        return trial.suggest_categorical(key, options(choice) or [])
    high: Any = (options(choice) or [choice.high])[-1]
    if choice.whole:
        return trial.suggest_int(
            key, int(choice.low), high, log=choice.log, step=int(choice.step or 1)
        )
    return trial.suggest_float(key, choice.low, high, log=choice.log, step=choice.step)


def _open_journal(journal: Path, name: str) -> optuna.Study:
    with journal.open("a+b") as file:  # a kill or a full disk can leave half a line
        file.seek(0)
        file.truncate(file.read().rfind(b"\n") + 1)
    # Optuna's own lock outlives a killed process, and `run_search` holds one that does not.
    no_lock: Any = SimpleNamespace(acquire=lambda: True, release=lambda: None)
    storage = JournalStorage(JournalFileBackend(str(journal), no_lock))
    return optuna.create_study(
        storage=storage, study_name=name, direction="maximize", load_if_exists=True
    )
