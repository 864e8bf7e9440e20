"""From searches to a recogniser: the steps that `wordprint train` and the pipeline share."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordprint.corpus.splits import Split
from wordprint.learning.driver import Trial
from wordprint.learning.fitting import Rehearsal, fit_recogniser, with_results
from wordprint.learning.material import Material
from wordprint.learning.nested import Assessor, Held, Nest, nest, tune
from wordprint.learning.recogniser import Recogniser
from wordprint.learning.setup import Search

_TUNING_CLIPS = 1500  # of each split's training clips; more would rank the setups no differently


@dataclass(frozen=True)
class Trained:
    recogniser: Recogniser
    trials: list[Trial]
    held: dict[str, Held]  # the outer folds' outcome of the whole procedure, choice included
    rehearsal: Rehearsal


def nests_for(material: Material, outer: Sequence[Split]) -> list[Nest]:
    return nest(material.corpus, outer, clips=_TUNING_CLIPS)


def tune_all(
    searches: Sequence[Search], material: Material, nests: Sequence[Nest], seed: int
) -> list[Trial]:
    return [trial for search in searches for trial in tune(search, material, nests, seed=seed)]


def conclude(
    assessor: Assessor,
    trials: Sequence[Trial],
    nests: Sequence[Nest],
    *,
    false_accept: float | None,
    folds: int = 5,
) -> Trained:
    """Score the procedure on the outer splits, and refit the last nest's choice on every clip."""
    material = assessor.material
    held = assessor.assess(trials, nests)
    setup = material.setup(nests[-1].choose(trials))
    recogniser, rehearsal = fit_recogniser(material, setup, false_accept=false_accept, folds=folds)
    return Trained(with_results(recogniser, material.corpus, held), list(trials), held, rehearsal)
