"""Bring the store up to date with records on disk. Doing it twice does nothing more."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from shlex import quote

from wordprint.base.files import project_root
from wordprint.tracking.record import RunRecord, find_records
from wordprint.tracking.registry import Registry
from wordprint.tracking.store import Store, StoreError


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
    store, registrations = Store.find(), []
    with store.open(write=True) as client:
        from wordprint.tracking.runs import discard_unfinished, log_run

        if store.file:
            discard_unfinished(client)
        for folder in folders:
            run = log_run(store, client, folder)
            if register and (name := RunRecord.load(folder).register):
                registrations.append(
                    Registration(name, *Registry(client).add(name, run), run.info.run_id)
                )
    return registrations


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


def publish_pending() -> list[Registration]:
    """Log and register every training that is waiting, oldest first."""
    registrations: list[Registration] = []
    if find_records(pending()):
        with pending_lock():
            for folder in find_records(pending()):
                registrations += publish([folder])
                shutil.rmtree(folder.rename(folder.with_name(f".{folder.name}")))
    return registrations
