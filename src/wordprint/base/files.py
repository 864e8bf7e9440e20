"""Where things are kept, writing them whole or not at all, and naming them by their content."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs

from wordprint.base.serialise import to_json

PACKAGE = Path(__file__).parent.parent


def project_root() -> Path:
    """`DVC_ROOT`, else the nearest folder upward with a store or a `dvc.yaml`, else this one."""
    if root := os.environ.get("DVC_ROOT"):
        return Path(root).resolve()
    here = Path.cwd()
    marked = (
        f for f in (here, *here.parents) for m in ("mlflow.db", "dvc.yaml") if (f / m).exists()
    )
    return next(marked, here)


def project_cache(kind: str) -> Path:
    """A folder for this project's work that can be redone, such as features and journals."""
    folder = project_root() / ".wordprint" / kind
    if not folder.exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder.parent / ".gitignore").write_text("*\n")
    return folder


def user_cache(kind: str) -> Path:
    """A folder for what projects share, such as encoders and search indexes."""
    folder = Path(os.environ.get("WORDPRINT_CACHE") or platformdirs.user_cache_dir("wordprint"))
    (folder / kind).mkdir(parents=True, exist_ok=True)
    return folder / kind


@contextmanager
def atomic_write(path: Path, *, keep_first: bool = False) -> Iterator[Path]:
    """A path to write a file or folder at, which becomes `path` only if the block succeeds.

    It replaces a file or an empty folder. `keep_first` is for caches that are named by their
    content: what another process has finished there meanwhile is kept.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".partial-", dir=path.parent))
    try:
        yield scratch / path.name
        with suppress(OSError):
            path.rmdir()  # Windows replaces no folder, not even an empty one
        try:
            os.replace(scratch / path.name, path)
        except OSError:
            if not (keep_first and path.exists()):
                raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def write_json(path: Path, value: Any) -> None:
    with atomic_write(path) as partial:
        partial.write_text(json.dumps(value, indent=2, default=to_json) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def fingerprint(*parts: Any) -> str:
    text = json.dumps(parts, sort_keys=True, default=to_json)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
