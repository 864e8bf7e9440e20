"""The first stage, which always runs: check the parameters, and list what each source holds now.

DVC cannot depend on a folder that may be missing or may be a download, so later stages depend on
these listings. They hold no location, and so are the same in every clone.
"""

import logging
from pathlib import Path
from typing import Any

from wordprint.audio import synthesis
from wordprint.audio.folders import find_audio
from wordprint.base.errors import WordprintError
from wordprint.base.files import file_hash, project_root, read_json, write_json
from wordprint.datasets.download import UnreachableError
from wordprint.pipeline.corpora import SOURCES, list_corpus
from wordprint.pipeline.params import CorpusEntry, Params, read_params
from wordprint.pipeline.validation import check

log = logging.getLogger(__name__)


def run() -> None:
    params = read_params()
    check(params)
    Path("data/raw").mkdir(parents=True, exist_ok=True)  # the audio stages depend on it
    listings = {name: _listing(params, name, entry) for name, entry in params.corpora.items()}
    words = sorted({word for listing in listings.values() for word in listing["words"]})
    files: dict[str, Any] = {f"corpora/{name}": listing for name, listing in listings.items()}
    files["background"] = {"piper": synthesis.available(), "avoid": words}
    files["search"] = _search_listing(params.matching.search)
    files["negatives"] = _negatives_listing(params.listening.negatives)
    for name, content in files.items():
        path = SOURCES / f"{name}.json"
        if not path.exists() or read_json(path) != content:
            write_json(path, content)


def _listing(params: Params, name: str, entry: CorpusEntry) -> dict[str, Any]:
    try:
        listing = list_corpus(params.folders, name, entry)
    except UnreachableError as error:
        return _stand_in(name, entry, error)
    hashes = {file: _hash(Path(file)) for file in {str(e.audio) for e in listing.entries}}
    clips = [[e.path, e.word, e.speaker, hashes[str(e.audio)]] for e in listing.entries]
    return {"synthetic": False, "words": sorted({e.word for e in listing.entries}), "clips": clips}


def _stand_in(name: str, entry: CorpusEntry, error: UnreachableError) -> dict[str, Any]:
    path = SOURCES / "corpora" / f"{name}.json"
    if path.exists() and not (earlier := read_json(path))["synthetic"]:
        log.warning("%s. Keeping the real %s of the last run.", error, name)
        return earlier
    if len(entry.vocabulary) < 2 or not synthesis.available():
        raise WordprintError(
            f"{error}; put the recordings in data/raw/{name}, or give a vocabulary "
            "and install the `speech` extra"
        )
    log.warning("%s; %s is built from typed words instead.", error, name)
    return {"synthetic": True, "words": sorted(entry.vocabulary)}


def _search_listing(folder: str | None) -> dict[str, str]:
    if folder is None:
        return {}
    root = project_root() / folder
    for table in "words.csv", "queries.csv":
        if not (root / table).is_file():
            raise WordprintError(f"params.yaml: matching.search: {folder} has no {table}")
    return {
        path.relative_to(root).as_posix(): _hash(path)
        for path in sorted(root.rglob("*"))
        if path.is_file()
    }


def _negatives_listing(folder: str | None) -> dict[str, str]:
    if folder is None:
        return {}
    root = project_root() / folder
    if not (root.is_dir() and (files := find_audio(root))):
        raise WordprintError(f"params.yaml: listening.negatives: {folder} is no folder of audio")
    return {path.relative_to(root).as_posix(): _hash(path) for path in files}


def _hash(path: Path) -> str:
    try:
        return file_hash(path)
    except OSError:
        return ""  # the audio stage lists it as unreadable
