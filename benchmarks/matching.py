"""searching long recordings, and comparing many pairs"""

import itertools
import os
import tempfile
import wave
from pathlib import Path

import librosa
import numpy as np

import wordprint
from benchmarks.timing import footprint, process, race, ratio, seconds, single
from wordprint.audio.decode import RATE, stream
from wordprint.matching.frames import read_word, word_frames
from wordprint.matching.index import load_index
from wordprint.matching.search import default_threshold, find


def run(shared: Path) -> None:
    query = next((shared / "corpora/commands/stop").iterdir())
    speech = np.concatenate(
        [block for file in sorted((shared / "search").glob("*.flac")) for block in stream(file)]
    )
    with tempfile.TemporaryDirectory() as scratch:
        recordings = {
            hours: lecture(Path(scratch) / f"{hours}.wav", speech, hours) for hours in (1, 3)
        }
        for hours, path in recordings.items():
            time, memory = footprint("wordprint", "search", path, "--query", query)
            single(
                f"index and search {hours} h",
                time,
                f"{hours * 3600 / time:.0f} times real time, {memory:.0f} MB",
            )
        hour = recordings[1]
        single(
            "one more query over the hour: command",
            seconds(lambda: process("wordprint", "search", hour, "--query", query)),
        )
        single(
            "one more query over the hour: Python",
            seconds(lambda: wordprint.search(hour, query=query)),
        )
        frames, index = word_frames(read_word(query), 0), load_index(hour).frames
        floats = np.asarray(index, np.float32)
        theirs, *ours = race(
            lambda: librosa.sequence.dtw(frames.T, floats.T, metric="cosine", subseq=True),
            lambda: find(frames, index, top=None, threshold=default_threshold(frames)),
            lambda: find(frames, index, top=100),
        )
        for hits, time in zip(["the default hits", "100 hits"], ours, strict=True):
            ratio(f"its DTW alone, for {hits}", time, theirs, "librosa, for one")
        for path in recordings.values():
            os.remove(load_index(path).frames.filename)
    clips = sorted((shared / "corpora/arabic").rglob("*.flac"))[::2]
    pairs = list(itertools.combinations(clips, 2))
    single(
        f"compare {len(pairs):,} pairs of {len(clips)} files",
        seconds(lambda: wordprint.compare_pairs(pairs), 1),
    )


def lecture(path: Path, speech, hours: int) -> Path:
    """The speech over and over, from a random place so that no index of it is cached."""
    pcm = (np.roll(speech, np.random.default_rng().integers(len(speech))) * 32767).astype("<i2")
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for start in range(0, hours * 3600 * RATE, len(pcm)):
            file.writeframes(pcm[: hours * 3600 * RATE - start].tobytes())
    return path
