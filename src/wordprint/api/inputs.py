"""The forms in which callers may give audio and labelled data."""

import io
import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wordprint.audio.decode import Source, name_of
from wordprint.audio.folders import find_audio, find_other_files
from wordprint.base.errors import AudioError, WordprintError
from wordprint.datasets.listing import UNKNOWN, Entry, Finding, Listing

if TYPE_CHECKING:
    from wordprint.datasets.corpus import Corpus

type Audio = Source | Iterable[Source]
"""One source or several. A folder stands for the audio files under it."""

type Data = str | os.PathLike[str] | Iterable[tuple[Source, str] | tuple[Source, str, str]]
"""A folder, a CSV, or (audio, word) and (audio, word, speaker) tuples."""

_SHOWN_WORDS = 50

log = logging.getLogger(__name__)


def sources(audio: Audio) -> list[Source]:
    """In the order given. A folder without audio is passed on, and fails as that one source."""
    if isinstance(audio, np.ndarray):
        raise AudioError("an array needs its sample rate: pass (samples, rate)")
    if isinstance(audio, str | os.PathLike):
        if not os.path.isdir(audio):
            return [audio]
        for stray in find_other_files(Path(audio)):
            log.warning("Passed over %s, which is not audio by the end of its name.", stray)
        return [*find_audio(Path(audio))] or [audio]
    if isinstance(audio, bytes) or hasattr(audio, "read") or _is_array_and_rate(audio):
        return [audio]  # type: ignore[list-item]
    return [source for each in audio for source in sources(each)]


def negative_entries(audio: Audio) -> list[Entry]:
    """Recordings that hold no taught word. A missing one is refused before any work is done."""
    given = sources(audio)
    for path in (source for source in given if isinstance(source, str | os.PathLike)):
        if not os.path.exists(path) or os.path.isdir(path):
            raise AudioError(f"{path}: no such file, and no folder with audio in it")
    # An open file is read more than once, and in threads.
    return [
        Entry(name_of(s), UNKNOWN, "", s.read() if isinstance(s, io.IOBase) else s) for s in given
    ]


def read_data(
    data: Data, folder: Path, pattern: str | None
) -> tuple[Corpus, Listing, list[Finding]]:
    """Decode labelled data into `folder`, and say what was understood and what was wrong."""
    from wordprint.datasets.ingest import describe, ingest, log_findings
    from wordprint.datasets.layouts import list_recordings

    if isinstance(data, str | os.PathLike):
        listing = list_recordings(Path(data), [pattern] if pattern else [])
    else:
        entries = [
            Entry(f"{row}: {name_of(audio)}", str(word), _speaker(*speaker), audio)
            for row, (audio, word, *speaker) in enumerate(data)
        ]
        listing = Listing.of(entries, "given in Python")
    corpus, findings = ingest(listing, folder)
    log_findings(findings)
    if not len(corpus):
        raise WordprintError("none of the recordings can be used")
    log.info("Understood (%s): %s.", listing.layout, describe(corpus))
    for heading, labels in ("Words", corpus.words), ("Speakers", corpus.speakers):
        names, counts = np.unique(labels[labels != ""], return_counts=True)
        if shown := [f"{name} ({count})" for name, count in zip(names, counts, strict=True)]:
            log.info(
                "  %s: %s%s",
                heading,
                ", ".join(shown[:_SHOWN_WORDS]),
                ", ..." * (len(shown) > _SHOWN_WORDS),
            )
    return corpus, listing, findings


def _speaker(name: object = None) -> str:
    """None and NaN, which is what pandas gives for an empty cell, are unknown speakers."""
    return "" if name is None or name != name else str(name)


def _is_array_and_rate(audio: object) -> bool:
    """In either order: SciPy and Gradio give the rate first."""
    return (
        isinstance(audio, tuple)
        and len(audio) == 2
        and any(isinstance(part, int | float | np.number) for part in audio)
    )
