"""`make reference`: remake the statistics that the package ships."""

import logging
import tempfile
from pathlib import Path

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.audio.folders import find_audio
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.ingest import ingest
from wordprint.datasets.layouts import list_recordings
from wordprint.pipeline.outputs import open_corpus
from wordprint.studies.listening.streams import half_noisy, read_all, read_noise, read_utterances
from wordprint.studies.matching.calibration import (
    make_listening,
    make_noises,
    make_search,
    typed_words,
)
from wordprint.studies.matching.reference import make_projection, make_thresholds
from wordprint.studies.matching.retrieval import read_spoken

_SCORED_PHRASES = ["alexa", "computer", "smart mirror"]
_DIGITS = "zero one two three four five six seven eight nine".split()

log = logging.getLogger(__name__)


def make(folder: str) -> None:
    """No word that scores search or listening has a part in any of it."""
    shared, digits = Path(folder), open_corpus("digits")
    scored = [query.word for query in read_spoken(shared / "search/queries.csv")] + _SCORED_PHRASES
    make_projection(scored)
    log.info("%s", make_thresholds(digits))

    words = {
        _DIGITS[int(d)]: _some(digits, d) for d in "0123456789" if _DIGITS[int(d)] not in scored
    }
    with tempfile.TemporaryDirectory() as scratch:
        arabic = ingest(list_recordings(shared / "corpora/arabic"), Path(scratch))[0]
        words |= {f"arabic {w}": _some(arabic, w) for w in np.unique(arabic.words)[::2]}
    words |= {text: list(clips) for text, clips in typed_words(scored).items()}
    speech = list(read_utterances(shared / "listening/speech/reference"))
    noise = read_noise(shared / "listening/noise/reference")
    make_listening(list(half_noisy(speech, noise)), words)
    make_noises(map(read_all, find_audio(shared / "listening/noise/reference")))
    spoken = [each for each in read_spoken(shared / "search/words.csv") if each.word not in scored]
    make_search(speech, words, spoken)


def _some(corpus: Corpus, word: str) -> list[Clip]:
    rows = np.flatnonzero((corpus.words == word) & corpus.spoken)
    return [corpus[row] for row in np.random.default_rng(0).permutation(rows)[:10].tolist()]
