"""`promote`: make a version the champion, unless it is clearly worse for those who use it."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from wordprint.api.inputs import Data
from wordprint.api.predict import load
from wordprint.base.errors import WordprintError
from wordprint.inference.estimate import Estimate
from wordprint.inference.recogniser import Recogniser
from wordprint.tracking import gate
from wordprint.tracking.gate import Comparison, Outcomes
from wordprint.tracking.model_uri import locate
from wordprint.tracking.names import CHALLENGER, CHAMPION
from wordprint.tracking.registry import Registry
from wordprint.tracking.store import Store

_ENOUGH_OTHERS = 30  # clips of other sound; with fewer, made-up words are added
_IMPOSTORS = 300
_NAMED_WORDS = 10
_FAULTS = {
    "accuracy": "is less accurate",
    "right_and_accepted": "gives fewer right answers",
    "false_accept": "accepts more other sound",
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Contender:
    role: str  # "champion" or "candidate"
    version: int
    features: str
    accuracy: Estimate | None
    evidence: str  # what the accuracy was measured on


@dataclass(frozen=True)
class Promotion:
    name: str
    version: int
    contenders: list[Contender]
    comparisons: list[Comparison] = field(default_factory=list)
    worse_words: dict[str, tuple[float, float]] = field(default_factory=dict)
    objection: str | None = None  # why it is refused unless forced


class RefusedError(WordprintError):
    """A version was not promoted. `promotion` holds the figures that decided it."""

    def __init__(self, promotion: Promotion) -> None:
        super().__init__(f"not promoted: {promotion.objection}")
        self.promotion, self.contenders = promotion, promotion.contenders


def promote(
    name: str,
    version: int | None = None,
    *,
    on: Data | None = None,
    force: bool = False,
    check: bool = False,
    pattern: str | None = None,
) -> Promotion:
    """Make a version, by default the challenger, the champion. `check` changes nothing.

    One that is clearly worse, or cannot be compared, raises `RefusedError` unless it is forced.
    """
    with Store.existing().open() as client:
        aliases, rival = Registry(client).aliases(name), Registry(client).last_champion(name)
    version = aliases.get(CHALLENGER) if version is None else version
    if version is None:
        raise WordprintError(
            f"{name} has no challenger; name a version, as `wordprint models` lists them"
        )
    if version == aliases.get(CHAMPION):
        log.info("%s version %d is the champion already.", name, version)
        return Promotion(name, version, [])
    load(f"models:/{name}/{version}")
    if rival and rival != version:
        promotion = _contest(name, rival, version, on, pattern)
    else:
        log.warning("No champion of %s is left to compare with.", name)
        promotion = Promotion(name, version, [])
    if promotion.objection and not force:
        raise RefusedError(promotion)
    if check:
        log.info("%s version %d would be promoted.", name, version)
        return promotion
    with Store.find().open(write=True) as client:
        if Registry(client).aliases(name).get(CHAMPION) != aliases.get(CHAMPION):
            raise WordprintError(
                f"the champion of {name} changed during the comparison; promote again"
            )
        Registry(client).set_champion(name, version)
    log.info("%s version %d is now the champion.", name, version)
    return promotion


def _contest(
    name: str, champion: int, version: int, on: Data | None, pattern: str | None
) -> Promotion:
    try:
        folders = [locate(f"models:/{name}/{number}").folder for number in (champion, version)]
        pair = list(map(load, folders))
    except WordprintError as error:
        objection = f"the champion cannot be loaded ({error}); use --force to replace it"
        return Promotion(name, version, [], objection=objection)
    contenders = [
        _contender("champion", champion, pair[0]),
        _contender("candidate", version, pair[1]),
    ]
    if on is not None:
        old, new = _on_new_clips(pair, on, pattern)
        contenders = [
            replace(each, accuracy=outcomes.accuracy(), evidence="clips that neither trained on")
            for each, outcomes in zip(contenders, (old, new), strict=True)
        ]
    else:
        folds = {model.card.evidence and model.card.evidence.folds for model in pair}
        stored = list(filter(None, map(Outcomes.load, folders)))
        if not (len(folds) == 1 and all(folds) and len(stored) == 2):
            objection = (
                f"versions {champion} and {version} do not both hold outcomes for the same real "
                "clips and folds; compare them on recordings that neither trained on with "
                "--on DATA, or use --force"
            )
            return Promotion(name, version, contenders, objection=objection)
        old, new = stored
    if len(old.words.keys() & new.words.keys()) < gate.MIN_CLIPS:
        objection = (
            f"fewer than {gate.MIN_CLIPS} clips cannot show a difference; give more with "
            "--on DATA, or use --force"
        )
        return Promotion(name, version, contenders, objection=objection)
    comparisons = [*gate.compare_words(old, new), *gate.compare_others(old, new)]
    words = gate.worse_words(old, new)
    return Promotion(
        name, version, contenders, comparisons, words, _objection(version, comparisons, words)
    )


def _contender(role: str, version: int, model: Recogniser) -> Contender:
    features, held_out = model.setup.family.name, model.card.evidence
    if not held_out:
        return Contender(role, version, features, None, "synthetic speech")
    evidence = f"{held_out.protocol.replace('_', ' ')} folds {held_out.folds[:8]}"
    return Contender(role, version, features, held_out.accuracy, evidence)


def _objection(
    version: int, comparisons: Sequence[Comparison], words: Collection[str]
) -> str | None:
    faults = [
        f"{_FAULTS[each.measure]} ({each.champion:.3f} to {each.candidate:.3f})"
        for each in comparisons
        if each.worse
    ]
    if not faults:
        return None
    named = ", ".join(map(repr, list(words)[:_NAMED_WORDS])) + ", ..." * (len(words) > _NAMED_WORDS)
    where = f" Words that got worse: {named}." if words else ""
    return (
        f"beside the champion, version {version} {' and '.join(faults)}.{where} "
        "Improve it, or use --force"
    )


def _on_new_clips(pair: Sequence[Recogniser], data: Data, pattern: str | None) -> list[Outcomes]:
    """A word that only one of them knows counts against the other."""
    from wordprint.api.evaluate import unheard
    from wordprint.training.evaluation import score
    from wordprint.training.feature_cache import extract_clips
    from wordprint.training.impostors import impostors

    with unheard(data, pair, pattern) as new:
        corpus = new.clips
        scored = [score(model, corpus) for model in pair]
        if not (taught := (scored[0].truth >= 0) | (scored[1].truth >= 0)).any():
            raise WordprintError(
                "neither version knows any word of that data, so it cannot compare them"
            )
        count = _IMPOSTORS if np.sum(~taught) < _ENOUGH_OTHERS else 0
        made = impostors(corpus, np.flatnonzero(corpus.spoken), count)
    outcomes = []
    for model, own in zip(pair, scored, strict=True):
        accepted = own.accepted[~taught].tolist()
        if made:
            features = extract_clips(model.setup.family, made, local=True)
            accepted += model.decide(features).accepted.tolist()
        outcomes.append(Outcomes.of(own, taught, {str(n): a for n, a in enumerate(accepted)}))
    return outcomes
