"""The pieces that the report is written with."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from wordprint.inference.estimate import Estimate

SYNTHETIC = (
    "> **Synthetic speech.** The real corpus was not to be had, so these clips are typed words "
    "spoken by Piper. No figure here says how a model does on people."
)


def text(value: object) -> str:
    """Users' words, safe from being read as Markdown or HTML."""
    return re.sub(
        r"[\\`*\[\]<>|&#~$]|(?<!\w)_|_(?!\w)", lambda mark: f"&#{ord(mark[0])};", str(value)
    )


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [header, ["---"] * len(header), *([text(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def picture(folder: str, name: str, caption: str) -> str:
    return f"![{caption}]({folder}/figures/{name}.png)\n\n*{caption}*"


def settings(chosen: Mapping[str, Any]) -> str:
    shown = (
        f"{k} {float(f'{v:.3g}'):g}" if isinstance(v, float) else f"{k} {v}"
        for k, v in chosen.items()
    )
    return ", ".join(shown)


def brief(estimate: Estimate) -> str:
    low, high = estimate.interval
    return f"{estimate.value:.3f} ({low:.3f} to {high:.3f})"


def section(*blocks: str | None) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"
