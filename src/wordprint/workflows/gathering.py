"""Gather what `train` learns from: recordings, typed words, their copies, and other words."""

import logging
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from wordprint.audio import synthesis
from wordprint.base.errors import WordprintError
from wordprint.base.files import project_cache, whole
from wordprint.corpus import derived
from wordprint.corpus.ingest import require_examples
from wordprint.corpus.listing import Finding, same_label
from wordprint.corpus.store import Corpus
from wordprint.learning.material import Material
from wordprint.workflows.inputs import Data, read_data

_COPIES, _MAX_COPIES = 3, 4000
_BACKGROUND_WORDS = 160

log = logging.getLogger(__name__)


def gather(
    data: Data | None, words: list[str], pattern: str | None, voices: Sequence[str]
) -> tuple[Material, list[Finding]]:
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=project_cache("corpora")) as scratch:
        material, findings = _gather(data, words, Path(scratch), pattern, voices)
        return Material(
            **{part: _keep(corpus) for part, corpus in material.parts.items()}
        ), findings


def _gather(
    data: Data | None, words: list[str], folder: Path, pattern: str | None, voices: Sequence[str]
) -> tuple[Material, list[Finding]]:
    findings: list[Finding] = []
    typed, takes = None, len(synthesis.TAKES)
    if data is None:
        log.warning("Typed words: this model will rest on synthetic speech alone.")
        corpus = derived.type_words(
            words, folder / "corpus", voices=voices, takes=takes, copies=0, seed=0
        )
        require_examples(corpus.words.tolist(), words)
    else:
        corpus, listing, findings = read_data(data, folder / "corpus", pattern)
        recorded = {same_label(word): word for word in corpus.words.tolist()}
        if words:
            words = [recorded.get(same_label(word), word) for word in words]
            log.warning("Topping up with synthetic speech: %s.", ", ".join(words))
            typed = derived.type_words(
                words, folder / "typed", voices=voices, takes=takes // 2, copies=1, seed=0
            )
        require_examples(
            [*corpus.words.tolist(), *(typed.words.tolist() if typed else [])],
            [e.word for e in listing.entries],
        )
        require_examples(corpus.words.tolist() * 2)
    copies = derived.make_copies(
        corpus,
        folder / "copies",
        copies=_COPIES,
        limit=_MAX_COPIES,
        chances=derived.EVERYDAY,
        seed=0,
    )
    return Material(
        corpus, copies, typed, _background([*corpus.words.tolist(), *words], folder / "background")
    ), findings


def _background(avoid: Sequence[str], folder: Path) -> Corpus | None:
    try:
        return derived.make_background(avoid, folder, count=_BACKGROUND_WORDS)
    except WordprintError as error:
        log.warning("Going on without background words, which sharpen rejection (%s).", error)
        return None


def _keep(corpus: Corpus) -> Corpus:
    """Move a corpus to where `register` finds it again."""
    kept = project_cache("corpora") / corpus.fingerprint
    with whole(kept) as partial:
        shutil.move(corpus.folder, partial)
    return Corpus(kept)
