"""The accuracy figures that the pipeline does not give: `python -m benchmarks.accuracy`."""

import logging
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import wordprint
from wordprint.audio.clip import Clip
from wordprint.datasets.ingest import ingest
from wordprint.datasets.layouts import list_recordings
from wordprint.datasets.listing import Entry, select
from wordprint.inference.estimate import Estimate
from wordprint.matching.compare import dtw_barycentre
from wordprint.matching.frames import thresholds, word_frames
from wordprint.matching.practice import practice_score
from wordprint.studies.matching.methods import METHODS
from wordprint.studies.matching.same_different import score_pairs

COMMANDS = "yes no up down left right on off stop go".split()
NEAR_MISSES = [("three", "tree"), ("go", "no"), ("on", "off"), ("four", "forward")]
DRAWS = 3


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    detail: str
    target: float | None = None

    @classmethod
    def share(cls, name: str, hits: list[bool], target: float | None = None) -> "Figure":
        estimate = Estimate.share(np.array(hits))
        return cls(name, estimate.value, str(estimate), target)


def arabic(shared: Path) -> Iterator[Figure]:
    folder = shared / "corpora/arabic"
    found = wordprint.train(folder, name="arabic").accuracy
    yield Figure("Arabic, unseen speakers", found.value, str(found), 0.98)
    pairs = score_pairs(ingest(list_recordings(folder), Path("arabic"))[0], METHODS["encoder"])
    detail = {
        k: round(float(v), 3)
        for k, v in (pairs.metrics() | pairs.error_rates(thresholds().same)).items()
    }
    yield Figure("Arabic, same or different", pairs.average_precision, str(detail), 0.84)


def few_shot(shared: Path) -> Iterator[Figure]:
    """Some clips of each command enrol. Only clips of speakers who enrolled none are scored."""
    entries = _commands(shared)
    for clips, name, target in (
        (10, "few-shot, at 5% false accepts", 0.8),
        (5, "five clips a word", 0.9),
    ):
        hits, accepted, passed = [], [], []
        for draw in range(DRAWS):
            rng, enrolled = np.random.default_rng(draw), []
            for word in COMMANDS:
                own = [e for e in entries if e.word == word and Clip.read(e.audio).status == "ok"]
                enrolled += [own[row] for row in rng.permutation(len(own))[:clips]]
            model = f"shots-{clips}-{draw}"
            wordprint.train([(e.audio, e.word, e.speaker) for e in enrolled], name=model)
            others = [e for e in entries if e.speaker not in {e.speaker for e in enrolled}]
            answers = wordprint.predict([e.audio for e in others], model=model)
            known = [
                (e.word, a) for e, a in zip(others, answers, strict=True) if e.word in COMMANDS
            ]
            unknown = [a for e, a in zip(others, answers, strict=True) if e.word not in COMMANDS]
            floor = np.quantile([a.confidence for a in unknown], 0.95) if clips == 10 else -1
            hits += [a.closest == word and a.confidence > floor for word, a in known]
            accepted += [a.word == word for word, a in known]
            passed += [a.status == "ok" for a in unknown]
        yield Figure.share(name, hits, target)
        yield Figure.share(f"  {clips} clips, default threshold: right and accepted", accepted)
        yield Figure.share(f"  {clips} clips, default threshold: other words accepted", passed)


def typed(shared: Path) -> Iterator[Figure]:
    wordprint.train(words=list("0123456789"), name="typed")
    figures = wordprint.evaluate(shared / "corpora/digits", model="typed").figures
    for key, target in ("accuracy", 0.95), ("right_and_accepted", None):
        yield Figure(
            f"typed digits on the real ones: {key}", figures[key].value, str(figures[key]), target
        )


def fast_setting(shared: Path) -> Iterator[Figure]:
    found = wordprint.train(shared / "corpora/digits", name="fast", fast=True).accuracy
    yield Figure("fast setting: digits, unseen speakers", found.value, str(found), 0.96)


def practice(shared: Path) -> Iterator[Figure]:
    """The references, the right attempt and the near miss are all by different speakers."""
    by_word, rng = defaultdict(dict), np.random.default_rng(0)
    for entry in _commands(shared):
        if entry.word in np.ravel(NEAR_MISSES) and (clip := Clip.read(entry.audio)).status == "ok":
            by_word[entry.word][entry.speaker] = word_frames(clip)
    for count, target in (1, 0.8), (3, 0.85):
        wins = []
        for word, miss in [*NEAR_MISSES, *(pair[::-1] for pair in NEAR_MISSES)] * 500:
            speakers = rng.choice(list(by_word[word]), count + 1, replace=False)
            right, *references = (by_word[word][speaker] for speaker in speakers)
            wrong = by_word[miss][rng.choice(sorted(by_word[miss].keys() - set(speakers)))]
            reference = dtw_barycentre(references)
            wins.append(practice_score(right, reference) > practice_score(wrong, reference))
        detail = (
            f"{np.mean(wins):.3f} ({len(wins):,} draws of {sum(map(len, by_word.values()))} clips)"
        )
        yield Figure(f"practice, {count} reference(s)", np.mean(wins), detail, target)


def _commands(shared: Path) -> list[Entry]:
    entries = list_recordings(shared / "corpora/commands").entries
    return select(entries, min_clips=10, max_clips=100, one_a_speaker=True)


PROTOCOLS: list[Callable[[Path], Iterator[Figure]]] = [
    arabic,
    few_shot,
    typed,
    fast_setting,
    practice,
]

if __name__ == "__main__":
    shared = Path(sys.argv[1]).resolve()
    logging.getLogger("wordprint").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for protocol in (p for p in PROTOCOLS if p.__name__ in sys.argv[2:] or not sys.argv[2:]):
            for figure in protocol(shared):
                target = f" [target {figure.target}]" if figure.target else ""
                print(f"{figure.name}: {figure.detail}{target}", flush=True)
