"""Bring the store up to date with records on disk. Doing it twice does nothing more."""

import logging
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING

from wordprint.base.errors import WordprintError
from wordprint.base.files import project_root
from wordprint.tracking.record import MODEL, RunRecord, find_records
from wordprint.tracking.registry import Registry
from wordprint.tracking.store import Store, StoreDownError, StoreError, is_denied

if TYPE_CHECKING:
    from mlflow.entities import Run

log = logging.getLogger(__name__)


class NotAllowedError(WordprintError):
    """The run and its model are in the store, but the name is another user's."""


@dataclass(frozen=True)
class Registration:
    name: str
    version: int
    alias: str | None  # None where the version was there already
    run_id: str

    def __str__(self) -> str:
        model = f"{self.name} version {self.version}"
        if self.alias is None:
            return f"{model} is this very model already, so nothing new was registered."
        if self.alias == "champion":
            return f"Registered {model} as the champion."
        return (
            f"Registered {model} as the challenger; the champion is unchanged. "
            f"To compare them and promote it: wordprint promote {quote(self.name)}"
        )


def is_published(folders: Sequence[Path], *, register: bool) -> bool:
    """A quick yes where a store on this machine lacks nothing. No means: ask `publish`."""
    store, records = Store.find(), [RunRecord.load(folder) for folder in folders]
    if not (store.file and store.exists):
        return False
    with suppress(StoreError), store.database() as database:
        database.follow_move()
        return database.holds(records, registered=register)
    return False


def publish(folders: Sequence[Path], *, register: bool = True) -> list[Registration]:
    """Log the records in `folders`, and register the models that ask for it."""
    store, records = Store.find(), [RunRecord.load(folder) for folder in folders]
    with store.open(write=True) as client:
        from wordprint.tracking.runs import discard_unfinished, log_run

        if store.file:
            discard_unfinished(client)
        trials_end = time.time() - max((record.seconds for record in records), default=0)
        runs = [log_run(store, client, folder, trials_end) for folder in folders]
        return [
            add_version(Registry(client), record.register, run)
            for record, run in zip(records, runs, strict=True)
            if register and record.register
        ]


def add_version(registry: Registry, name: str, run: Run) -> Registration:
    try:
        return Registration(name, *registry.add(name, run), run.info.run_id)
    except Exception as error:
        if not is_denied(error):
            raise
        raise NotAllowedError(
            f"the run is logged, but the server does not let you add a version to {name}. Ask its "
            "owner for the EDIT permission, or choose another name, and then: "
            f"wordprint register {run.info.run_id} --name NAME"
        ) from error


def pending() -> Path:
    """Where a finished training waits until the store has taken it."""
    return project_root() / "mlruns" / "pending"


@contextmanager
def pending_lock() -> Iterator[None]:
    """Held from writing a training to logging it, so that no other process logs it instead."""
    from filelock import FileLock

    pending().mkdir(parents=True, exist_ok=True)
    with FileLock(pending() / ".lock", is_singleton=True):
        yield


def publish_pending() -> dict[Path, Registration | WordprintError]:
    """What came of each waiting training, oldest first. One that fails holds up no other."""
    outcomes: dict[Path, Registration | WordprintError] = {}
    down = None
    if not find_records(pending()):
        return outcomes
    with pending_lock():
        for folder in find_records(pending()):
            try:
                if down:
                    raise down
                (outcomes[folder],) = publish([folder])
            except NotAllowedError as error:
                outcomes[folder] = error
            except (StoreError, OSError, ValueError) as error:
                down = error if isinstance(error, StoreDownError) else None
                outcomes[folder] = WordprintError(
                    f"{error}. The model is kept in {folder / MODEL}, and `wordprint sync` or the "
                    "next training will log and register it"
                )
                continue
            shutil.rmtree(folder.rename(folder.with_name(f".{folder.name}")))
    return outcomes


def report(outcomes: Iterable[Registration | WordprintError]) -> None:
    for outcome in outcomes:
        log.log(
            logging.INFO if isinstance(outcome, Registration) else logging.WARNING, "%s", outcome
        )
