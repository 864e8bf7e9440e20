"""Where a recogniser goes wrong: by speaker, and in noise."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from wordprint.base.drawing import BLUE, GREY, figure
from wordprint.inference.estimate import Estimate
from wordprint.studies.recognisers.analysis import NOISE_LEVELS, Robustness

_MAX_NAMED = 30


def draw_speakers(accuracies: Mapping[str, Estimate], path: Path) -> None:
    """The speakers with the lowest accuracy first, and at most the thirty hardest."""
    names = sorted(accuracies, key=lambda name: accuracies[name].value)[:_MAX_NAMED]
    shown = [accuracies[name] for name in names]
    with figure(path, size=(7, 1.2 + 0.2 * len(names))) as axes:
        axes.hlines(range(len(names)), *np.transpose([e.interval for e in shown]), color=GREY)
        axes.plot([e.value for e in shown], range(len(names)), "o", c=BLUE)
        axes.set_yticks(
            range(len(names)), [f"{n} ({e.clips})" for n, e in zip(names, shown, strict=True)]
        )
        axes.set(
            xlabel="accuracy when held out, with its 95% interval", ylim=(len(names) - 0.5, -0.5)
        )
        hardest = f"the {len(names)} hardest of {len(accuracies)} " * (len(names) < len(accuracies))
        axes.set(title=f"{hardest}speakers (clips)")


def draw_noise(curves: Mapping[bool, Robustness], path: Path) -> None:
    with figure(path, size=(7, 3)) as axes:
        for augmented, robustness in curves.items():
            curve = robustness.noisy
            colour, label = (BLUE, "with augmentation") if augmented else (GREY, "without")
            axes.plot(NOISE_LEVELS, [e.value for e in curve], "o-", c=colour, label=label)
            axes.fill_between(
                NOISE_LEVELS,
                *np.transpose([e.interval for e in curve]),
                color=colour,
                alpha=0.15,
                lw=0,
            )
        axes.set(xlabel="speech over pink noise (dB)", ylabel=f"accuracy, {curve[0].clips} clips")
        axes.set(xticks=NOISE_LEVELS)
        axes.invert_xaxis()
        axes.legend()
