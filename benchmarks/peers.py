"""batch prediction from files, beside PocketSphinx and MiniRocket"""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import librosa
import numpy as np
import soundfile
import soxr

import wordprint
from benchmarks.timing import race, ratio

DIGITS = "zero one two three four five six seven eight nine".split()


def run(shared: Path) -> None:
    folder = shared / "corpora/digits"
    files, champion = sorted(folder.rglob("*.wav")), wordprint.load("digits")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        wordprint.train(folder, name="fast", fast=True)
        wordprint.train(folder, name="light", features="cepstra")
        models = {"digits": champion} | {name: wordprint.load(name) for name in ("fast", "light")}

    def ours(model, files):
        return lambda: wordprint.predict(files, model=model, fork=True)

    def accuracy(model):
        return f"(unseen speakers: {model.card.evidence.accuracy.value:.3f})"

    rocket, rocket_right = minirocket(files)
    right = np.mean([sphinx(file) == DIGITS[int(file.name[0])] for file in files])
    for batch in files[::10], files:
        alone, theirs, *times = a_clip(
            batch,
            lambda batch=batch: list(map(sphinx, batch)),
            lambda batch=batch: rocket.predict(mfccs(batch)),
            *(ours(model, batch) for model in models.values()),
        )
        peers = [(alone, f"PocketSphinx ({right:.3f})")] * 2
        peers.append((theirs, f"MiniRocket ({rocket_right:.3f})"))
        for (name, model), time, peer in zip(models.items(), times, peers, strict=True):
            ratio(f"{name}, a clip of {len(batch):,}", time, *peer, accuracy(model))

    some = files[::5]
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        times = a_clip(
            some, ours(champion, some), lambda: list(pool.map(sphinx, some, chunksize=20))
        )
    ratio(f"digits, a clip of {len(some)}", *times, "two PocketSphinx processes")

    other = sorted((shared / "corpora/commands").rglob("*.wav"))[::8]
    times = a_clip(other, ours(champion, other), lambda: list(map(sphinx, other)))
    ratio("digits, on another corpus's 1 s clips", *times, "PocketSphinx")


def a_clip(files, *works):
    return [time / len(files) for time in race(*works, rounds=3)]


@cache
def decoder():
    from pocketsphinx import Decoder

    made = Decoder(lm=None, loglevel="FATAL")
    made.add_jsgf_string("digits", f"#JSGF V1.0; grammar d; public <d> = {' | '.join(DIGITS)};")
    made.activate_search("digits")
    return made


def sphinx(file: Path) -> str:
    samples, rate = soundfile.read(file, dtype="int16")
    decoder().start_utt()
    decoder().process_raw(soxr.resample(samples, rate, 16_000).tobytes(), full_utt=True)
    decoder().end_utt()
    return decoder().hyp().hypstr if decoder().hyp() else ""


def mfccs(files):
    """Each clip's MFCCs at one length, as MiniRocket needs."""
    series = []
    for samples, rate in (soundfile.read(file, dtype="float32") for file in files):
        mfcc = librosa.feature.mfcc(
            y=samples, sr=rate, n_mfcc=13, n_fft=256, hop_length=80, n_mels=26
        )
        series.append(mfcc[:, np.linspace(0, mfcc.shape[1] - 1, 48).round().astype(int)])
    return np.array(series)


def minirocket(files):
    """A fitted model, and its accuracy with each speaker left out in turn."""
    from aeon.classification.convolution_based import MiniRocketClassifier

    series = mfccs(files)
    words, speakers, _ = np.transpose([file.stem.split("_") for file in files])
    right = 0
    for speaker in np.unique(speakers):
        held = speakers == speaker
        model = MiniRocketClassifier(n_jobs=2, random_state=0).fit(series[~held], words[~held])
        right += np.sum(model.predict(series[held]) == words[held])
    return model, right / len(files)
