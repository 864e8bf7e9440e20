"""The steps that fill the store.

DVC cannot see MLflow, so the cached stages only write records, and these log whatever is lacking.
"""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from wordprint.base.files import read_json
from wordprint.pipeline.params import Params, read_params
from wordprint.tracking.publish import is_published, publish, publish_pending, report
from wordprint.tracking.record import find_records
from wordprint.tracking.store import Store, StoreError

_RUNS, _RAW = Path("data/runs"), Path("data/raw")

log = logging.getLogger(__name__)


def log_now(study: str) -> None:
    """Show a stage's runs at once. A store that is down must not cost the stage its work."""
    folders = _records(read_params(), [study])
    try:
        if not is_published(folders, register=False):
            publish(folders, register=False)
    except StoreError as error:
        log.warning("Not logged yet: %s.", error)


def finish() -> None:
    params = read_params()
    folders, register = _records(params, params.studies), "DVC_EXP_NAME" not in os.environ
    for name in params.corpora:
        if register and (_RAW / name).is_dir() and not (_RAW / f"{name}.dvc").exists():
            log.warning(
                "DVC keeps the decoded clips of %s, but not your files. To version those too: "
                "dvc add %s", name, (_RAW / name).as_posix()
            )  # fmt: skip
    report(publish_pending().values())
    registrations = []
    if not is_published(folders, register=register):
        registrations = publish(folders, register=register)
        log.info("The runs are in %s; `wordprint ui` shows them.", Store.find())
    for registration in registrations:
        if registration.alias:
            log.info("%s", registration)
    if not register:
        log.info("An experiment registers nothing; `dvc exp apply` and `dvc repro` do.")
    if stand_ins := [
        name
        for name in params.corpora
        if read_json(Path(f"data/sources/corpora/{name}.json"))["synthetic"]
    ]:
        log.warning(
            "\n%s\nSYNTHETIC SPEECH stands in for %s: the real recordings were not to be had.\nThe "
            "models' names end in -synthetic, and their figures say nothing about people.\n%s",
            "!" * 80, " and ".join(stand_ins), "!" * 80,
        )  # fmt: skip


def _records(params: Params, studies: Sequence[str]) -> list[Path]:
    folders = [_RUNS / study for study in studies]
    folders += [
        Path("data/families") / family for family in params.pairs.families if "pairs" in studies
    ]
    return [record for folder in folders for record in find_records(folder)]
