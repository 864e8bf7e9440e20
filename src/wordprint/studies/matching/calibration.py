"""Fit the backgrounds of search and listening, by trying many templates on real speech."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import safetensors.numpy
from sklearn.cluster import KMeans

from wordprint.audio import synthesis
from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE
from wordprint.base.arrays import Floats, l2_normalise
from wordprint.base.parallel import parallel_map, progress
from wordprint.datasets.generated import QUICK_VOICES, background_words
from wordprint.features import Encoder
from wordprint.features.projections import REFERENCE, Frames, projection, projection_file
from wordprint.matching.compare import dtw_barycentre
from wordprint.matching.frames import window_frames, word_frames
from wordprint.matching.index import encode_stream
from wordprint.matching.streaming import Encoders
from wordprint.matching.templates import Template
from wordprint.studies.listening.streams import Utterance, read_all
from wordprint.studies.matching.background import (
    Speech,
    fit_background,
    fit_chain,
    save_background,
    stage_frames,
    whitening,
)
from wordprint.studies.matching.retrieval import Occurrence
from wordprint.training.enrolment import enrol, record
from wordprint.training.feature_cache import extract_clips

Words = Mapping[str, Sequence[Clip]]

_WIDTHS: dict[Frames, int] = {"coarse": 192, "fine": 256}
_TAKES = 18
_NOISES = 24  # centroids
_CUTS = 200  # queries from running speech
_MIN_CUT = 0.3  # seconds; shorter words are mostly "the" and "of"


def typed_words(avoid: Sequence[str]) -> Words:
    """Single words, and phrases of two and three, each in a few takes."""
    words = background_words(avoid, 135)
    texts = words[:60:3] + [" ".join(words[at : at + 2]) for at in range(60, 120, 4)]
    texts += [" ".join(words[at : at + 3]) for at in range(120, 135, 3)]
    return {
        text: [Clip.from_samples(synthesis.speak(text, v, t)) for v in QUICK_VOICES for t in (0, 4)]
        for text in texts
    }


def make_listening(utterances: Sequence[Utterance], words: Words) -> None:
    """Each stage's whitening, and then its background."""
    raw = stage_frames(np.concatenate([utterance.samples for utterance in utterances]))
    for kind, width in _WIDTHS.items():
        projection_file(kind).write_bytes(whitening(raw[kind], width).to_bytes())
    projection.cache_clear()
    coarse, fine = (l2_normalise(projection(kind)(raw[kind])) for kind in _WIDTHS)
    recorded = parallel_map(
        record, list(words.values()), _TAKES, Encoders.pretrained(), 0, local=True
    )
    enrolled = [
        (word, enrol(own, paused=paused))
        for word, own in zip(words, progress(recorded, "enrolling", len(words)), strict=True)
        for paused in (True, False)
    ]
    templates = [(word, Template.of(own.coarse)) for word, own in enrolled]
    _calibrate("coarse", Speech.of(coarse[::2] + coarse[1::2], utterances), templates)
    _calibrate("fine", Speech.of(fine, utterances), [(word, own.fine) for word, own in enrolled])


def make_search(
    utterances: Sequence[Utterance], words: Words, spoken: Sequence[Occurrence]
) -> None:
    """Queries are of every kind: one example, the mean of several, and cuts of `spoken` words."""
    index = np.concatenate([*encode_stream((u.samples for u in utterances), window_frames)])
    queries = []
    for word, clips in words.items():
        examples = [word_frames(clip, 0) for clip in clips[:4]]
        queries += [(word, examples[0]), (word, dtw_barycentre(examples))]
    queries += [(word, word_frames(clip, 0)) for word, clip in _cuts(spoken)]
    speech = Speech.of(index.astype(np.float32), utterances)
    _calibrate("words", speech, [(word, Template.of(frames)) for word, frames in queries])


def make_noises(sounds: Iterable[Floats]) -> None:
    """The k-means centroids of the moments of noises that could be taken for a word."""
    cuts = (s[at : at + 3 * RATE // 2] for s in sounds for at in range(0, len(s) - RATE, 2 * RATE))
    clips, found = [c for c in map(Clip.from_samples, cuts) if c.status == "ok"], {}
    for family in Encoder(size="tiny", layer=2, sketch=True), Encoder(size="base", sketch=True):
        moments = np.concatenate(family.sketches(extract_clips(family, clips, local=True)))
        centres = KMeans(_NOISES, random_state=0).fit(moments).cluster_centers_
        found[str(family.sketch_kind)] = np.ascontiguousarray(l2_normalise(centres))
    (REFERENCE / "noises.safetensors").write_bytes(safetensors.numpy.save(found))


def _cuts(spoken: Sequence[Occurrence]) -> Iterator[tuple[str, Clip]]:
    long = [each for each in spoken if each.end - each.start >= _MIN_CUT]
    sounds = {path: read_all(path) for path in {each.recording for each in long}}
    for each in (long[row] for row in np.random.default_rng(0).permutation(len(long))[:_CUTS]):
        cut = sounds[each.recording][int(each.start * RATE) : int(each.end * RATE)]
        yield each.word, Clip.from_samples(cut)


def _calibrate(kind: Frames, speech: Speech, templates: Sequence[tuple[str, Template]]) -> None:
    def false_scores(named: tuple[str, Template]) -> Floats:
        return speech.false_scores(*named, by_parts=kind == "fine")

    scores = list(progress(parallel_map(false_scores, templates, local=True), kind, len(templates)))
    rows = [template.rows for _, template in templates]
    save_background(kind, fit_background(fit_chain(speech), rows, scores, speech.hours))
