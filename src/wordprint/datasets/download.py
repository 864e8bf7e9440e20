"""Fetch a corpus's archive, check it, and unpack it."""

import logging
import tarfile
import zipfile
from pathlib import Path

from wordprint.base.errors import WordprintError
from wordprint.base.files import atomic_write

MAX_UNPACKED_BYTES = 20 * 2**30
MAX_MEMBERS = 1_000_000

log = logging.getLogger(__name__)


class UnreachableError(WordprintError):
    """The archive's host gave no archive. Unlike a wrong checksum, this may pass."""


def download(url: str, sha256: str, cache: Path, *, retries: int = 2) -> Path:
    """The folder that holds the unpacked archive. It is there whole or not at all."""
    folder = cache / sha256[:20]
    if folder.exists():
        return folder
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.ERROR)
    log.info("Downloading %s", url)
    with atomic_write(folder, keep_first=True) as partial:
        shelf = pooch.create(
            partial.parent,
            "",
            registry={"archive": sha256},
            urls={"archive": url},
            retry_if_failed=retries,
        )
        try:
            archive = shelf.fetch(
                "archive", downloader=pooch.HTTPDownloader(progressbar=True, timeout=20)
            )
        except requests.RequestException as error:
            raise UnreachableError(
                f"{url} could not be fetched ({type(error).__name__})"
            ) from error
        except ValueError as error:
            raise WordprintError(
                f"{url}: the download does not have the SHA-256 {sha256}"
            ) from error
        unpack(Path(archive), partial, name=url)
    return folder


def unpack(archive: Path, folder: Path, *, name: str) -> None:
    """Extract a tar or zip archive's plain files, none of them outside `folder`."""
    try:
        if zipfile.is_zipfile(archive):
            with zipfile.ZipFile(archive) as zipped:
                members = zipped.infolist()
                _check_size(name, len(members), sum(member.file_size for member in members))
                zipped.extractall(folder)
            return
        with tarfile.open(archive) as tarred:
            size = 0
            for count, member in enumerate(tarred, 1):
                size += member.size
                _check_size(name, count, size)
                if member.isfile():
                    tarred.extract(member, folder, filter="data")
    except (tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
        raise WordprintError(f"{name}: cannot be unpacked safely ({error})") from None


def _check_size(name: str, members: int, size: int) -> None:
    if members > MAX_MEMBERS or size > MAX_UNPACKED_BYTES:
        limit = f"{MAX_UNPACKED_BYTES >> 30} GiB or {MAX_MEMBERS:,} files"
        raise WordprintError(f"{name}: unpacks to more than the limit of {limit}")
