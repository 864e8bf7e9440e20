"""Set two versions side by side on the same recordings: the evidence behind `promote`."""

from collections.abc import Sequence

import numpy as np

from wordprint.api.evaluate import false_alarms
from wordprint.api.inputs import Audio, negative_entries
from wordprint.audio.clip import Clip
from wordprint.base.errors import WordprintError
from wordprint.base.labels import label_key
from wordprint.datasets import splits
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.listing import Entry, Finding
from wordprint.datasets.negatives import as_clips, hash_of
from wordprint.inference.recogniser import Recogniser
from wordprint.studies.listening.scoring import between_pauses
from wordprint.tracking.gate import MIN_CLIPS, Comparison, Outcomes, compare_errors
from wordprint.training.evaluation import score
from wordprint.training.feature_cache import extract_clips
from wordprint.training.impostors import impostors

_ENOUGH_OTHERS = 30  # clips of other sound; with fewer, made-up words are added
_IMPOSTORS = 300
_STREAMED = 300  # clips
_ALARM_SECONDS = 2  # two versions' false alarms within one such stretch are the same alarm


def outcomes_on(pair: Sequence[Recogniser], clips: Corpus) -> list[Outcomes]:
    """A word that only one of them knows counts against the other."""
    scored = [score(model, clips) for model in pair]
    if not (taught := (scored[0].truth >= 0) | (scored[1].truth >= 0)).any():
        raise WordprintError(
            "neither version knows any word of that data, so it cannot compare them"
        )
    count = _IMPOSTORS if np.sum(~taught) < _ENOUGH_OTHERS else 0
    made = impostors(clips, np.flatnonzero(taught & clips.spoken), count)
    outcomes = []
    for model, own in zip(pair, scored, strict=True):
        accepted = own.accepted[~taught].tolist() + _accepted(model, made)
        outcomes.append(Outcomes.of(own, taught, {str(n): a for n, a in enumerate(accepted)}))
    return outcomes


def unheard_negatives(pair: Sequence[Recogniser], negatives: Audio) -> list[Entry]:
    heard = {each for model in pair for each in model.card.clips}
    given = negative_entries(negatives)
    if given and not (given := [entry for entry in given if hash_of(entry) not in heard]):
        raise WordprintError("all of those negatives were trained on; give other recordings")
    return given


def compare_short_negatives(
    pair: Sequence[Recogniser], negatives: Sequence[Entry]
) -> list[Comparison]:
    """Those that are short enough for `predict`."""
    clips = [clip for _, clip in as_clips(negatives)]
    spoken = [clip for clip in clips if clip.status == "ok"]
    old, new = (np.flatnonzero(_accepted(model, spoken)).tolist() for model in pair)
    return [compare_errors("negatives_accepted", old, new, len(clips))] if clips else []


def compare_listening(
    pair: Sequence[Recogniser], clips: Corpus | None, negatives: Sequence[Entry]
) -> list[Comparison]:
    """What the recordings cannot show is compared by the two models' own estimates."""
    old, new = (model.detector for model in pair)
    if not (old and new):
        return [Comparison("listens", 1, 0, worse=True)] if old else []
    comparisons, hours = [_missed(pair, clips) if clips else _estimated_misses(pair)], 0.0
    if negatives:
        unreadable: list[Finding] = []
        heard = [false_alarms(model, negatives, unreadable) for model in pair]
        if unreadable:
            raise WordprintError(f"{unreadable[0].path}: {unreadable[0].detail}")
        before, after = (
            {(d.path, d.start // _ALARM_SECONDS) for d in each.detections} for each in heard
        )
        if hours := heard[0].hours:
            comparisons.append(compare_errors("false_alarms_per_hour", before, after, hours))
    more = new.false_alarms - old.false_alarms
    if not hours or 0 < more * hours < MIN_CLIPS:
        budgets = old.false_alarms, new.false_alarms
        comparisons.append(Comparison("false_alarm_budget", *budgets, worse=more > 0))
    return comparisons


def _missed(pair: Sequence[Recogniser], clips: Corpus) -> Comparison:
    """Each clip between pauses, in a stream."""
    keys = list(map(label_key, clips.words.tolist()))
    places = [{label_key(word): n for n, word in enumerate(model.words)} for model in pair]
    truths = np.array([[own.get(key, -1) for key in keys] for own in places])
    rows = splits.at_most(clips, np.flatnonzero(truths.max(axis=0) >= 0), _STREAMED)
    missed = []
    for model, truth in zip(pair, truths, strict=True):
        known = rows[(truth[rows] >= 0) & clips.spoken[rows]]
        if model.detector and len(known):
            known = known[between_pauses(model.detector, clips, known, truth[known])[0] > 0]
        missed.append(np.setdiff1d(rows, known).tolist())
    return compare_errors("listening_missed", missed[0], missed[1], len(rows))


def _estimated_misses(pair: Sequence[Recogniser]) -> Comparison:
    """Worse where the two 95% intervals do not overlap."""
    key, (old, new) = "augmented_missed", (model.card.metrics for model in pair)
    return Comparison(key, old[key], new[key], worse=new[f"{key}_low"] > old[f"{key}_high"])


def _accepted(model: Recogniser, clips: Sequence[Clip]) -> list[bool]:
    if not clips:
        return []
    return model.decide(extract_clips(model.setup.family, clips, local=True)).accepted.tolist()
