"""Decode a listing into a corpus, and check it on the way. The user's files are only read."""

import logging
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from pathlib import Path

from wordprint.audio.clip import MAX_WORD_SECONDS, Clip
from wordprint.audio.decode import MAX_CLIP_SECONDS, RATE, Recording, load, name_of
from wordprint.audio.takes import find_takes
from wordprint.audio.timeline import excerpts
from wordprint.base.errors import AudioError, WordprintError
from wordprint.base.files import file_hash, fingerprint
from wordprint.base.parallel import batches, parallel_map, progress
from wordprint.base.tables import save_table
from wordprint.datasets.corpus import Corpus, ManifestRow
from wordprint.datasets.listing import Entry, Finding, Listing, recording_of

MAX_TAKES_SECONDS = 600  # of a file that has no labels

_SHOWN = 5  # findings of one kind
_CLIPPED = 0.01  # share of samples on the peak
_FINDINGS = ["path", "problem", "detail", "skipped"]

Decoded = tuple[tuple[ManifestRow, Clip] | None, Finding | None]

log = logging.getLogger(__name__)


def ingest(
    listing: Listing, folder: Path, *, keep_silent: bool = True
) -> tuple[Corpus, list[Finding]]:
    """The usable clips, stored in `folder`, and all that was wrong with any file.

    A clip without speech is kept, as a model fails on it and so it belongs in the score.
    """
    findings = list(listing.findings)

    def decode(recordings: Sequence[list[Entry]]) -> list[Decoded]:
        return [each for entries in recordings for each in _decode(entries, keep_silent)]

    def usable() -> Iterator[tuple[ManifestRow, Clip]]:
        recordings = _by_recording(listing.entries)
        work = batches(recordings, max(32 * len(recordings) // max(len(listing.entries), 1), 1))
        for batch in progress(parallel_map(decode, work, local=True), "reading", len(work)):
            findings.extend(finding for _, finding in batch if finding)
            yield from (clip for clip, _ in batch if clip)

    corpus = Corpus.write(folder, usable())
    repeats = dict(_repeats(corpus.items))
    corpus = corpus.take(row for row in range(len(corpus)) if row not in repeats).save()
    return corpus, sorted([*findings, *repeats.values()], key=astuple)


def require_examples(words: Sequence[str], listed: Sequence[str] = ()) -> None:
    """Refuse data that cannot train. A `listed` word whose files were all skipped counts as 0."""
    counts = Counter(words)
    for word in sorted({*listed, *words}):
        if counts[word] < 2:
            has = "1 usable recording" if counts[word] else "no usable recording"
            raise WordprintError(f"{word!r} has {has}; training needs at least 2 of each word")
    if not counts:
        raise WordprintError("training needs recordings of a word, and the data has none")


def describe(corpus: Corpus) -> str:
    speakers = set(corpus.speakers) - {""}
    who = f"{len(speakers)} speaker{'s' * (len(speakers) != 1)}" if speakers else "speakers unknown"
    return (
        f"{(count := len(set(corpus.words)))} word{'s' * (count != 1)}, {who}, {len(corpus)} clips"
    )


def log_findings(findings: Sequence[Finding]) -> None:
    """The first few of each kind, and a count of the rest."""
    counts: Counter[str] = Counter()
    for finding in findings:
        counts[finding.problem] += 1
        if counts[finding.problem] <= _SHOWN:
            verb = "Skipped" if finding.skipped else "Check"
            log.warning("%s %s: %s (%s)", verb, finding.path, finding.problem, finding.detail)
    for problem, count in counts.items():
        if count > _SHOWN:
            log.warning("And %s more: %s.", f"{count - _SHOWN:,}", problem)


def save_findings(path: Path, findings: Sequence[Finding]) -> None:
    save_table(path, _FINDINGS, map(astuple, findings))


def cut(entries: Sequence[Entry]) -> Iterator[tuple[Entry, Recording]]:
    """The clips of one recording, which is decoded once: its spans, its takes, or all of it."""
    entry = entries[0]
    if entry.span:
        spans = (each.span for each in entries if each.span)
        spans = ((start, min(end, start + MAX_CLIP_SECONDS)) for start, end in spans)
        yield from zip(entries, excerpts(entry.audio, spans), strict=True)
        return
    whole = load(entry.audio, MAX_TAKES_SECONDS)
    takes = find_takes(whole.samples)
    for start, end in takes:
        take = replace(whole, samples=whole.samples[start:end], blocks=[whole.samples[start:end]])
        yield entry.part((start / RATE, end / RATE)), take
    if not takes:
        yield entry, whole


def _by_recording(entries: Sequence[Entry]) -> list[list[Entry]]:
    """The spans of a file together and in order of time; any other entry alone."""
    groups = defaultdict(list)
    for row, entry in enumerate(entries):
        groups[name_of(entry.audio) if entry.span else row].append(entry)
    return [sorted(group, key=lambda entry: entry.span or ()) for group in groups.values()]


def _decode(entries: Sequence[Entry], keep_silent: bool) -> list[Decoded]:
    audio = entries[0].audio
    try:
        clips = list(cut(entries))
    except AudioError as error:
        cause = str(error).removeprefix(f"{name_of(audio)}: ")
        return [(None, Finding(recording_of(entries[0].path), "unreadable", cause, True))]
    sha256 = file_hash(Path(audio)) if isinstance(audio, str | os.PathLike) else ""
    return [_check(entry, recording, sha256, keep_silent) for entry, recording in clips]


def _check(entry: Entry, recording: Recording, sha256: str, keep_silent: bool) -> Decoded:
    if entry.span and not len(recording.samples):
        point = entry.span[0] == entry.span[1]
        detail = "it marks a point" if point else "the recording has no sound at those seconds"
        return None, Finding(entry.path, "empty span", detail, True)
    if entry.span and sha256:
        sha256 = fingerprint(sha256, entry.path.rpartition("#")[2])
    clip = Clip.from_samples(recording.samples)
    kept = ManifestRow(entry.path, entry.word, entry.speaker, sha256, rate=recording.rate), clip
    if clip.status == "no_speech":
        finding = Finding(entry.path, "silent", "no speech was found in it", not keep_silent)
        return kept if keep_silent else None, finding
    if clip.status == "too_long" or (entry.span and len(clip.samples) >= MAX_CLIP_SECONDS * RATE):
        detail = f"over {MAX_WORD_SECONDS} s of sound, which is more than one word or phrase"
        return None, Finding(entry.path, "too long", detail, True)
    if recording.clipped > _CLIPPED:
        detail = f"{recording.clipped:.0%} of the samples lie on the peak"
        return kept, Finding(entry.path, "clipped", detail, False)
    return kept, None


def _repeats(items: Sequence[ManifestRow]) -> Iterator[tuple[int, Finding]]:
    """Rows to drop: all but the first of equal recordings, and that too if their words differ."""
    alike = defaultdict(list)
    for row, item in enumerate(items):
        alike[item.sound].append(row)
    for rows in alike.values():
        words = sorted({items[row].word for row in rows})
        for row in rows if len(words) > 1 else rows[1:]:
            if len(words) > 1:
                problem, detail = "two words", f"the same recording is under {', '.join(words)}"
            else:
                problem, detail = "duplicate", f"the same recording as {items[rows[0]].path}"
            yield row, Finding(items[row].path, problem, detail, True)
