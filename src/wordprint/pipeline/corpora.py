"""Where a corpus of params.yaml is: in the first local folder that has it, else in its download."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wordprint.audio.folders import find_audio
from wordprint.base.errors import WordprintError
from wordprint.base.files import project_cache, project_root
from wordprint.datasets.download import UnreachableError, download
from wordprint.datasets.layouts import list_recordings
from wordprint.datasets.listing import Listing, select
from wordprint.pipeline.params import CorpusEntry

SOURCES = Path("data/sources")


def list_corpus(folders: Sequence[str], name: str, entry: CorpusEntry) -> Listing:
    listing = list_recordings(_locate(folders, name, entry), entry.patterns)
    chosen = select(
        listing.entries,
        min_clips=entry.min_clips,
        max_clips=entry.max_clips,
        one_a_speaker=entry.one_clip_a_speaker,
    )
    return replace(listing, entries=chosen)


def _locate(folders: Sequence[str], name: str, entry: CorpusEntry) -> Path:
    """An experiment's copy of the project has what DVC versions; the rest is at the real root."""
    roots = Path.cwd(), project_root()
    if entry.path:
        places = [root / Path(entry.path).expanduser() for root in roots]
        return next(filter(Path.exists, places), places[-1])
    for folder in (root / Path(each).expanduser() / name for each in folders for root in roots):
        if folder.is_dir() and find_audio(folder):
            return folder
    missing = f"{name} is in none of {', '.join(folders)}"
    if not (entry.url and entry.sha256):
        raise (UnreachableError if entry.vocabulary else WordprintError)(
            f"{missing}, and has no url"
        )
    try:
        folder = download(entry.url, entry.sha256, project_cache("downloads"))
    except UnreachableError as error:
        raise UnreachableError(f"{missing}, and {error}") from error
    inside = list(folder.iterdir())
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else folder
