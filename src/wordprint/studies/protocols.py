"""How the report shows the protocols."""

from collections.abc import Mapping

from wordprint.datasets.splits import HELD_OUT, HOLDOUT, OFFICIAL, UNSEEN
from wordprint.inference.estimate import Estimate
from wordprint.training.cross_validation import OutOfFold
from wordprint.training.metrics import accuracy, macro_f1

_HEADINGS = {
    HOLDOUT: "holdout macro F1",
    OFFICIAL: "official accuracy",
    UNSEEN: "unseen-speaker accuracy",
    HELD_OUT: "accuracy on held-out clips (speakers unknown, so likely too high)",
}


def headline(outcomes: Mapping[str, OutOfFold]) -> dict[str, Estimate]:
    """The one figure that each protocol is known by, under a heading with its clip count."""
    figures = {}
    for protocol, heading in _HEADINGS.items():
        if protocol in outcomes:
            estimate = outcomes[protocol].estimate(macro_f1 if protocol == HOLDOUT else accuracy)
            figures[f"{heading}, {estimate.clips:,} clips"] = estimate
    return figures
