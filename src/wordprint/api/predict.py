"""Load a model, name the words in audio, and copy a model out of the store."""

import os
import shutil
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from wordprint.api.inputs import Audio, sources
from wordprint.base.errors import WordprintError
from wordprint.base.files import atomic_write
from wordprint.inference.recogniser import Prediction, Recogniser
from wordprint.inference.storage import DESCRIPTION, load_model
from wordprint.tracking.flavor import DATA, package
from wordprint.tracking.model_uri import locate

type Model = str | os.PathLike[str] | Recogniser
"""`NAME`, `NAME@alias`, `NAME/3`, an MLflow model URI, an exported folder, or a loaded model."""


def load(model: Model) -> Recogniser:
    """The recogniser that `model` names at this moment. Recent ones are not read again."""
    if isinstance(model, Recogniser):
        return model
    folder = locate(model).folder.resolve()
    return _load(folder, (folder / DESCRIPTION).stat().st_ctime_ns)


def predict(audio: Audio, *, model: Model, fork: bool = False) -> list[Prediction]:
    """One answer for each recording. One that cannot be read has the status `error`.

    `fork` shares a large batch among processes. Use it only in a program that runs no threads.
    """
    return list(predictions(audio, model=model, fork=fork))


def predictions(audio: Audio, *, model: Model, fork: bool = False) -> Iterator[Prediction]:
    """`predict`, with each answer as soon as it is known."""
    return load(model).predict(sources(audio), fork=fork)


def export(model: str | os.PathLike[str], folder: str | os.PathLike[str]) -> Path:
    """Copy a model to a new folder, where wordprint and MLflow load it with no store or network."""
    source, target = locate(model).folder, require_empty(folder)
    load(source)
    with atomic_write(target) as partial:
        if (source.parents[1] / "MLmodel").exists() and source.match(str(DATA)):
            shutil.copytree(
                source.parents[1], partial, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            package(source, partial)
    return target


def require_empty(folder: str | os.PathLike[str]) -> Path:
    target = Path(folder).resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise WordprintError(f"{folder}: already holds something; name a new or empty folder")
    return target


@lru_cache(maxsize=4)
def _load(folder: Path, changed: int) -> Recogniser:
    return load_model(folder)
