"""both studies, beside plain librosa and scikit-learn loops"""

import itertools
import tempfile
from contextlib import chdir
from pathlib import Path

import librosa
import numpy as np
from scipy.sparse import issparse
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from benchmarks.timing import ratio, seconds
from wordprint.base.files import read_json
from wordprint.datasets import splits
from wordprint.datasets.corpus import Corpus
from wordprint.features import Blocks
from wordprint.studies.pairs.study import PairStudy, best
from wordprint.training.cross_validation import predict_folds
from wordprint.training.data import TrainingData
from wordprint.training.feature_cache import FeatureCache
from wordprint.training.tuning import Trial

SIZES = range(2, 47, 4)
PLAIN_PAIRS = 12  # the plain loop's time for these is scaled up to all the pairs


def run(shared: Path) -> None:
    digits, commands = (
        Corpus(Path("data/audio", name).resolve()) for name in ("digits", "commands")
    )
    tuned = [
        best([Trial(**t) for t in read_json(path)])
        for path in sorted(Path("data/trials/pairs").glob("*.json"))
    ]
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):  # so that no cache is warm
        blocks(digits)
        pairs(commands, [t.settings for t in tuned if t.search not in ("cepstra", "encoder")])


def plain_blocks(spectrogram, n):
    rows = (np.array_split(part, n, axis=1) for part in np.array_split(spectrogram, n))
    return [
        statistic
        for row in rows
        for b in row
        for statistic in ((b.mean(), b.std()) if b.size else (0, 0))
    ]


def plain_spectrogram(clip):
    return librosa.amplitude_to_db(
        np.abs(librosa.stft(clip.samples, n_fft=512, hop_length=128)[:129])
    )


def blocks(digits: Corpus) -> None:
    few = [digits[row] for row in range(0, len(digits), 15)]
    spectrograms = [plain_spectrogram(clip) for clip in few]
    for n in 10, 46:
        family = Blocks(n_rho=n, band_hz=4000)
        analyses = [family.analyse(clip) for clip in few]
        ours = seconds(lambda f=family, a=analyses: f.stack(a))
        plain = seconds(lambda n=n: [plain_blocks(s, n) for s in spectrograms], 1)
        ratio(f"block statistics, n = {n}, a clip", ours / len(few), plain / len(few), "a loop")

    corpus = digits.take(splits.at_most(digits, np.arange(len(digits)), 500))
    fold = splits.Split("validation", 0, *splits.stratified(corpus, np.arange(len(corpus)), 0.2, 0))
    data = TrainingData(corpus)

    def our_sweep():
        for n, classifier in itertools.product(SIZES, ("forest", "svm")):
            predict_folds(
                data,
                data.setup({"family": "blocks", "n_rho": n, "classifier": classifier}),
                [fold],
            )

    def plain_sweep():
        spectrograms = [plain_spectrogram(corpus[row]) for row in range(len(corpus))]
        for n in SIZES:
            matrix = np.array([plain_blocks(spectrogram, n) for spectrogram in spectrograms])
            for model in RandomForestClassifier(), make_pipeline(StandardScaler(), SVC()):
                model.fit(matrix[fold.train], corpus.words[fold.train]).predict(matrix[fold.test])

    ours, plain = (seconds(sweep, 1, warm=False) for sweep in (our_sweep, plain_sweep))
    ratio("the n sweep on 500 clips, with its fits", ours, plain, "a loop")


def pairs(commands: Corpus, tuned: list[dict]) -> None:
    study = PairStudy(commands, max_clips=30, selection_pairs=1, seed=0)
    labels = study.data.labels
    every = list(itertools.combinations(range(len(study.data.words)), 2))
    sample = [every[row] for row in np.random.default_rng(0).permutation(len(every))[:PLAIN_PAIRS]]
    ours = plain = 0
    for settings in tuned:
        setup = study.data.setup(settings)
        matrix = FeatureCache().extract(setup.family, study.data.corpus)
        ours += seconds(lambda s=setup, m=matrix: study.evaluate(s, m), 1, warm=False)
        for pair in sample:
            train, test = (rows[np.isin(labels[rows], pair)] for rows in (study.train, study.test))
            plain += (
                plain_pair(settings, matrix[train], labels[train], matrix[test])
                * len(every)
                / len(sample)
            )
    ratio(
        f"{len(every)} pairs of {len(tuned)} families",
        ours,
        plain,
        "LinearSVC",
        f"(scaled up from {PLAIN_PAIRS} pairs)",
    )


def plain_pair(settings, train, labels, test) -> float:
    """On the sparse rows or the dense ones, whichever is faster."""
    reduce = [PCA(min(settings["components"], len(labels) - 1))] if "components" in settings else []
    model = make_pipeline(*reduce, LinearSVC(C=settings["C"]))
    forms = (
        [(train.toarray(), test.toarray()), (train, test)] if issparse(train) else [(train, test)]
    )

    def errors(train, test):
        return model.fit(train, labels).predict(train), model.predict(test)

    return min(
        seconds(lambda f=form: errors(*f), 1, warm=False) for form in forms[: 1 if reduce else 2]
    )
