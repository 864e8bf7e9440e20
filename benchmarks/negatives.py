"""What is gained and lost by marking false alarms and training again."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import wordprint
from benchmarks.enrolling import COMMANDS, enrol
from benchmarks.figures import Figure
from wordprint.audio.decode import RATE
from wordprint.audio.wav import to_wav
from wordprint.studies.listening.scoring import TOLERANCE, hear, match
from wordprint.studies.listening.streams import Stream, paused, read_noise


def marked_alarms(shared: Path) -> Iterator[Figure]:
    noise = read_noise(shared / "listening/noise/test")
    for name in "commands", "arabic":
        folder = shared / "corpora" / name
        words = COMMANDS if name == "commands" else [p.name for p in sorted(folder.iterdir())][::4]
        before, corpus, rows = enrol(folder, words, 10, 0)
        taught = np.isin(corpus.words[rows], words)
        own, others = rows[taught], rows[~taught]
        at_home = np.isin(corpus.speakers[others], np.unique(corpus.speakers[others])[::2])

        def said(rows, seed, corpus=corpus) -> Stream:
            return paused([corpus[row] for row in rows], np.random.default_rng(seed), noise)

        marks, first = Path(f"fired-{name}").resolve(), said(others[at_home], 0)
        marks.mkdir()
        alarms = wordprint.Listener(before).feed(first.samples, RATE)
        for number, alarm in enumerate(alarms):
            (marks / f"{number}.wav").write_bytes(to_wav(alarm.samples))
        marked = others[at_home][_fired(first, [(a.start + a.end) / 2 for a in alarms])]
        after = enrol(folder, words, 10, 0, negatives=marks)[0]

        streams = {
            "marked clips fire again": said(np.tile(marked, 5), 1),
            "other speakers' untaught words fire": said(others[~at_home], 2),
            "taught words found": said(own, 3),
        }
        for label, stream in streams.items():
            both = hear([stream.samples], [before.detector, after.detector])
            for when, heard in zip(("before", "after"), both, strict=True):
                hits = _fired(stream, [each.middle for each in heard if each.margin > 0])
                if "found" in label:
                    truth = np.searchsorted(before.words, corpus.words[own])
                    hits = match(truth, stream.spans, heard)[0] > 0
                clips = len(marked) if "marked" in label else None
                yield Figure.share(f"{name}, {label}, {when}", hits, clips=clips)


def _fired(stream: Stream, middles: list[float]) -> np.ndarray:
    """Whether each of the stream's words has a detection."""
    starts, ends = stream.spans.T[..., None]
    return ((starts - TOLERANCE <= middles) & (middles <= ends + TOLERANCE)).any(axis=1)
