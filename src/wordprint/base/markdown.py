"""Pieces of Markdown, for the report and for MLflow's descriptions."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def text(value: object) -> str:
    """Users' words, safe from being read as Markdown or HTML."""
    return re.sub(
        r"[\\`*\[\]<>|&#~$]|(?<!\w)_|_(?!\w)", lambda mark: f"&#{ord(mark[0])};", str(value)
    )


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [header, ["---"] * len(header), *([text(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def settings(chosen: Mapping[str, Any]) -> str:
    shown = (
        f"{k} {float(f'{v:.3g}'):g}" if isinstance(v, float) else f"{k} {v}"
        for k, v in chosen.items()
    )
    return ", ".join(shown)


def section(*blocks: str | None) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"
