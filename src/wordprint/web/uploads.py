"""Uploads as audio sources. Audio comes only so, never as a path or an address."""

import io
from typing import Any, BinaryIO

from fastapi import UploadFile


class _Upload(io.BufferedReader):
    name: Any = ""


def named(upload: UploadFile) -> BinaryIO:
    """Under the client's name for it, which is only ever shown."""
    file = _Upload(upload.file)  # type: ignore[arg-type]
    file.name = upload.filename or "upload"
    return file
