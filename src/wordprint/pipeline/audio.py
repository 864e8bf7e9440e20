"""The stage that decodes and checks a corpus."""

import logging
import shutil
from pathlib import Path

from wordprint.base.files import fingerprint, read_json
from wordprint.base.source import code_fingerprint
from wordprint.datasets import generated
from wordprint.datasets.ingest import (
    describe,
    ingest,
    log_findings,
    require_examples,
    save_findings,
)
from wordprint.pipeline.corpora import SOURCES, list_corpus
from wordprint.pipeline.params import read_params
from wordprint.tracking.provenance import is_made_from, stamp

log = logging.getLogger(__name__)


def decode(name: str) -> None:
    """It runs after any change in data/raw, and keeps its output where the change was another's."""
    params, source = read_params(), read_json(SOURCES / "corpora" / f"{name}.json")
    entry, folder = params.corpora[name], Path("data/audio") / name
    inputs = fingerprint(source, entry.model_dump(), code_fingerprint(__name__))
    if is_made_from(folder, inputs):
        log.info("%s is unchanged.", name)
        return
    shutil.rmtree(folder, ignore_errors=True)
    if source["synthetic"]:
        corpus = generated.synthesise_words(source["words"], folder)
    else:
        corpus, findings = ingest(
            list_corpus(params.folders, name, entry), folder, keep_silent=entry.keep_silent
        )
        save_findings(folder / "data-check.csv", findings)
        log_findings([finding for finding in findings if finding.skipped])
        if noted := sum(not finding.skipped for finding in findings):
            log.info("%d clips are kept with a note in %s.", noted, folder / "data-check.csv")
    require_examples(corpus.words[corpus.spoken].tolist(), source["words"])
    stamp(folder, inputs)
    log.info("%s: %s.", name, describe(corpus))
