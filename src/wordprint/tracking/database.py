"""Direct SQL on a local store's tables, which are private to MLflow and pinned by tests.

Importing MLflow takes two seconds, which `predict` and an idle `dvc repro` cannot spare, and no
MLflow client can mend the paths of a store that has moved.
"""

import logging
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from wordprint.tracking.names import FINGERPRINT
from wordprint.tracking.record import RunRecord

_PATHS = {
    "experiments": ["artifact_location"],
    "runs": ["artifact_uri"],
    "logged_models": ["artifact_location"],
    "model_versions": ["storage_location", "source"],
}
_VERSIONS = "(SELECT * FROM model_versions WHERE current_stage != 'Deleted_Internal')"

log = logging.getLogger(__name__)


class Database:
    """It answers `model_uri` as `Registry` does. Only `follow_move` writes."""

    def __init__(self, file: Path) -> None:
        self._artifacts = file.parent / "mlruns"
        # Not "ro", which cannot read past the journal that a killed writer left.
        self._store = sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True, timeout=30)

    def close(self) -> None:
        self._store.close()

    def names(self) -> list[str]:
        return self._column("SELECT name FROM registered_models ORDER BY name")

    def aliases(self, name: str) -> dict[str, int]:
        query = "SELECT alias, version FROM registered_model_aliases WHERE name = ?"
        return dict(self._store.execute(query, [name]))

    def numbers(self, name: str) -> list[int]:
        return self._column(f"SELECT version FROM {_VERSIONS} WHERE name = ?", name)

    def location(self, name: str, number: int) -> str:
        query = "SELECT coalesce(storage_location, source) FROM model_versions"
        return self._here(*self._column(f"{query} WHERE name = ? AND version = ?", name, number))

    def logged_model(self, model_or_run: str) -> str | None:
        found = self._column(
            "SELECT artifact_location FROM logged_models WHERE ? IN (model_id, source_run_id) "
            "AND lifecycle_stage = 'active' ORDER BY creation_timestamp_ms",
            model_or_run,
        )
        return self._here(found[-1]) if found else None

    def holds(self, records: Sequence[RunRecord], *, registered: bool) -> bool:
        """Whether every record is logged whole and, if `registered`, is a version of its model."""
        runs = self._store.execute(
            "SELECT value, status, run_uuid IN (SELECT source_run_id FROM logged_models "
            "WHERE lifecycle_stage = 'active') FROM runs JOIN tags USING (run_uuid) "
            "WHERE key = ? AND lifecycle_stage = 'active'",
            [FINGERPRINT],
        ).fetchall()
        versions = self._store.execute(
            f"SELECT value, name FROM {_VERSIONS} JOIN model_version_tags USING (name, version) "
            "WHERE key = ?",
            [FINGERPRINT],
        ).fetchall()
        return all(status == "FINISHED" for _, status, _ in runs) and all(
            (r.fingerprint, "FINISHED", bool(r.model_hash)) in runs
            and (not (registered and r.register) or (r.version, r.register) in versions)
            for r in records
        )

    def follow_move(self) -> None:
        """MLflow stores absolute paths. If the project has moved, back up and rewrite them."""
        if not (former := self._former_homes()) or not os.access(self._artifacts, os.W_OK):
            return
        log.info("The project has moved; updating the store's paths (a backup is in mlruns/).")
        with closing(sqlite3.connect(self._artifacts / "before-move.db")) as backup:
            self._store.backup(backup)
        with self._store:
            for home in former:
                for table, column in ((t, c) for t, columns in _PATHS.items() for c in columns):
                    self._store.execute(
                        f"UPDATE {table} SET {column} = ?2 || substr({column}, length(?1) + 1) "
                        f"WHERE substr({column}, 1, length(?1)) = ?1",
                        [f"{home}/", f"{self._artifacts.as_uri()}/"],
                    )

    def _here(self, location: str) -> str:
        """Where a location is now, whether or not the store has followed its move."""
        home = next((h for h in self._former_homes() if location.startswith(f"{h}/")), None)
        return self._artifacts.as_uri() + location.removeprefix(home) if home else location

    def _former_homes(self) -> set[str]:
        found = self._column(
            "SELECT artifact_location FROM experiments JOIN experiment_tags USING (experiment_id) "
            "WHERE key = ? AND artifact_location LIKE 'file:%'",
            FINGERPRINT,
        )
        homes = {location.rpartition("/")[0] for location in found if self._artifacts.is_dir()}
        return {home for home in homes if unquote(home) != unquote(self._artifacts.as_uri())}

    def _column(self, query: str, *values: Any) -> list[Any]:
        return [row[0] for row in self._store.execute(query, values)]
