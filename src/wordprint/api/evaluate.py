"""`evaluate`: score a model on labelled clips that it did not train on."""

import logging
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from wordprint.api.inputs import Data, read_data
from wordprint.api.predict import Model, load
from wordprint.base.errors import WordprintError
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.listing import Finding
from wordprint.inference.estimate import Estimate
from wordprint.inference.recogniser import Recogniser, hash_speakers
from wordprint.tracking.mistakes import PAGE, save_mistakes
from wordprint.training.evaluation import score

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    """`figures` holds those of `Evaluated.estimates` that the data allows."""

    figures: dict[str, Estimate]
    by_word: dict[str, Estimate]
    clips: int
    left_out: int  # clips that the model trained on
    shared_speakers: list[str]
    findings: list[Finding]


def evaluate(
    data: Data,
    *,
    model: Model,
    pattern: str | None = None,
    mistakes: str | os.PathLike[str] | None = None,
) -> Evaluation:
    """Words that the model was not taught count as clips that it should reject.

    `mistakes` is a folder for a table of the predictions, and a page that plays the worst.
    """
    recogniser = load(model)
    with unheard(data, [recogniser], pattern) as (corpus, left_out, findings):
        scored = score(recogniser, corpus)
        if mistakes is not None:
            title = "the model" if isinstance(model, Recogniser) else os.fspath(model)
            save_mistakes(Path(mistakes), scored, recogniser.words, title)
            log.info("The mistakes can be heard in %s.", Path(mistakes, PAGE))
    if not (scored.truth >= 0).any():
        log.warning("None of these words is one of the model's: %s.", ", ".join(recogniser.words))
    taught = sorted(set(scored.truth.tolist()) - {-1})
    by_word = {
        recogniser.words[word]: Estimate.share(scored.right[scored.truth == word])
        for word in taught
    }
    return Evaluation(
        scored.estimates(),
        by_word,
        len(corpus),
        left_out,
        shared_speakers(corpus, [recogniser]),
        findings,
    )


@contextmanager
def unheard(
    data: Data, models: Sequence[Recogniser], pattern: str | None
) -> Iterator[tuple[Corpus, int, list[Finding]]]:
    """The clips that none of the models trained on, how many others there were, and the check."""
    heard = {each for model in models for each in (*model.card.clips, *model.card.sounds)}
    with tempfile.TemporaryDirectory() as scratch:
        corpus, _, findings = read_data(data, Path(scratch), pattern)
        new = corpus.take(
            row for row, item in enumerate(corpus.items) if not {item.sha256, item.sound} & heard
        )
        if not len(new):
            raise WordprintError(
                f"all {len(corpus)} clips were trained on; score on other recordings"
            )
        if left_out := len(corpus) - len(new):
            log.info("Left out %d clips that were trained on.", left_out)
        if shared := shared_speakers(new, models):
            log.warning(
                "Speakers also heard in training, so new voices may do worse: %s.",
                ", ".join(shared),
            )
        yield new, left_out, findings


def shared_speakers(corpus: Corpus, models: Sequence[Recogniser]) -> list[str]:
    names = set(corpus.speakers.tolist())
    hashed = ((hash_speakers(names, m.card.sounds), set(m.card.speakers)) for m in models)
    return sorted({name for hashes, known in hashed for name in hashes if hashes[name] in known})
