"""What a source of labelled recordings holds, before any of them is decoded."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from wordprint.audio.decode import Source
from wordprint.base.labels import label_key, normalise_label

UNKNOWN = "_unknown_"
NEGATIVES = frozenset({UNKNOWN, "_silence_", "_background_noise_"})  # labels that are no word

type Span = tuple[float, float]  # a start and an end, in the seconds that a player shows


@dataclass(frozen=True)
class Entry:
    """One labelled recording. An empty speaker is an unknown one."""

    path: str  # as the user would name it
    word: str
    speaker: str
    audio: Source
    span: Span | None = None  # the part of the recording that is meant, if not all of it

    def part(self, span: Span) -> Entry:
        """Its path is a media fragment, as in `talk.flac#t=1.107,1.449`."""
        return replace(self, path=f"{self.path}#t={span[0]:.3f},{span[1]:.3f}", span=span)


@dataclass(frozen=True)
class Finding:
    """Something that the check of the data saw."""

    path: str
    problem: str
    detail: str
    skipped: bool


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]
    layout: str  # how the words and speakers were told, for showing to the user
    findings: list[Finding] = field(default_factory=list)
    negatives: list[Entry] = field(default_factory=list)  # of any length, with no taught word

    @classmethod
    def of(cls, entries: Sequence[Entry], layout: str, findings: Iterable[Finding] = ()) -> Self:
        """With one spelling of each label, and the negatives set apart."""
        words = [entry for entry in entries if not is_negative(entry.word)]
        negatives = [entry for entry in entries if is_negative(entry.word)]
        return cls(unify_labels(words), layout, list(findings), negatives)


def recording_of(path: str) -> str:
    """The file that a clip's path names, or names a part of."""
    return re.sub(r"#t=[\d.]+,[\d.]+$", "", path)


def is_negative(label: str) -> bool:
    return label_key(label) in NEGATIVES


def unify_labels(entries: Sequence[Entry]) -> list[Entry]:
    """Give `Yes`, `yes` and ` yes` the commonest of their spellings; speakers likewise."""
    words = _commonest(entry.word for entry in entries)
    speakers = _commonest(entry.speaker for entry in entries)
    return [replace(e, word=words[e.word], speaker=speakers[e.speaker]) for e in entries]


def select(
    entries: Sequence[Entry], *, min_clips: int, max_clips: int | None, one_a_speaker: bool
) -> list[Entry]:
    """In order of file name, up to `max_clips` of each word that has at least `min_clips`."""
    chosen: dict[str, list[Entry]] = defaultdict(list)
    heard = set()
    for entry in sorted(entries, key=lambda entry: (Path(entry.path).name, entry.path)):
        if not (one_a_speaker and entry.speaker and (entry.word, entry.speaker) in heard):
            heard.add((entry.word, entry.speaker))
            chosen[entry.word].append(entry)
    kept = (clips[:max_clips] for _, clips in sorted(chosen.items()) if len(clips) >= min_clips)
    return [entry for clips in kept for entry in clips]


def _commonest(labels: Iterable[str]) -> dict[str, str]:
    counts = Counter(labels)
    best: dict[str, str] = {}
    for label in sorted(counts, key=lambda label: (counts[label], label), reverse=True):
        best.setdefault(label_key(label), normalise_label(label))
    return {label: best[label_key(label)] for label in counts}
