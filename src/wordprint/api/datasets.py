"""Gather what `train` learns from: recordings, typed words, their copies, and other words."""

import logging
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from wordprint.api.inputs import Data, read_data
from wordprint.audio import synthesis
from wordprint.base.errors import WordprintError
from wordprint.base.files import atomic_write, project_cache
from wordprint.datasets import generated
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.ingest import require_examples
from wordprint.datasets.listing import Finding, label_key
from wordprint.training.data import TrainingData

_COPIES, _MAX_COPIES = 3, 4000
_BACKGROUND_WORDS = 160

log = logging.getLogger(__name__)


def gather(
    data: Data | None, words: list[str], pattern: str | None, voices: Sequence[str], *, copy: bool
) -> tuple[TrainingData, list[Finding]]:
    """Without `copy`, there are no augmented copies and no background words."""
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=project_cache("corpora")) as scratch:
        folder = Path(scratch)
        findings: list[Finding] = []
        if data is None:
            log.warning("Typed words: this model will rest on synthetic speech alone.")
            material = TrainingData(_type(words, folder / "corpus", voices, alone=True))
        else:
            material, findings = _recorded(data, words, folder, pattern, voices)
        if copy:
            material.copies = generated.augment_corpus(
                material.corpus,
                folder / "copies",
                copies=_COPIES,
                limit=_MAX_COPIES,
                chances=generated.EVERYDAY,
                seed=0,
            )
            material.background = _background(material.words, folder / "background")
        kept = {part: _keep(corpus) for part, corpus in material.parts.items()}
    return TrainingData(**kept), findings


def _recorded(
    data: Data, words: list[str], folder: Path, pattern: str | None, voices: Sequence[str]
) -> tuple[TrainingData, list[Finding]]:
    corpus, listing, findings = read_data(data, folder / "corpus", pattern)
    spelt = {label_key(entry.word): entry.word for entry in listing.entries}
    words, typed = [spelt.get(label_key(word), word) for word in words], None
    if words:
        log.warning("Topping up with synthetic speech: %s.", ", ".join(words))
        typed = _type(words, folder / "typed", voices, alone=False)
    require_examples([*corpus.words.tolist(), *words, *words], list(spelt.values()))
    if len(set(corpus.words)) < 2:
        raise WordprintError("an estimate of accuracy needs recordings of at least 2 words")
    return TrainingData(corpus, typed=typed), findings


def _type(words: list[str], folder: Path, voices: Sequence[str], *, alone: bool) -> Corpus:
    """Beside recordings, typed words are fewer, and bring their own copies."""
    takes, copies = (len(synthesis.TAKES), 0) if alone else (len(synthesis.TAKES) // 2, 1)
    typed = generated.synthesise_words(
        words, folder, voices=voices, takes=takes, copies=copies, seed=0
    )
    if unsaid := set(words) - set(typed.words.tolist()):
        raise WordprintError(f"{min(unsaid)!r} is not one word or short phrase when it is spoken")
    return typed


def _background(avoid: Sequence[str], folder: Path) -> Corpus | None:
    try:
        return generated.make_background(avoid, folder, count=_BACKGROUND_WORDS)
    except WordprintError as error:
        log.warning("Going on without background words, which sharpen rejection (%s).", error)
        return None


def _keep(corpus: Corpus) -> Corpus:
    """Move a corpus to where `register` finds it again."""
    kept = project_cache("corpora") / corpus.fingerprint
    with atomic_write(kept, keep_first=True) as partial:
        shutil.move(corpus.folder, partial)
    return Corpus(kept)
