"""What is gained and lost by marking false alarms and training again."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import wordprint
from benchmarks.enrolling import COMMANDS, enrol
from benchmarks.figures import Figure
from wordprint.audio.decode import RATE
from wordprint.audio.wav import to_wav
from wordprint.studies.listening.scoring import Heard, hear, match
from wordprint.studies.listening.streams import Stream, paused, read_noise


def marked_alarms(shared: Path) -> Iterator[Figure]:
    noise = read_noise(shared / "listening/noise/test")
    arabic = shared / "corpora/arabic"
    yield from _mark_and_retrain(shared / "corpora/commands", COMMANDS, noise)
    yield from _mark_and_retrain(arabic, [p.name for p in sorted(arabic.iterdir())][::4], noise)


def _mark_and_retrain(folder: Path, words: list[str], noise) -> Iterator[Figure]:
    before, corpus, rows = enrol(folder, words, 10, 0)
    taught = np.isin(corpus.words[rows], words)
    own, others = rows[taught], rows[~taught]
    at_home = np.isin(corpus.speakers[others], np.unique(corpus.speakers[others])[::2])

    def said(rows, seed) -> Stream:
        return paused([corpus[row] for row in rows], np.random.default_rng(seed), noise)

    def fired(stream: Stream, heard: list[Heard]):
        """Whether each clip was taken for a word, whichever it was."""
        unnamed = [replace(each, word=0) for each in heard]
        return match(np.zeros(len(stream.spans), int), stream.spans, unnamed)[0] > 0

    def found(stream: Stream, heard: list[Heard]):
        return match(np.searchsorted(before.words, corpus.words[own]), stream.spans, heard)[0] > 0

    marks, first = Path(f"fired-{folder.name}").resolve(), said(others[at_home], 0)
    marks.mkdir()
    alarms = wordprint.Listener(before).feed(first.samples, RATE)
    for number, alarm in enumerate(alarms):
        (marks / f"{number}.wav").write_bytes(to_wav(alarm.samples))
    heard = [Heard(0, (each.start + each.end) / 2, each.heard_at, 1) for each in alarms]
    marked = others[at_home][fired(first, heard)]
    after = enrol(folder, words, 10, 0, negatives=marks)[0]

    for label, stream, hits, clips in [
        ("marked clips fire again", said(np.tile(marked, 5), 1), fired, len(marked)),
        ("other speakers' untaught words fire", said(others[~at_home], 2), fired, None),
        ("taught words found", said(own, 3), found, None),
    ]:
        both = hear([stream.samples], [before.detector, after.detector])
        for when, heard in zip(("before", "after"), both, strict=True):
            yield Figure.share(f"{folder.name}, {label}, {when}", hits(stream, heard), clips=clips)
