"""From the ways that a model is named to the folder that holds it."""

import re
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlparse

from wordprint.base.errors import WordprintError
from wordprint.base.files import atomic_write, fingerprint, user_cache
from wordprint.inference.storage import DESCRIPTION
from wordprint.tracking import database
from wordprint.tracking.flavor import DATA
from wordprint.tracking.store import Store

CHAMPION, CHALLENGER = "champion", "challenger"

_REGISTERED = re.compile(
    r"(?:models:/)?(?P<name>[^/@:]+)(?:@(?P<alias>[^/@]+)|/(?P<version>\d{1,9}|latest))?"
)
_LOGGED = re.compile(r"models:/m-\w+")


@dataclass(frozen=True)
class Located:
    label: str  # such as "digits/3"
    folder: Path


def check_name(name: str) -> str:
    if not re.fullmatch(r"\w(?:[^/\\@:\x00-\x1f]{0,98}[^/\\@:\s])?", name):
        raise WordprintError(
            f"{name!r} cannot name a model: start with a letter or digit, use none of / \\ @ : "
            "and stay within 100 characters"
        )
    return name


def locate(model: str) -> Located:
    """`NAME`, `NAME@alias`, `NAME/3`, an MLflow model URI, or a folder with a model in it."""
    if folder := _model_in(Path(model)):
        return Located(model, folder)
    named = None if _LOGGED.fullmatch(model) else _REGISTERED.fullmatch(model)
    if not named and not re.match(r"[\w-]{2,}:/", model):
        raise WordprintError(f"{model}: neither a folder with a model in it nor a model's name")
    store = Store.find()
    if not store.exists and (named or model.startswith(("models:", "runs:"))):
        raise WordprintError(
            f"no model is registered as {model!r}: there is no store at {store}; train one first"
        )
    label, location = _registered(store, **named.groupdict()) if named else (model, model)
    local = urlparse(location).scheme in ("", "file")
    folder = _model_in(
        Path(unquote(urlparse(location).path)) if local else _download(store, location)
    )
    if not folder:
        raise WordprintError(f"{label}: there is no wordprint model at {location}")
    return Located(label, folder)


def _registered(store: Store, name: str, alias: str | None, version: str | None) -> tuple[str, str]:
    alias = alias or (None if version else CHAMPION)
    number = int(version) if version and version.isdigit() else None
    if store.file and (found := database.find_version(store.file, name, alias, number)):
        return f"{name}/{found[0]}", found[1]
    from wordprint.tracking.registry import Registry

    with store.open() as client:
        registry = Registry(client)
        aliases = registry.aliases(name)
        if alias and alias not in aliases:
            raise WordprintError(f"{name} has no {alias}; `wordprint models` lists its versions")
        number = aliases[alias] if alias else number or max(registry.numbers(name), default=0)
        if not alias and number not in registry.numbers(name):
            raise WordprintError(f"{name} has no version {number}; `wordprint models` lists them")
        return f"{name}/{number}", client.get_model_version_download_uri(name, str(number))


def _download(store: Store, location: str) -> Path:
    """A logged model never changes, so one copy serves for good; other URIs are fetched anew."""
    lasting = re.search(r"\bm-[0-9a-f]{32}\b|^runs:/", location)
    name = fingerprint(store.uri, location, lasting is None and time.time())
    folder = user_cache("models") / name
    if not folder.exists():
        with store.open(), atomic_write(folder, keep_first=True) as partial:
            from mlflow.artifacts import download_artifacts

            where = {"tracking_uri": store.uri, "registry_uri": store.uri}
            fetched = download_artifacts(location, dst_path=str(partial.parent / "new"), **where)
            Path(fetched).rename(partial)
    return folder


def _model_in(folder: Path) -> Path | None:
    return next((f for f in (folder, folder / DATA) if (f / DESCRIPTION).is_file()), None)
