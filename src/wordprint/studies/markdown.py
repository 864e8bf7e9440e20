"""The pieces that the report is written with."""

from wordprint.base.markdown import section, settings, table, text
from wordprint.inference.estimate import Estimate

__all__ = ["SYNTHETIC", "brief", "picture", "section", "settings", "table", "text"]

SYNTHETIC = (
    "> **Synthetic speech.** The real corpus was not to be had, so these clips are typed words "
    "spoken by Piper. No figure here says how a model does on people."
)


def picture(folder: str, name: str, caption: str) -> str:
    return f"![{caption}]({folder}/figures/{name}.png)\n\n*{caption}*"


def brief(estimate: Estimate) -> str:
    low, high = estimate.interval
    return f"{estimate.value:.3f} ({low:.3f} to {high:.3f})"
