"""Listening's misses and false alarms, beside Porcupine's. docs/listening.md has the protocol."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.enrolling import COMMANDS, PHRASES, enrol, phrase_model
from benchmarks.figures import Figure
from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE
from wordprint.audio.folders import find_audio
from wordprint.base.parallel import batches, parallel_map
from wordprint.inference.estimate import Rate
from wordprint.studies.listening.scoring import Heard, hear, match
from wordprint.studies.listening.streams import (
    Stream,
    half_noisy,
    paused,
    read_all,
    read_noise,
    read_utterances,
    under_noise,
)
from wordprint.training.impostors import halves

LIMITS = {  # of the share that is missed, by the number of clips; none is the typed phrase
    10: {"clean": 0.01, "noisy": 0.02, "embedded": 0.03},
    3: {"clean": 0.02, "noisy": 0.05, "embedded": 0.08},
    0: {"clean": 0.02, "noisy": 0.05, "embedded": 0.08},
}
NAMES = {10: "ten clips", 3: "three clips", 0: "typed"}
HALVES = ["first half", "second half", "halves swapped"]
FRAGMENTS = 50  # of each phrase's clips


def listening(shared: Path, part: str = "test") -> Iterator[Figure]:
    """With `part="reference"`, on the material that may be tuned on."""
    root = shared / "listening"
    noise = read_noise(root / "noise" / part)
    speech = list(read_utterances(root / "speech" / part))
    models = {(p, n): phrase_model(shared, [p], n).detector for p in PHRASES for n in LIMITS}
    yield from phrases(root, part, models, np.concatenate([u.samples for u in speech]), noise)

    found = {}
    for name in ["commands", "mandarin"] * (part == "test"):
        folder = shared / "corpora" / name
        words = COMMANDS if name == "commands" else [p.name for p in sorted(folder.iterdir())]
        model, corpus, rows = enrol(folder, words, 10, 0, false_alarms=1)
        rows = rows[np.isin(corpus.words[rows], words)]
        stream = paused([corpus[row] for row in rows], np.random.default_rng(0), noise)
        (heard,) = hear([stream.samples], [model.detector])
        found[name] = match(np.searchsorted(model.words, corpus.words[rows]), stream.spans, heard)[
            0
        ]
        models[name] = model.detector

    talk = [utterance.samples for utterance in half_noisy(speech, noise)]
    alarms, hours = _alarms(talk, models)
    for clips, name in NAMES.items():
        rate = Rate(sum(np.sum(alarms[p, clips] > 0) for p in PHRASES), hours * len(PHRASES))
        yield Figure(f"{name}: false alarms", rate.per_hour, str(rate), limit=0.5)
    for name, margins in found.items():
        rate, target = Rate(np.sum(alarms[name] > 0), hours), {"commands": 0.9}.get(name, 0.96)
        yield Figure.share(f"{name}, --false-alarms 1: found", margins > 0, target)
        yield Figure(f"{name}, --false-alarms 1: false alarms", rate.per_hour, str(rate), limit=1)
        oracle = np.sort([*alarms[name], *[-1] * 9])[::-1][int(hours)]
        yield Figure.share(f"{name}, oracle threshold for 1 an hour: found", margins > oracle)
    alarms, hours = _alarms(list(map(read_all, find_audio(root / "noise" / part))), models)
    groups = {"phrases": [key for key in models if key not in found]} | {n: [n] for n in found}
    for name, keys in groups.items():
        count = sum(np.sum(alarms[key] > 0) for key in keys)
        yield Figure(f"{name}: alarms in noise alone", count, str(Rate(count, hours * len(keys))))


def phrases(root: Path, part: str, models: dict, speech, noise) -> Iterator[Figure]:
    def score(phrase: str) -> dict:
        folder = root / "phrases" / ("test" if part == "test" else "train") / phrase
        clips = [Clip.read(file) for file in find_audio(folder)[0 if part == "test" else 10 :]]
        clips = [clip for clip in clips if clip.status != "no_speech"]
        results = {}
        for kind, stream in _streams(clips, speech, noise).items():
            heard = hear([stream.samples], [models[phrase, count] for count in LIMITS])
            named = dict(zip(LIMITS, heard, strict=True))
            if kind not in HALVES:
                named["Porcupine"] = porcupine(phrase, stream)
            for name, own in named.items():
                results[name, kind] = match(np.zeros(len(stream.spans), int), stream.spans, own)
        return results

    each = list(parallel_map(score, PHRASES, local=True))
    margins, delays = (
        {k: np.concatenate([r[k][i] for r in each]) for k in each[0]} for i in (0, 1)
    )
    for kind in LIMITS[10]:
        missed = {name: margins[name, kind] <= 0 for name in [*LIMITS, "Porcupine"]}
        for clips, name in NAMES.items():
            yield Figure.share(f"{name}, {kind}: missed", missed[clips], limit=LIMITS[clips][kind])
        yield Figure.share(f"Porcupine, {kind}: missed", missed["Porcupine"])
        ours, theirs = missed[10].sum(), missed["Porcupine"].sum()
        yield Figure(
            f"  {kind}: misses beside it", ours / max(theirs, 1), f"{ours} to {theirs}", limit=0.5
        )
    for kind in HALVES:
        for clips, name in NAMES.items():
            yield Figure.share(f"{name}, {kind}: passed", margins[clips, kind] > 0, limit=0.1)
    for name in 10, "Porcupine":
        late = np.concatenate([delays[name, k][margins[name, k] > 0] for k in LIMITS[10]])
        for share, limit in (0.5, 0.4), (0.95, 0.6):
            delay, who = np.quantile(late, share), NAMES.get(name, name)
            limit = limit if name == 10 else None
            yield Figure(f"{who}: delay of {share:.0%}", delay, f"{delay:.2f} s", limit=limit)


def porcupine(phrase: str, stream: Stream) -> list[Heard]:
    """It tells only when it fired, so a detection counts up to a second after its phrase."""
    import pvporcupine

    engine = pvporcupine.create(keywords=[phrase], sensitivities=[0.8])
    pcm, step, heard = (
        (stream.samples.clip(-1, 1) * 32767).astype(np.int16),
        engine.frame_length,
        [],
    )
    for end in range(step, len(pcm) + 1, step):
        if engine.process(pcm[end - step : end].tolist()) >= 0:
            now = end / RATE
            own = stream.spans[(stream.spans[:, 0] <= now) & (now <= stream.spans[:, 1] + 1)]
            heard += [Heard(0, span.mean(), now, 1) for span in own]
    engine.delete()
    return heard


def _streams(clips: list[Clip], speech, noise) -> dict[str, Stream]:
    rng = np.random.default_rng(0)
    gaps = [
        speech[at : at + 2 * RATE]
        for at in rng.integers(len(speech) - 2 * RATE, size=len(clips) + 1)
    ]
    clean = Stream.join(clips, gaps)
    fragments = zip(*map(halves, clips[:FRAGMENTS]), strict=True)
    return {
        "clean": clean,
        "noisy": Stream(under_noise(clean.samples, noise, 10, rng), clean.spans),
        "embedded": Stream.join([clip.around_word(0) for clip in clips], gaps),
        **{kind: paused(own, rng, noise) for kind, own in zip(HALVES, fragments, strict=True)},
    }


def _alarms(sounds: list, models: dict) -> tuple[dict, float]:
    """The margin of each model's detections and near misses, and the hours that were heard."""
    parts = list(parallel_map(hear, batches(sounds, 100), list(models.values()), local=True))
    margins = [
        np.array([h.margin for own in each for h in own]) for each in zip(*parts, strict=True)
    ]
    return dict(zip(models, margins, strict=True)), sum(map(len, sounds)) / RATE / 3600
