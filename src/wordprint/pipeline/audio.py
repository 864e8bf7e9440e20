"""The stages that make audio: a corpus, its augmented copies, and the background words."""

import logging
from pathlib import Path

from wordprint.audio import synthesis
from wordprint.base.files import read_json
from wordprint.datasets import generated
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.ingest import (
    describe,
    ingest,
    log_findings,
    require_examples,
    save_findings,
)
from wordprint.pipeline.corpora import SOURCES, list_corpus
from wordprint.pipeline.params import read_params

log = logging.getLogger(__name__)


def decode(name: str) -> None:
    params, source = read_params(), read_json(SOURCES / "corpora" / f"{name}.json")
    entry, folder = params.corpora[name], Path("data/audio") / name
    if source["synthetic"]:
        takes = len(synthesis.TAKES)
        corpus = generated.synthesise_words(
            source["words"], folder, voices=synthesis.VOICES, takes=takes, copies=0, seed=0
        )
    else:
        corpus, findings = ingest(
            list_corpus(params.folders, name, entry), folder, keep_silent=entry.keep_silent
        )
        save_findings(folder / "data-check.csv", findings)
        log_findings([finding for finding in findings if finding.skipped])
        if noted := sum(not finding.skipped for finding in findings):
            log.info("%d clips are kept with a note in %s.", noted, folder / "data-check.csv")
    require_examples(corpus.words.tolist(), source["words"])
    log.info("%s: %s.", name, describe(corpus))


def augment(name: str) -> None:
    params = read_params()
    how = params.augmentation
    corpus, folder = Corpus(Path("data/audio") / name), Path("data/augmented") / name
    typed = read_json(SOURCES / "background.json")["piper"] and not corpus.synthetic
    generated.augment_corpus(
        corpus,
        folder,
        copies=how.copies,
        limit=how.limit,
        chances=how.effects,
        seed=params.seed,
        typed_takes=params.corpora[name].typed_takes if typed else 0,
    )


def background() -> None:
    source = read_json(SOURCES / "background.json")
    if not source["piper"]:
        log.warning("No background words, which sharpen rejection: they need the `speech` extra.")
    count = read_params().recognisers.background_words if source["piper"] else 0
    generated.make_background(source["avoid"], Path("data/background"), count=count)
