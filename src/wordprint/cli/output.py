"""Results on standard output: a table for a person, JSON lines, or CSV."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from wordprint.base.serialise import to_json

Row = Mapping[str, Any]

INTERVAL = ["low", "high", "clips"]  # the fields that follow an estimate's value


def emit(rows: Iterable[Row], form: str | None, columns: Sequence[str]) -> None:
    """JSON has every field of a row. CSV has the `columns`, and a table those that have values."""
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    if form == "json":
        for row in rows:
            print(json.dumps(row, default=to_json))
    elif form == "csv":
        from wordprint.base.tables import write_table

        write_table(
            sys.stdout, columns, ([_flat(row[column]) for column in columns] for row in rows)
        )
    elif cells := [[shown(row[column]) for column in columns] for row in rows]:
        from tabulate import tabulate

        used = [index for index in range(len(columns)) if any(line[index] for line in cells)]
        lines = [[line[index] for index in used] for line in cells]
        print(tabulate(lines, [columns[index] for index in used], disable_numparse=True))


def emit_results(results: Iterable[Any], kind: type, form: str | None) -> int:
    """Print dataclasses as they come, and return 1 if any of them has an error."""
    failed = False

    def rows() -> Iterator[Row]:
        nonlocal failed
        for result in results:
            failed |= bool(getattr(result, "error", None))
            yield vars(result)

    emit(rows(), form, list(kind.__annotations__))
    return int(failed)


def emit_for_scripts(rows: list[Row], form: str | None) -> None:
    """A person has read it in the log already."""
    if form and rows:
        emit(rows, form, list(rows[0]))


def estimate_fields(estimate: Any, name: str = "value") -> dict[str, Any]:
    figures = list(estimate.named("").values()) if estimate else [None] * (1 + len(INTERVAL))
    return dict(zip([name, *INTERVAL], figures, strict=True))


def _flat(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, default=to_json, ensure_ascii=False)
    return str(value).lower() if isinstance(value, bool) else value


def shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.3f}"
    if value is None:
        return ""
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return re.sub(r"[\x00-\x1f\x7f]", " ", text)  # a file's name must not steer the terminal
