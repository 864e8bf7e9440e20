"""From the ways that a model is named to the folder that holds it."""

import logging
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlparse

from wordprint.base.errors import WordprintError
from wordprint.base.files import atomic_write, fingerprint, user_cache
from wordprint.inference.storage import DESCRIPTION
from wordprint.tracking.database import Database
from wordprint.tracking.flavor import DATA
from wordprint.tracking.names import CHAMPION, check_known
from wordprint.tracking.registry import Registry
from wordprint.tracking.store import Store, StoreError

_REGISTERED = re.compile(
    r"(?:models:/)?(?P<name>[^/@:]+)(?:@(?P<alias>[^/@]+)|/(?P<version>\d{1,9}|latest))?"
)
_LOGGED = re.compile(r"models:/(m-\w+)|runs:/(\w+)/model")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Located:
    label: str  # such as "digits/3"
    folder: Path


def locate(model: str | os.PathLike[str]) -> Located:
    """`NAME`, `NAME@alias`, `NAME/3`, an MLflow model URI, or a folder with a model in it.

    A string that is both a registered name and a folder means the name. Nothing is written.
    """
    text, store = os.fspath(model), Store.find()
    label, location, logged = text, text, _LOGGED.fullmatch(text)
    named = None if logged else _REGISTERED.fullmatch(text)
    if folder := _model_in(Path(text)):
        if not (named and isinstance(model, str) and _is_registered(store, named["name"])):
            return Located(text, folder)
        _warn_of_folder(text)
    if not named and not re.match(r"[\w-]{2,}:/", text):
        raise WordprintError(f"{text}: neither a folder with a model in it nor a model's name")
    if not store.exists and (named or text.startswith(("models:", "runs:"))):
        raise WordprintError(
            f"no model is registered as {text!r}: there is no store at {store}; train one first"
        )
    if named:
        label, location = _version(store, **named.groupdict())
    elif logged:
        with _registry(store) as registry:
            location = registry.logged_model(logged[1] or logged[2]) or text
    local = urlparse(location).scheme in ("", "file")
    if not (folder := _model_in(path_of(location) if local else _download(store, location))):
        raise WordprintError(f"{label}: there is no wordprint model at {location}")
    return Located(label, folder)


def path_of(uri: str) -> Path:
    """Also for Windows' `file:///C:/models` and `file://server/share`."""
    _, host, path, *_ = urlparse(uri)
    return Path(unquote(f"//{host}{path}" if host else re.sub(r"^/(?=[A-Za-z]:)", "", path)))


@contextmanager
def _registry(store: Store) -> Iterator[Database | Registry]:
    if store.file:
        with store.database() as database:
            yield database
    else:
        with store.open() as client:
            yield Registry(client)


def _is_registered(store: Store, name: str) -> bool:
    if not store.exists:
        return False
    try:
        with _registry(store) as registry:
            return name in registry.names()
    except StoreError as error:
        raise StoreError(f"{error}; for the folder of that name, write ./{name}") from error


@cache
def _warn_of_folder(name: str) -> None:
    log.warning("Using the registered %s. For the folder of that name, write ./%s", name, name)


def _version(store: Store, name: str, alias: str | None, version: str | None) -> tuple[str, str]:
    with _registry(store) as registry:
        check_known(name, registry.names())
        if version:
            numbers = registry.numbers(name)
            number = max(numbers, default=0) if version == "latest" else int(version)
            missing = None if number in numbers else f"version {version}"
        else:
            number = registry.aliases(name).get(alias or CHAMPION, 0)
            missing = None if number else alias or CHAMPION
        if missing:
            raise WordprintError(f"{name} has no {missing}; `wordprint models` lists its versions")
        return f"{name}/{number}", registry.location(name, number)


def _download(store: Store, location: str) -> Path:
    """A logged model never changes, so one copy serves for good; other URIs are fetched anew."""
    lasting = re.search(r"\bm-[0-9a-f]{32}\b|^runs:/", location)
    name = fingerprint(store.uri, location, lasting is None and time.time())
    folder = user_cache("models") / name
    if not folder.exists():
        with store.errors(), atomic_write(folder, keep_first=True) as partial:
            from mlflow.artifacts import download_artifacts

            where = {"tracking_uri": store.uri, "registry_uri": store.uri}
            fetched = download_artifacts(location, dst_path=str(partial.parent / "new"), **where)
            Path(fetched).rename(partial)
    return folder


def _model_in(folder: Path) -> Path | None:
    return next((f for f in (folder, folder / DATA) if (f / DESCRIPTION).is_file()), None)
