"""`train` and `predict` on the digits, and on ten times as many"""

import tempfile
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.timing import footprint, single


def run(shared: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        time, memory = footprint(
            "wordprint", "train", shared / "corpora/arabic", "--name", "x", cwd=scratch
        )
        single("train, Arabic, 960 clips", time, f"{memory:.0f} MB")
    first = {}
    for copies in 1, 10:
        with tempfile.TemporaryDirectory() as scratch:
            count = multiply(shared / "corpora/digits", Path(scratch) / "data", copies)
            for command, option in ("train", "--name"), ("predict", "--model"):
                time, memory = footprint("wordprint", command, "data", option, "x", cwd=scratch)
                growth = time / first.setdefault(command, time)
                single(
                    f"{command}, {count:,} clips",
                    time,
                    f"{growth:.1f} times the first, {memory:.0f} MB",
                )


def multiply(source: Path, target: Path, copies: int) -> int:
    """Each clip at several speeds, as other speakers."""
    target.mkdir()
    files = sorted(source.rglob("*.wav"))
    for file in files:
        samples, rate = soundfile.read(file, dtype="int16")
        word, speaker, take = file.stem.split("_")
        for copy, speed in enumerate(np.linspace(1, 1.2, copies)):
            soundfile.write(
                target / f"{word}_{speaker}{copy}_{take}.wav", samples, int(rate * speed)
            )
    return len(files) * copies
