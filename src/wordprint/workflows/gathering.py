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
    data: Data | None, words: list[str], pattern: str | None, voices: Sequence[str], *, copy: bool
) -> tuple[Material, list[Finding]]:
    """Without `copy`, there are no augmented copies and no background words."""
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=project_cache("corpora")) as scratch:
        folder = Path(scratch)
        findings: list[Finding] = []
        if data is None:
            log.warning("Typed words: this model will rest on synthetic speech alone.")
            material = Material(_type(words, folder / "corpus", voices, alone=True))
        else:
            material, findings = _recorded(data, words, folder, pattern, voices)
        if copy:
            material.copies = derived.make_copies(
                material.corpus,
                folder / "copies",
                copies=_COPIES,
                limit=_MAX_COPIES,
                chances=derived.EVERYDAY,
                seed=0,
            )
            material.background = _background(material.words, folder / "background")
        kept = {part: _keep(corpus) for part, corpus in material.parts.items()}
    return Material(**kept), findings


def _recorded(
    data: Data, words: list[str], folder: Path, pattern: str | None, voices: Sequence[str]
) -> tuple[Material, list[Finding]]:
    corpus, listing, findings = read_data(data, folder / "corpus", pattern)
    spelt = {same_label(entry.word): entry.word for entry in listing.entries}
    words, typed = [spelt.get(same_label(word), word) for word in words], None
    if words:
        log.warning("Topping up with synthetic speech: %s.", ", ".join(words))
        typed = _type(words, folder / "typed", voices, alone=False)
    require_examples([*corpus.words.tolist(), *words, *words], list(spelt.values()))
    if len(set(corpus.words)) < 2:
        raise WordprintError("an estimate of accuracy needs recordings of at least 2 words")
    return Material(corpus, typed=typed), findings


def _type(words: list[str], folder: Path, voices: Sequence[str], *, alone: bool) -> Corpus:
    """Beside recordings, typed words are fewer, and bring their own copies."""
    takes, copies = (len(synthesis.TAKES), 0) if alone else (len(synthesis.TAKES) // 2, 1)
    typed = derived.type_words(words, folder, voices=voices, takes=takes, copies=copies, seed=0)
    if unsaid := set(words) - set(typed.words.tolist()):
        raise WordprintError(f"{min(unsaid)!r} is not one word or short phrase when it is spoken")
    return typed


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
