"""The way back from a run to the clips that made it, through DVC's cache and remote.

A run's git commit cannot lead there: `dvc repro` runs before its outcome is committed.
"""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from wordprint.base.errors import WordprintError
from wordprint.base.files import project_root, read_json, write_json
from wordprint.datasets.corpus import Corpus

_RAW = Path("data/raw")

_STAMP = "stamp.json"
_CORPUS = ("manifest.csv", "samples.pcm")


def stamp(corpus: Path, inputs: str) -> None:
    """Note what a decoded corpus was made from, and its files' names in DVC's cache."""
    write_json(corpus / _STAMP, {"inputs": inputs, "md5": _digests(corpus)})


def is_made_from(corpus: Path, inputs: str) -> bool:
    with suppress(OSError, ValueError):
        return read_json(corpus / _STAMP) == {"inputs": inputs, "md5": _digests(corpus)}
    return False


def checksums(corpus: Path) -> dict[str, str]:
    return read_json(corpus / _STAMP)["md5"] if (corpus / _STAMP).exists() else {}


def fetch_corpus(digests: dict[str, str], folder: Path) -> None:
    """Copy a decoded corpus out of DVC's cache, or else from its default remote."""
    try:
        from dvc.exceptions import DvcException
        from dvc.repo import Repo
    except ImportError:
        raise WordprintError(
            "these clips are in DVC's cache; install the `pipeline` extra"
        ) from None
    try:
        with Repo(str(project_root())) as repo:
            for name in _CORPUS:
                md5, local = digests[name], repo.cache.local
                place = local if local.exists(md5) else repo.cloud.get_remote_odb()
                place.fs.get_file(place.oid_to_path(md5), str(folder / name))
    except DvcException, FileNotFoundError:
        raise WordprintError(
            "these clips are neither in this project's DVC cache nor on its remote; run this "
            "where the version was made, or `dvc push --all-commits` from there"
        ) from None


def steps_to_originals(corpus: str) -> str | None:
    """Markdown for getting back the files of a corpus that `dvc add` has versioned."""
    pointer = _RAW / f"{corpus}.dvc"
    found = pointer.exists() and re.search(r"\w{32}\.dir", pointer.read_text(encoding="utf-8"))
    if not found:
        return None
    return f"""**The original recordings**, once this state is committed:

    md5={found[0]}
    rev=$(git log --all --reverse --format=%H -S $md5 -- {pointer.as_posix()} | head -1)
    dvc get . {_RAW.as_posix()}/{corpus} --rev $rev --out originals"""


def profile(corpus: Corpus) -> dict[str, object]:
    """What MLflow's dataset panel shows."""
    return {
        "uri": place_of(corpus),
        "num_rows": len(corpus),
        "words": len(set(corpus.words)),
        "speakers": len(set(corpus.speakers) - {""}),
        "seconds": round(float(corpus.seconds.sum())),
    }


def place_of(corpus: Corpus) -> str:
    """A stage's paths start at its own folder, which for an experiment is not the root."""
    base = project_root() if corpus.folder.is_absolute() else Path.cwd()
    return Path(os.path.relpath(corpus.folder, base)).as_posix()


def _digests(corpus: Path) -> dict[str, str]:
    digests = {}
    for name in _CORPUS:
        with (corpus / name).open("rb") as file:
            digests[name] = hashlib.file_digest(file, "md5").hexdigest()
    return digests
