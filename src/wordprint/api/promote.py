"""`promote`: make a version the champion, unless it is clearly worse for those who use it."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from wordprint.api.inputs import Audio, Data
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

_NAMED_WORDS = 10
_FAULTS = {
    "accuracy": "is less accurate",
    "right_and_accepted": "gives fewer right answers",
    "false_accept": "accepts more other sound",
    "negatives_accepted": "accepts more of the negatives",
    "listens": "cannot listen",
    "listening_missed": "misses more words in a stream",
    "augmented_missed": "misses more words in a stream",
    "false_alarms_per_hour": "raises more false alarms an hour",
    "false_alarm_budget": "is set for more false alarms an hour",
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
    negatives: Audio = (),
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
        promotion = _contest(name, rival, version, on, negatives, pattern)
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
    name: str, champion: int, version: int, on: Data | None, negatives: Audio, pattern: str | None
) -> Promotion:
    from wordprint.api import comparisons
    from wordprint.api.evaluate import unheard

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
        with unheard(on, pair, pattern, negatives) as data:
            old, new = comparisons.outcomes_on(pair, data.clips)
            heard = comparisons.compare_listening(pair, data.clips, data.negatives)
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
        (old, new), others = stored, comparisons.unheard_negatives(pair, negatives)
        heard = comparisons.compare_short_negatives(pair, others)
        heard += comparisons.compare_listening(pair, None, others)
    if len(old.words.keys() & new.words.keys()) < gate.MIN_CLIPS:
        objection = (
            f"fewer than {gate.MIN_CLIPS} clips cannot show a difference; give more with "
            "--on DATA, or use --force"
        )
        return Promotion(name, version, contenders, objection=objection)
    tests = [*gate.compare_words(old, new), *gate.compare_others(old, new), *heard]
    words = gate.worse_words(old, new)
    return Promotion(name, version, contenders, tests, words, _objection(version, tests, words))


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
        _FAULTS[each.measure]
        + f" ({each.champion:.3f} to {each.candidate:.3f})" * (each.measure != "listens")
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
