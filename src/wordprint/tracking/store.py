"""Find the store, create it safely, and speak to it through MLflow's client."""

import logging
import os
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from wordprint.base.errors import WordprintError
from wordprint.base.files import atomic_write, project_root
from wordprint.tracking.database import Database

if TYPE_CHECKING:
    from mlflow import MlflowClient

_SQLITE = "sqlite:///"


class StoreError(WordprintError):
    """The store could not be reached, read or written."""


class StoreDownError(StoreError):
    """The server gave no answer, so nothing else is worth trying for now."""


@dataclass(frozen=True)
class Store:
    uri: str
    file: Path | None  # where it is an SQLite database on this machine

    @classmethod
    def find(cls) -> Store:
        """`MLFLOW_TRACKING_URI`, else `mlflow.db` in the project's root."""
        uri = os.environ.get("MLFLOW_TRACKING_URI")
        if uri and not uri.startswith(_SQLITE):
            return cls(uri, None)
        given = uri and Path(unquote(uri.removeprefix(_SQLITE))).resolve()
        file = given or project_root() / "mlflow.db"
        return cls(_sqlite_uri(file), file)

    @classmethod
    def existing(cls) -> Store:
        if not (store := cls.find()).exists:
            raise WordprintError(
                f"no model is registered: there is no store at {store}; train one first"
            )
        return store

    def __str__(self) -> str:
        return str(self.file or re.sub(r"(?<=//)[^/]*@", "", self.uri))

    @property
    def exists(self) -> bool:
        return self.file is None or self.file.exists()

    def artifact_location(self, experiment: str) -> str | None:
        """Where a new experiment keeps its files. A server decides for itself."""
        if self.uri.startswith("http"):
            return None
        root = self.file.parent if self.file else project_root()
        return (root / "mlruns" / experiment).as_uri()

    @contextmanager
    def database(self) -> Iterator[Database]:
        """A local store's tables, without MLflow."""
        assert self.file
        try:
            with closing(Database(self.file)) as database:
                yield database
        except sqlite3.Error as error:
            raise StoreError(f"the MLflow store at {self}: {error}") from error

    @contextmanager
    def open(self, *, write: bool = False) -> Iterator[MlflowClient]:
        """A client. On this machine writers take turns, so that they never see half a run."""
        with self.errors(), self._lock() if write or not self.exists else nullcontext():
            from mlflow import MlflowClient

            if self.file and not self.file.exists():
                _create(self.file)
            client = MlflowClient(self.uri, self.uri)
            if self.file:
                with self.database() as database:
                    database.follow_move()
            yield client

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Make MLflow quiet and quick to fail, and turn its failures into `StoreError`."""
        # MLflow would go on trying a server that is down for four minutes.
        os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
        os.environ.setdefault("MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR", "1")
        os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
        os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
        from mlflow import MlflowException
        from sqlalchemy.exc import SQLAlchemyError

        logging.getLogger("mlflow").setLevel(logging.ERROR)
        logging.getLogger("alembic").setLevel(logging.ERROR)
        for name in "mlflow.store.db", "sqlalchemy.pool":  # they log a traceback, then raise it
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            yield
        except (MlflowException, SQLAlchemyError) as error:
            if "Max retries" in str(error):
                raise StoreDownError(f"the MLflow store at {self}: no answer") from error
            cause = "permission denied" if is_denied(error) else str(error).strip().splitlines()[0]
            raise StoreError(f"the MLflow store at {self}: {cause}") from error

    def _lock(self) -> AbstractContextManager[object]:
        if self.file is None:
            return nullcontext()
        from filelock import FileLock

        (self.file.parent / "mlruns").mkdir(parents=True, exist_ok=True)
        return FileLock(self.file.parent / "mlruns" / ".lock")


def all_pages(search: Callable[..., Any], *arguments: Any) -> list[Any]:
    """Every result of one of the client's `search_` methods."""
    found = list(page := search(*arguments))
    while page.token:
        found += (page := search(*arguments, page_token=page.token))
    return found


def unless_missing[T](get: Callable[[str], T], key: str) -> T | None:
    """What one of the client's `get_` methods gives, or None for what is gone or is private."""
    from mlflow import MlflowException

    try:
        return get(key)
    except MlflowException as error:
        if error.error_code != "RESOURCE_DOES_NOT_EXIST" and not is_denied(error):
            raise
    return None


def is_denied(error: BaseException | None) -> bool:
    return getattr(error, "error_code", None) == "PERMISSION_DENIED"


def _sqlite_uri(file: Path) -> str:
    return _SQLITE + str(file).replace("%", "%25").replace("?", "%3F")


def _create(file: Path) -> None:
    """Under another name first: MLflow cannot open a database whose creation was cut short."""
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    with atomic_write(file) as partial:
        default = (file.parent / "mlruns").as_uri()
        SqlAlchemyStore(_sqlite_uri(partial), default).engine.dispose()
