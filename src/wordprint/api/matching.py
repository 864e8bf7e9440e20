"""`compare`, `search` and `practice`."""

import io
import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from wordprint.api.inputs import Audio, sources
from wordprint.audio import synthesis
from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE, Source, name_of
from wordprint.audio.folders import find_audio
from wordprint.base.arrays import Floats
from wordprint.base.errors import AudioError, WordprintError
from wordprint.base.parallel import parallel_map, progress
from wordprint.base.tables import read_table
from wordprint.datasets.layouts import resolve
from wordprint.matching.compare import dtw_barycentre, similarities
from wordprint.matching.frames import read_word, thresholds, word_frames
from wordprint.matching.index import load_index
from wordprint.matching.practice import Alignment, Difference, align, draw
from wordprint.matching.search import default_threshold, find

_NEAREST = 3
_BRISK_TAKES = 4, 6  # of `synthesis.TAKES`: running speech is faster than a word on its own

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Comparison:
    a: str
    b: str
    score: float | None  # up to 1; higher is more alike
    same: bool | None
    error: str | None = None


@dataclass(frozen=True)
class Hit:
    query: str
    path: str
    start: float  # seconds
    end: float
    score: float
    weak: bool = False  # under the threshold


class Hits(list[Hit]):
    """Each query's hits, best first."""

    nearest: list[Hit]  # weak: the best few places of each query that has no hit
    thresholds: dict[str, float]  # by query
    errors: list[str]  # a message for each unreadable file


@dataclass(frozen=True)
class Practice:
    attempt: str
    score: float  # 0 to 1; above 0.5 it passes for the same word
    differences: list[Difference]
    alignment: Alignment = field(repr=False, compare=False)

    def picture(self) -> bytes:
        """The two words aligned, as a PNG."""
        draw(self.alignment, file := io.BytesIO())
        return file.getvalue()


def compare(a: Source, b: Source) -> Comparison:
    """Whether two clips hold the same word."""
    return compare_pairs([(a, b)])[0]


def compare_pairs(
    pairs: str | os.PathLike[str] | Iterable[tuple[Source, Source]],
) -> list[Comparison]:
    """Compare pairs, or the columns a and b of a CSV. Each file is encoded once."""
    if isinstance(pairs, str | os.PathLike):
        names = [(line["a"], line["b"]) for line in read_table(Path(pairs), ["a", "b"])]
        files = {
            name: resolve(Path(pairs).parent, name) for name in {n for pair in names for n in pair}
        }
        given: list[tuple[Source, Source]] = [(files[a], files[b]) for a, b in names]
    else:
        given = list(pairs)
        names = [(name_of(a), name_of(b)) for a, b in given]
    distinct = {_identity(source): source for pair in given for source in pair}
    place = {identity: row for row, identity in enumerate(distinct)}
    encoded = list(
        progress(
            parallel_map(_encode, list(distinct.values()), local=True), "encoding", len(distinct)
        )
    )
    faults = [each if isinstance(each, str) else None for each in encoded]
    places = [place[_identity(source)] for pair in given for source in pair]
    rows = np.array(places, int).reshape(-1, 2)
    good = np.array([fault is None for fault in faults], bool)[rows].all(axis=1)
    scores = np.zeros(len(rows))
    scores[good] = similarities(
        [np.zeros(0) if isinstance(e, str) else e for e in encoded], rows[good]
    )
    return [
        Comparison(a, b, None, None, fault)
        if (fault := faults[i] or faults[j])
        else Comparison(a, b, score, score > thresholds().same)
        for (a, b), (i, j), score in zip(
            names, rows.tolist(), scores.round(4).tolist(), strict=True
        )
    ]


