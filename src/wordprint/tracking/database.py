"""What needs a local store's own tables, which are private to MLflow and pinned by tests.

Importing MLflow takes two seconds, which `predict` and an idle `dvc repro` cannot spare; so they
ask here first, and go to MLflow on anything but a plain yes. No client can mend a moved store.
"""

import logging
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from wordprint.tracking.record import RunRecord

FINGERPRINT = "wordprint.fingerprint"  # tags a run, and a version once it has its alias

_PATHS = {
    "experiments": ["artifact_location"],
    "runs": ["artifact_uri"],
    "logged_models": ["artifact_location"],
    "model_versions": ["storage_location", "source"],
}

log = logging.getLogger(__name__)


def find_version(
    file: Path, name: str, alias: str | None, version: int | None
) -> tuple[int, str] | None:
    """The number and location of a model's version, named by alias or by number."""
    aliased = "SELECT version FROM registered_model_aliases WHERE name = ?1 AND alias = ?2"
    rows = _ask(
        file,
        "SELECT version, storage_location FROM model_versions WHERE name = ?1 "
        f"AND version = coalesce(?3, ({aliased})) AND current_stage != 'Deleted_Internal'",
        [name, alias, version],
    )
    return rows[0] if len(rows) == 1 and rows[0][1] else None


def holds(file: Path, records: Sequence[RunRecord], *, registered: bool) -> bool:
    """Whether every record is logged and, if `registered`, is a version of its model."""
    runs = _ask(
        file,
        "SELECT value, status FROM runs JOIN tags USING (run_uuid) "
        "WHERE key = ? AND lifecycle_stage = 'active'",
        [FINGERPRINT],
    )
    versions = _ask(file, "SELECT value, name FROM model_version_tags WHERE key = ?", [FINGERPRINT])
    return all(status == "FINISHED" for _, status in runs) and all(
        (r.fingerprint, "FINISHED") in runs
        and (not (registered and r.register) or (r.fingerprint, r.register) in versions)
        for r in records
    )


def follow_move(file: Path) -> None:
    """MLflow stores absolute paths. If the project has moved, back up and rewrite them."""
    here = file.parent / "mlruns"
    marked = "experiment_id IN (SELECT experiment_id FROM experiment_tags WHERE key = ?)"
    found = _ask(file, f"SELECT artifact_location FROM experiments WHERE {marked}", [FINGERPRINT])
    homes = {location.rpartition("/")[0] for (location,) in found if location.startswith("file:")}
    former = {home for home in homes if unquote(home) != unquote(here.as_uri())}
    if not former or not here.is_dir():
        return
    log.info("The project has moved; updating the paths in %s (a backup is in mlruns/).", file.name)
    with closing(sqlite3.connect(file, timeout=30)) as store:
        with closing(sqlite3.connect(here / "before-move.db")) as backup:
            store.backup(backup)
        with store:
            for home in former:
                for table, column in ((t, c) for t, columns in _PATHS.items() for c in columns):
                    store.execute(
                        f"UPDATE {table} SET {column} = ?2 || substr({column}, length(?1) + 1) "
                        f"WHERE substr({column}, 1, length(?1)) = ?1",
                        [f"{home}/", f"{here.as_uri()}/"],
                    )


def _ask(file: Path, query: str, values: Sequence[Any]) -> list[Any]:
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True, timeout=30)) as store:
            return store.execute(query, values).fetchall()
    except sqlite3.Error:
        return []
