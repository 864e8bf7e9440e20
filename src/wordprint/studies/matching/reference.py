"""Make the statistics that `compare`, `search` and `practice` ship with: `make reference`.

The projection is learned from typed words alone. The thresholds come from the digits, and from
queries whose words are not among the scored ones. No scored corpus or query has a part in them.
"""

import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import safetensors.numpy
from sklearn.linear_model import LogisticRegression

from wordprint.audio import synthesis
from wordprint.base.files import write_json
from wordprint.base.parallel import spread
from wordprint.corpus.derived import background_words, type_words
from wordprint.corpus.store import Corpus
from wordprint.learning.classifiers.classifier import Spread
from wordprint.learning.classifiers.prototypes import whitening
from wordprint.matching.comparing import STEPS
from wordprint.matching.frames import REFERENCE, Thresholds, encoder_frames, sketch
from wordprint.studies.matching.methods import METHODS
from wordprint.studies.matching.retrieval import Ranking, Spoken, rank_queries, read_spoken
from wordprint.studies.matching.same_different import score_pairs

_WIDTH = 192
_SHRINKAGE = 0.2
_FALSE_HITS = 3  # an hour, aimed at so that other queries stay under 5
_QUERIES = 300


def make_projection() -> None:
    """Linear discriminant analysis, in which each moment of each word is a class."""
    with tempfile.TemporaryDirectory() as folder:
        words = background_words([], 1000)
        corpus = type_words(words, Path(folder), voices=synthesis.VOICES, takes=1, copies=6, seed=0)
        sketches = spread(
            lambda row: sketch(encoder_frames(corpus[row]), STEPS), range(len(corpus)), here=True
        )
        frames = np.stack(list(sketches))
    labels = np.unique(corpus.words, return_inverse=True)[1]
    moments = [Spread.measure(frames[:, step], labels) for step in range(STEPS)]
    origin, within = (
        frames.mean(axis=(0, 1)),
        np.mean([moment.within for moment in moments], axis=0),
    )
    white = whitening(within, frames.std(axis=(0, 1)), _SHRINKAGE)
    centres = (np.concatenate([moment.centres for moment in moments]) - origin) @ white
    axes = white @ np.linalg.eigh(centres.T @ centres)[1][:, ::-1][:, :_WIDTH]
    REFERENCE.mkdir(exist_ok=True)
    arrays = {"origin": origin.astype(np.float16), "axes": axes.astype(np.float16, order="C")}
    (REFERENCE / "projection.safetensors").write_bytes(safetensors.numpy.save(arrays))


def make_thresholds(digits: Corpus, search: Path) -> Thresholds:
    """`same` is where the two words are as likely one as not, on pairs that are half of each."""
    pairs = score_pairs(digits, METHODS["encoder"])
    odds = LogisticRegression(class_weight="balanced").fit(pairs.scores[:, None], pairs.same)
    sharpness = odds.coef_.item()
    rankings = development_rankings(search)
    absent = np.sort(np.concatenate([ranking.absent for ranking in rankings]))[::-1]
    hit = absent[int(_FALSE_HITS * sum(ranking.absent_hours for ranking in rankings))]
    found = Thresholds(
        round(-odds.intercept_.item() / sharpness, 3), round(sharpness, 1), round(float(hit), 3)
    )
    write_json(REFERENCE / "thresholds.json", found)
    return found


def development_rankings(search: Path) -> list[Ranking]:
    words = read_spoken(search / "words.csv")
    scored = {query.word for query in read_spoken(search / "queries.csv")}
    heard_in = Counter(word for word, _ in {(spoken.word, spoken.recording) for spoken in words})
    usable: dict[tuple[str, Path], Spoken] = {
        (spoken.word, spoken.recording): spoken
        for spoken in words
        if spoken.word not in scored
        and heard_in[spoken.word] > 1
        and spoken.end - spoken.start >= 0.3
    }
    queries = [
        list(usable.values())[i]
        for i in np.random.default_rng(0).permutation(len(usable))[:_QUERIES]
    ]
    return rank_queries(words, queries, METHODS["encoder"])