def search(
    audio: Audio,
    *,
    query: Audio | Mapping[str, Audio] | None = None,
    text: str | Iterable[str] = (),
    voices: Sequence[str] = synthesis.VOICES,
    top: int | None = None,
    threshold: float | None = None,
    keep_index: bool = True,
    on_progress: Callable[[float], None] | None = None,
) -> Hits:
    """Find a spoken example, or a typed word, in recordings.

    `query` is one word's example or examples, or a mapping from names to several such words. Each
    `text` is spoken in the `voices`. With `top`, each query gets that many hits whatever their
    score; else those above the threshold, which by default is fitted to the query.

    Without `keep_index`, nothing of the recordings is written to disk. `on_progress` is told, for
    each minute, how many seconds of a recording are indexed; what it raises ends the search.
    """
    if top is not None and top < 1:
        raise WordprintError(f"top is {top}, and must be at least 1")
    words = _queries(query, [text] if isinstance(text, str) else text, voices)
    hits = Hits()
    hits.errors, hits.nearest = [], []
    hits.thresholds = {
        name: default_threshold(frames) if threshold is None else threshold
        for name, frames in words.items()
    }
    found: dict[str, list[Hit]] = {name: [] for name in words}
    for source in _once(sources(audio)):
        try:
            index = load_index(source, keep=keep_index, on_progress=on_progress)
        except AudioError as error:
            hits.errors.append(str(error))
            log.warning("Skipped %s", error)
            continue
        for name, frames in words.items():
            limit = hits.thresholds[name]
            for match in find(
                frames, index.frames, top=top, threshold=limit, at_least=top or _NEAREST
            ):
                start, end = (round(index.timeline.time(t), 3) for t in (match.start, match.end))
                weak = match.score <= limit
                found[name].append(Hit(name, name_of(source), start, end, match.score, weak))
    for own in found.values():
        own.sort(key=lambda hit: -hit.score)
        kept = [hit for hit in own if not hit.weak or (top and threshold is None)][:top]
        hits += kept
        hits.nearest += [] if kept else own[:_NEAREST]
    return hits


def practice(attempt: Source, *, reference: Audio) -> Practice:
    """How close an attempt is to one or more reference pronunciations, and where it differs."""
    alignment = align(read_word(attempt), _examples(reference))
    return Practice(name_of(attempt), alignment.score, alignment.differences, alignment)


def _queries(
    query: Audio | Mapping[str, Audio] | None, texts: Iterable[str], voices: Sequence[str]
) -> dict[str, Floats]:
    """Each query's name, and the mean of its examples' frames."""
    if not isinstance(query, Mapping):
        name = os.fspath(query) if isinstance(query, str | os.PathLike) else "query"
        query = {} if query is None else {name: query}
    examples = {name: each for given in query.items() for name, each in _words(*given).items()}
    for text in texts:
        examples[text] = [(synthesis.speak(text, v, t), RATE) for v in voices for t in _BRISK_TAKES]
    if not examples:
        raise WordprintError("give a query or a text to search for")
    return {
        name: dtw_barycentre([word_frames(clip, 0) for clip in _examples(each)])
        for name, each in examples.items()
    }


def _words(name: str, examples: Audio) -> dict[str, Audio]:
    """A folder that has all its audio in several folders is a word for each of them."""
    if isinstance(examples, str | os.PathLike) and os.path.isdir(examples):
        paths = [path.relative_to(examples) for path in find_audio(Path(examples))]
        folders = dict.fromkeys(path.parts[0] for path in paths)
        if len(folders) > 1 and all(len(path.parts) > 1 for path in paths):
            return {os.path.join(name, folder): Path(examples, folder) for folder in folders}
    return {name: examples}


def _examples(audio: Audio) -> list[Clip]:
    """The usable ones of a word's examples. If there is none, the first one's fault is raised."""
    clips, faults = [], []
    for source in sources(audio):
        try:
            clips.append(read_word(source))
        except AudioError as error:
            faults.append(error)
    if not clips:
        raise faults[0] if faults else AudioError("no example was given")
    for fault in faults:
        log.warning("Skipped %s", fault)
    return clips


def _encode(source: Source) -> Floats | str:
    try:
        return word_frames(read_word(source))
    except AudioError as error:
        return str(error)


def _identity(source: Source) -> object:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else id(source)


def _once(recordings: Iterable[Source]) -> list[Source]:
    """A file that is named twice, itself and through its folder, is searched once."""
    distinct: dict[object, Source] = {}
    for source in recordings:
        distinct.setdefault(
            os.path.realpath(source) if isinstance(source, str | os.PathLike) else id(source),
            source,
        )
    return list(distinct.values())
