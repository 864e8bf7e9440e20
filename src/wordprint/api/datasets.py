"""Prepare what `train` learns from: recordings, typed words, augmented clips, background words."""

import logging
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from wordprint.api.inputs import Data, read_data
from wordprint.base.errors import WordprintError
from wordprint.base.files import atomic_write, fingerprint, project_cache, user_cache
from wordprint.base.labels import label_key
from wordprint.base.source import code_fingerprint
from wordprint.datasets import generated
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.ingest import require_examples
from wordprint.datasets.listing import Finding
from wordprint.training.data import TrainingData
from wordprint.training.feature_cache import FeatureCache
from wordprint.training.recipe import Recipe

_TOP_UP_TAKES = 2  # in each voice: few, so that they do not outweigh the recordings

log = logging.getLogger(__name__)


def prepare_data(
    source: Data | None,
    words: list[str],
    pattern: str | None,
    voices: Sequence[str],
    recipe: Recipe,
) -> tuple[TrainingData, list[Finding]]:
    """The clips are kept in the project's cache, where `register` finds them again."""
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=project_cache("corpora")) as scratch:
        folder = Path(scratch)
        data, findings = (
            _recorded(source, words, folder, pattern, voices, recipe)
            if source is not None
            else (_typed(words, folder, voices), [])
        )
        if unsaid := {*map(label_key, words)} - {
            *map(label_key, (data.typed or data.corpus).words)
        }:
            raise WordprintError(
                f"{min(unsaid)!r} is not one word or short phrase when it is spoken"
            )
        data.copies = recipe.augment(data.corpus, folder / "copies")
        try:
            data.background = _background(data.words, folder, recipe.background_words)
        except WordprintError as error:
            log.warning("Going on without background words, which sharpen rejection (%s).", error)
        for part, corpus in data.parts.items():
            setattr(data, part, _keep(corpus))
    data.background_cache = shared_features()
    return data, findings


def shared_features() -> FeatureCache:
    """For the background words, which most projects have in common."""
    return FeatureCache(user_cache("features"))


def _recorded(
    source: Data,
    words: list[str],
    folder: Path,
    pattern: str | None,
    voices: Sequence[str],
    recipe: Recipe,
) -> tuple[TrainingData, list[Finding]]:
    corpus, listing, findings = read_data(source, folder / "corpus", pattern)
    spelt = {label_key(entry.word): entry.word for entry in listing.entries}
    words, spoken = (
        [spelt.get(label_key(word), word) for word in words],
        corpus.words[corpus.spoken],
    )
    require_examples([*spoken.tolist(), *words, *words], list(spelt.values()))
    if len(set(spoken)) < min(len({*spoken, *words}), 2):
        raise WordprintError("an estimate of accuracy needs recordings of at least 2 words")
    if words:
        log.warning("Topping up with synthetic speech: %s.", ", ".join(words))
    typed = recipe.type_words(words, folder / "typed", voices, _TOP_UP_TAKES)
    return TrainingData(corpus, typed=typed, negatives=listing.negatives), findings


def _typed(words: list[str], folder: Path, voices: Sequence[str]) -> TrainingData:
    log.warning("Typed words: this model will rest on synthetic speech alone.")
    return TrainingData(generated.synthesise_words(words, folder / "corpus", voices=voices))


def _background(taught: Sequence[str], folder: Path, count: int) -> Corpus:
    """A copy from the user's cache, as most projects have the same background words."""
    words, code = generated.background_words(taught, count), code_fingerprint(generated.__name__)
    shared = user_cache("background") / fingerprint(words, code)
    if not shared.exists():
        with atomic_write(shared, keep_first=True) as partial:
            generated.make_background(taught, partial, count=count)
    return Corpus(shared.copy(folder / "background"))


def _keep(corpus: Corpus) -> Corpus:
    kept = project_cache("corpora") / corpus.fingerprint
    with atomic_write(kept, keep_first=True) as partial:
        shutil.move(corpus.folder, partial)
    return Corpus(kept, corpus.items)
