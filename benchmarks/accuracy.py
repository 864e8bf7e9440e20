"""The accuracy figures that the pipeline does not give: `python -m benchmarks.accuracy`."""

import logging
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path

import numpy as np

import wordprint
from benchmarks.enrolling import COMMANDS, PHRASES, enrol, open_corpus, phrase_model
from benchmarks.figures import Figure
from benchmarks.negatives import marked_alarms
from benchmarks.streams import FRAGMENTS, HALVES, listening
from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE
from wordprint.audio.folders import find_audio
from wordprint.datasets.corpus import Corpus, ManifestRow
from wordprint.datasets.ingest import ingest
from wordprint.datasets.layouts import list_recordings
from wordprint.datasets.listing import Entry, select
from wordprint.matching.compare import dtw_barycentre
from wordprint.matching.frames import thresholds, word_frames
from wordprint.matching.practice import practice_score
from wordprint.studies.listening.streams import read_all
from wordprint.studies.matching.methods import METHODS
from wordprint.studies.matching.same_different import score_pairs
from wordprint.training.evaluation import Evaluated, score
from wordprint.training.feature_cache import FeatureCache
from wordprint.training.impostors import halves

NEAR_MISSES = [("three", "tree"), ("go", "no"), ("on", "off"), ("four", "forward")]
DRAWS = 3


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


def few_shot(shared: Path, sizes=((10, 10), (10, 5))) -> Iterator[Figure]:
    """Some clips of each command enrol. Only clips of speakers who enrolled none are scored."""
    sounds = _no_words(shared)
    for count, clips in sizes:
        hits, seen = defaultdict(list), defaultdict(set)
        for draw in range(DRAWS):
            words = np.roll(COMMANDS, -3 * draw)[:count].tolist() if count < 10 else COMMANDS
            model, corpus, rows = enrol(shared / "corpora/commands", words, clips, draw)
            scored, new = _score(model, corpus), np.isin(np.arange(len(corpus)), rows)
            own, other = new & (scored.truth >= 0), new & (scored.truth < 0)
            confidence = scored.decisions.confidence * corpus.spoken
            oracle = confidence > np.quantile(confidence[other], 0.95)
            for name, passed, among in (
                ("closest word", scored.right, own),
                ("right and accepted", scored.right & scored.accepted, own),
                ("right, at an oracle threshold for 5% false accepts", scored.right & oracle, own),
                ("other words accepted", scored.accepted, other),
                *((n, _score(model, c).accepted, np.ones(len(c), bool)) for n, c in sounds.items()),
            ):
                hits[name] += passed[among].tolist()
                seen[name].update(np.flatnonzero(among))
        aims = [(None, None), (0.92, None), (0.8, None), (None, 0.05), (None, 0.02), (None, 0.02)]
        for name, aim in zip(hits, aims if clips == 10 else [(0.9,), *[()] * 5], strict=True):
            title = f"{count} commands from {clips} clips: {name}"
            yield Figure.share(title, hits[name], *aim, clips=len(seen[name]))


def few_words(shared: Path) -> Iterator[Figure]:
    return few_shot(shared, [(3, 10), (1, 10)])


def phrase_clips(shared: Path) -> Iterator[Figure]:
    """Models of each phrase and of all three, from ten clips each, on single clips."""
    tests = open_corpus(shared / "listening/phrases/test", Path.cwd())
    commands, hits = open_corpus(shared / "corpora/commands", Path.cwd()), defaultdict(list)
    rows = np.concatenate([np.flatnonzero(tests.words == phrase)[:FRAGMENTS] for phrase in PHRASES])
    others = {"other words accepted": commands, **_no_words(shared)}
    for kind, parts in zip(
        HALVES, zip(*(halves(tests[r]) for r in rows), strict=True), strict=True
    ):
        clips = (Clip.from_samples(np.pad(part.samples, RATE // 4)) for part in parts)
        others[kind] = Corpus.write(Path(kind), zip(tests.take(rows).items, clips, strict=True))
    for words in [*([phrase] for phrase in PHRASES), PHRASES]:
        model = phrase_model(shared, words, 10)
        scored = _score(model, tests)
        hits[len(words), "right and accepted"] += [
            *(scored.right & scored.accepted)[scored.truth >= 0]
        ]
        for name, corpus in others.items():
            scored = _score(model, corpus)
            hits[len(words), name] += [
                *scored.accepted[scored.truth >= 0 if name in HALVES else ...]
            ]
    limits = dict(zip(others, [0.05, 0.02, 0.02, 0.1, 0.1, 0.1], strict=True))
    for (count, name), own in hits.items():
        aim = (None, limits[name]) if name in limits else (0.95,)
        yield Figure.share(
            f"{count} phrase(s): {name}", own, *aim, clips=len(others.get(name, tests))
        )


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


def _score(model, corpus: Corpus) -> Evaluated:
    """Each clip is encoded once, whatever the model."""
    return score(model, corpus, matrix=FeatureCache().extract(model.setup.family, corpus))


def _no_words(shared: Path) -> dict[str, Corpus]:
    """Slices of 1.5 s: fifteen of each reader, and two of each noise."""
    found = {}
    for kind, count, step in ("speech", 15, 10 * RATE), ("noise", 2, 2 * RATE):
        sounds = map(read_all, find_audio(shared / "listening" / kind / "test"))
        cuts = (s[n * step :][: 3 * RATE // 2] for s in sounds for n in range(count))
        clips = ((ManifestRow(kind, kind, ""), Clip.from_samples(cut)) for cut in cuts)
        kept = Path(kind).resolve()
        found[f"{kind} accepted"] = Corpus(kept) if kept.exists() else Corpus.write(kept, clips)
    return found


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
LONG = [few_words, phrase_clips, listening, marked_alarms]  # too slow for the tests

if __name__ == "__main__":
    shared = Path(sys.argv[1]).resolve()
    logging.getLogger("wordprint").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for protocol in (
            p for p in PROTOCOLS + LONG if p.__name__ in sys.argv[2:] or not sys.argv[2:]
        ):
            for figure in protocol(shared):
                print(figure, flush=True)
