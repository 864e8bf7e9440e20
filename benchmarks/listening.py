"""listening's processor time, beside openWakeWord and Porcupine"""

import statistics
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import numpy as np

import wordprint
from benchmarks.enrolling import enrol, phrase_model
from wordprint.audio.augment import coloured_noise
from wordprint.audio.decode import RATE
from wordprint.studies.listening.streams import at_level, read_all

SECONDS = 40  # of each of six readers
CHUNK = 1280  # samples, as openWakeWord wants them
TURN = 128 * CHUNK


def run(shared: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        measure(shared)


def measure(shared: Path) -> None:
    import openwakeword
    import pvporcupine

    files = sorted((shared / "listening/speech/test").iterdir())[:6]
    speech = np.concatenate([at_level(read_all(file)[: SECONDS * RATE]) for file in files])
    quiet = 0.002 * coloured_noise(len(speech), np.random.default_rng(0), tilt=1)
    one, folder = phrase_model(shared, ["alexa"], 10), shared / "corpora/arabic"
    twenty = enrol(folder, [word.name for word in sorted(folder.iterdir())[:20]], 8, 0)[0]
    alexa = [path for path in openwakeword.get_pretrained_model_paths() if "alexa" in path]
    theirs, engine = openwakeword.Model(alexa), pvporcupine.create(keywords=["alexa"])

    def ours(model):
        listener = wordprint.Listener(model)
        return lambda chunk: listener.feed(chunk, RATE), CHUNK

    rivals = {
        "one word": ours(one),
        "twenty words": ours(twenty),
        "openWakeWord": (theirs.predict, CHUNK),
        "Porcupine": (lambda chunk: engine.process(chunk.tolist()), engine.frame_length),
    }
    for place, samples in ("running speech", speech), ("a quiet room", quiet):
        shares = _shares((samples.clip(-1, 1) * 32767).astype(np.int16), rivals)
        print(f"{place}: " + ", ".join(f"{name} {share:.2%}" for name, share in shares.items()))
        for name in list(rivals)[1:]:
            print(f"  {name} beside one word: {shares[name] / shares['one word']:.2f}x", flush=True)


def _shares(pcm, rivals: dict) -> dict[str, float]:
    """Each one's share of a core, over all threads. They take turns, ten seconds at a time."""
    spent = {name: [] for name in rivals}
    for turn in pcm[: len(pcm) // TURN * TURN].reshape(-1, TURN):
        for name, (feed, size) in rivals.items():
            started = time.process_time()
            for chunk in turn.reshape(-1, size):
                feed(chunk)
            spent[name].append((time.process_time() - started) / (len(turn) / RATE))
    return {name: statistics.fmean(own) for name, own in spent.items()}
