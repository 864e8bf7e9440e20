"""The JSON form of what the `json` module does not know. Light enough for `--help` to import."""

import os
from typing import Any


def to_json(value: Any) -> Any:
    """A dataclass's fields, a path's text, or a NumPy value's numbers."""
    import dataclasses

    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return os.fspath(value) if isinstance(value, os.PathLike) else value.tolist()
