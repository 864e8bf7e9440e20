"""`evaluate`: score a model on labelled clips that it did not train on."""

import itertools
import logging
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordprint.api.inputs import Audio, Data, negative_entries, read_data
from wordprint.api.listen import Listener, follow
from wordprint.api.predict import Model, load
from wordprint.audio.decode import timed_stream
from wordprint.base.errors import AudioError, WordprintError
from wordprint.base.parallel import parallel_map, progress
from wordprint.datasets import splits
from wordprint.datasets.corpus import Corpus, ManifestRow
from wordprint.datasets.ingest import log_findings
from wordprint.datasets.listing import UNKNOWN, Entry, Finding
from wordprint.datasets.negatives import Counted, as_clips, cut_spans, hash_of, unreadable
from wordprint.inference.estimate import Estimate, Rate
from wordprint.inference.listener import Detection
from wordprint.inference.recogniser import Recogniser, hash_speakers
from wordprint.studies.listening.scoring import between_pauses
from wordprint.tracking.mistakes import PAGE, save_mistakes
from wordprint.training.evaluation import score

_STREAMED = 200  # clips; listening to one costs four times as much as naming it

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FalseAlarms(Rate):
    detections: list[Detection]


@dataclass(frozen=True)
class Evaluation:
    """`figures` has what the data allows of `Evaluated.estimates`, and `listening_missed`."""

    figures: dict[str, Estimate]
    by_word: dict[str, Estimate]
    clips: int
    left_out: int  # clips that the model trained on
    shared_speakers: list[str]
    findings: list[Finding]
    false_alarms: FalseAlarms | None = None  # where a model that listens is given negatives

    @property
    def false_alarms_per_hour(self) -> float | None:
        return self.false_alarms.per_hour if self.false_alarms else None


@dataclass(frozen=True)
class Unheard:
    """Labelled data, without what some models trained on."""

    clips: Corpus  # with the negatives that are as short as a clip, as a word that nobody taught
    negatives: list[Entry]
    left_out: int
    findings: list[Finding]


def evaluate(
    data: Data,
    *,
    model: Model,
    pattern: str | None = None,
    mistakes: str | os.PathLike[str] | None = None,
    negatives: Audio = (),
) -> Evaluation:
    """Words that the model was not taught count as clips that it should reject.

    So do short `negatives`; and a model that listens hears all of them, for its false alarms.
    `mistakes` is a folder for a table of the predictions, and a page that plays the worst.
    """
    recogniser = load(model)
    with unheard(data, [recogniser], pattern, negatives) as new:
        scored = score(recogniser, new.clips)
        figures = scored.estimates()
        if mistakes is not None:
            title = "the model" if isinstance(model, Recogniser) else os.fspath(model)
            save_mistakes(Path(mistakes), scored, recogniser.words, title)
            log.info("The mistakes can be heard in %s.", Path(mistakes, PAGE))
        rows = np.flatnonzero((scored.truth >= 0) & new.clips.spoken)
        if recogniser.detector and len(rows):
            some = splits.at_most(new.clips, rows, _STREAMED)
            margins, _ = between_pauses(recogniser.detector, new.clips, some, scored.truth[some])
            figures["listening_missed"] = Estimate.share(margins <= 0)
    if not (scored.truth >= 0).any():
        log.warning("None of these words is one of the model's: %s.", ", ".join(recogniser.words))
    taught = sorted(set(scored.truth.tolist()) - {-1})
    by_word = {
        recogniser.words[word]: Estimate.share(scored.right[scored.truth == word])
        for word in taught
    }
    alarms = None
    if recogniser.detector and new.negatives:
        alarms = false_alarms(recogniser, new.negatives, new.findings)
    elif recogniser.detector:
        budget = recogniser.detector.false_alarms
        log.info("False alarms are an estimate, %g an hour; --negatives measures them.", budget)
    elif new.negatives:
        log.warning("This model cannot listen, so only the short negatives count, as clips.")
    speakers = shared_speakers(new.clips, [recogniser])
    return Evaluation(
        figures, by_word, len(new.clips), new.left_out, speakers, new.findings, alarms
    )


def false_alarms(
    model: Model, negatives: Sequence[Entry], findings: list[Finding] | None = None
) -> FalseAlarms:
    """What a model detects in recordings that hold none of its words.

    A recording that cannot be read counts for nothing, and is added to `findings`.
    """
    loaded, entries = load(model), cut_spans(negatives)

    def hear(entry: Entry) -> tuple[list[Detection], float]:
        blocks = Counted(timed_stream(entry.audio))
        try:
            return list(follow(Listener(loaded), entry.path, blocks)), blocks.hours
        except AudioError as error:
            log_findings([finding := unreadable(entry, error)])
            if findings is not None:
                findings.append(finding)
            return [], 0

    heard = list(progress(parallel_map(hear, entries, local=True), "listening", len(entries)))
    found = [detection for own, _ in heard for detection in own]
    return FalseAlarms(len(found), sum(hours for _, hours in heard), found)


@contextmanager
def unheard(
    data: Data, models: Sequence[Recogniser], pattern: str | None, negatives: Audio = ()
) -> Iterator[Unheard]:
    """The clips and the negatives, of the data or given, that none of the models trained on."""
    heard = {each for model in models for each in (*model.card.clips, *model.card.sounds)}
    given = negative_entries(negatives)
    with tempfile.TemporaryDirectory() as scratch:
        corpus, listing, findings = read_data(data, Path(scratch, "words"), pattern)
        rows = [row for row, i in enumerate(corpus.items) if not {i.sha256, i.sound} & heard]
        given += listing.negatives
        unwanted = [entry for entry in given if hash_of(entry) not in heard]
        if not rows:
            raise WordprintError(
                f"all {len(corpus)} clips were trained on; score on other recordings"
            )
        if left_out := len(corpus) - len(rows) + len(given) - len(unwanted):
            log.info("Left out %d clips that were trained on.", left_out)
        new = corpus.take(rows)
        if shared := shared_speakers(new, models):
            log.warning(
                "Speakers also heard in training, so new voices may do worse: %s.",
                ", ".join(shared),
            )
        if unwanted:
            short = ((ManifestRow(e.path, UNKNOWN, ""), clip) for e, clip in as_clips(unwanted))
            both = itertools.chain(((corpus.items[row], corpus[row]) for row in rows), short)
            new = Corpus.write(Path(scratch, "all"), both)
        yield Unheard(new, unwanted, left_out, findings)


def shared_speakers(corpus: Corpus, models: Sequence[Recogniser]) -> list[str]:
    names = set(corpus.speakers.tolist())
    hashed = ((hash_speakers(names, m.card.sounds), set(m.card.speakers)) for m in models)
    return sorted({name for hashes, known in hashed for name in hashes if hashes[name] in known})
