"""`clips`: get back the clips that a version was trained on."""

import logging
import os
import re
import tempfile
from pathlib import Path

from wordprint.api.predict import load, require_empty
from wordprint.audio.wav import to_wav
from wordprint.base.errors import WordprintError
from wordprint.base.files import atomic_write, project_root
from wordprint.base.tables import save_table
from wordprint.datasets.corpus import Corpus
from wordprint.tracking.model_uri import locate
from wordprint.tracking.provenance import fetch_corpus
from wordprint.tracking.store import Store

log = logging.getLogger(__name__)


def clips(model: str, folder: str | os.PathLike[str]) -> Path:
    """Write each clip as the model heard it, and a `clips.csv` that `train` takes. Returns that."""
    target, located = require_empty(folder), locate(model)
    with Store.existing().open() as client:
        from wordprint.tracking.runs import recipe_of, run_of

        recipe = recipe_of(client, run_of(located.folder))
    (path, fingerprint), heard = recipe["material"]["corpus"], set(load(located.folder).card.sounds)
    with tempfile.TemporaryDirectory() as scratch, atomic_write(target) as partial:
        kept = project_root() / path
        if not ((kept / "manifest.csv").exists() and Corpus(kept).fingerprint == fingerprint):
            if not recipe.get("md5"):
                raise WordprintError(f"{path} no longer holds the clips of {located.label}")
            fetch_corpus(recipe["md5"], kept := Path(scratch))
        count = _write(Corpus(kept), heard, partial)
    log.info("Wrote the %d clips of %s to %s.", count, located.label, folder)
    return target / "clips.csv"


def _write(corpus: Corpus, heard: set[str], folder: Path) -> int:
    folder.mkdir()
    rows = []
    for row, item in enumerate(corpus.items):
        if item.sound in heard:
            name = re.sub(r"\W+", "_", item.word)[:40]
            file = folder / f"{row:05}-{name}.wav"
            file.write_bytes(to_wav(corpus[row].samples))
            rows.append([file.name, item.word, item.speaker, item.path, item.sha256])
    save_table(folder / "clips.csv", ["path", "word", "speaker", "original", "sha256"], rows)
    return len(rows)
