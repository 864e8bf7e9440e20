"""Search, scored on recordings in which every word is timed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.audio.decode import RATE, stream
from wordprint.base.arrays import Bools, Floats
from wordprint.base.errors import WordprintError
from wordprint.base.labels import label_key
from wordprint.base.tables import Line, read_table
from wordprint.datasets.layouts import resolve
from wordprint.features.whisper import FRAME
from wordprint.matching.index import encode_stream
from wordprint.matching.search import find
from wordprint.studies.matching.methods import Method

_TOP = 100
_TOLERANCE = 0.1  # seconds outside an occurrence that a hit's middle may lie


@dataclass(frozen=True)
class Occurrence:
    recording: Path
    start: float
    end: float
    word: str


@dataclass(frozen=True)
class Ranking:
    """One query's hits in the other recordings, best first."""

    scores: Floats
    right: Bools
    occurrences: int
    absent: Floats  # the scores in the recordings that lack the word
    absent_hours: float
    threshold: float = 0  # the query's default

    @property
    def average_precision(self) -> float:
        right = self.right[:_TOP]
        precision = np.cumsum(right) / np.arange(1, len(right) + 1)
        return float(precision[right].sum() / min(self.occurrences, _TOP))


def read_spoken(path: Path) -> list[Occurrence]:
    lines = read_table(path, ["recording", "start", "end", "word"])
    return [
        Occurrence(
            resolve(path.parent, li["recording"]),
            _seconds(li, "start"),
            _seconds(li, "end"),
            label_key(li["word"]),
        )
        for li in lines
    ]


def rank_queries(
    words: Sequence[Occurrence], queries: Sequence[Occurrence], method: Method
) -> list[Ranking]:
    """Cut each query out and seek it in the other recordings."""
    occurrences = defaultdict(list)
    for spoken in words:
        occurrences[spoken.recording, spoken.word].append(spoken)
    indexes, examples = {}, {}
    for recording in dict.fromkeys(spoken.recording for spoken in [*words, *queries]):
        samples = np.concatenate(list(stream(recording)))
        indexes[recording] = np.concatenate(list(encode_stream([samples], method.window)))
        for query in (query for query in queries if query.recording == recording):
            cut = samples[int(query.start * RATE) : int(query.end * RATE)]
            examples[query] = method.word(Clip.from_samples(cut), 0)
    rankings = []
    for query in queries:
        hits, absent, hours, count = [], [], 0.0, 0
        for recording in sorted(indexes.keys() - {query.recording}):
            waiting = list(occurrences[recording, query.word])
            matches = find(examples[query], indexes[recording], top=_TOP)
            count += len(waiting)
            if not waiting:
                absent += [match.score for match in matches]
                hours += len(indexes[recording]) * FRAME / RATE / 3600
            hits += [
                (match.score, _claim(waiting, (match.start + match.end) / 2)) for match in matches
            ]
        hits.sort(key=lambda hit: (-hit[0], hit[1]))
        scores, right = np.array(hits).reshape(-1, 2).T
        limit = method.threshold(examples[query])
        rankings.append(Ranking(scores, right.astype(bool), count, np.array(absent), hours, limit))
    if not any(ranking.occurrences for ranking in rankings):
        raise WordprintError("no query's word occurs in another recording, so search has no score")
    return rankings


def search_metrics(rankings: Sequence[Ranking]) -> dict[str, float]:
    """Over the queries whose word there was to find."""
    rankings = [ranking for ranking in rankings if ranking.occurrences]
    precisions = [ranking.average_precision for ranking in rankings]
    mean, margin = np.mean(precisions), 1.96 * np.std(precisions) / np.sqrt(len(rankings))
    return {
        "search_map": float(mean),
        "search_map_low": max(mean - margin, 0),
        "search_map_high": min(mean + margin, 1),
        "queries": len(rankings),
    }


def at_threshold(rankings: Sequence[Ranking]) -> dict[str, float]:
    found = sum(np.sum(r.right & (r.scores > r.threshold)) for r in rankings)
    false = sum(np.sum(r.absent > r.threshold) for r in rankings)
    hours = sum(r.absent_hours for r in rankings)
    return {
        "search_recall": float(found / sum(r.occurrences for r in rankings)),
        "false_hits_an_hour": float(false / hours) if hours else 0.0,
    }


def _claim(waiting: list[Occurrence], middle: float) -> bool:
    """Match a hit to an occurrence that no better hit has taken."""
    for spoken in waiting:
        if spoken.start - _TOLERANCE <= middle <= spoken.end + _TOLERANCE:
            waiting.remove(spoken)
            return True
    return False


def _seconds(line: Line, column: str) -> float:
    if not re.fullmatch(r"\+?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?0*\d)?", text := line[column]):
        raise WordprintError(f"{line.place}: {column} is {text!r}, not a number of seconds")
    return float(text.replace(",", "."))
