"""Misses against false alarms as every threshold of a detector moves, and the report's section."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordprint.base.arrays import Floats
from wordprint.base.drawing import BLUE, GREY, RED, figure
from wordprint.inference.detector import NEAR, Detector
from wordprint.matching.background import background
from wordprint.studies import markdown

SHIFTS = np.arange(-round(100 * NEAR), 13) / 100  # down as far as near misses reach


@dataclass(frozen=True)
class Curve:
    """At each of the `SHIFTS`. False alarms are an hour."""

    missed: Floats
    estimated: Floats  # from the package's statistics of speech
    measured: Floats | None  # on the negatives

    @classmethod
    def of(cls, detector: Detector, words: Floats, alarms: Floats, hours: float) -> Curve:
        """From the margins of the spoken words, and of what was heard in `hours` of negatives."""
        each = [
            background("fine").per_hour(k.fine.rows, k.threshold + SHIFTS)
            for k in detector.keywords
        ]
        measured = (alarms[:, None] > SHIFTS).sum(axis=0) / hours if hours else None
        return cls((words[:, None] <= SHIFTS).mean(axis=0), np.sum(each, axis=0), measured)

    @property
    def false_alarms(self) -> Floats:
        return self.estimated if self.measured is None else self.measured

    def draw(self, path: Path, title: str) -> None:
        with figure(path, size=(6, 3.2)) as axes:
            axes.plot(self.estimated, self.missed, ".--", c=GREY, label="estimated false alarms")
            if self.measured is not None:
                axes.plot(self.measured, self.missed, ".-", c=BLUE, label="measured false alarms")
            own = SHIFTS == 0
            axes.plot(self.false_alarms[own], self.missed[own], "o", c=RED, label="the model")
            axes.set_xscale("symlog", linthresh=0.1)
            axes.xaxis.set_major_formatter("{x:g}")
            axes.set(xlabel="false alarms an hour", ylabel="share missed", title=title)
            axes.set(xlim=(0, 2 * max(*self.false_alarms, *self.estimated)), ylim=(-0.005, None))
            axes.legend()


def listening_section(name: str, figures: Mapping[str, str], clips: str, *, synthetic: bool) -> str:
    return markdown.section(
        f"## The {markdown.text(name)} recogniser, listening",
        markdown.SYNTHETIC if synthetic else None,
        f"The stream holds {clips}. They are a second apart, in pink noise 20 dB down.",
        markdown.table(["figure", "value"], map(list, figures.items())),
        markdown.picture(f"listening/{name}", "curve", "All of the thresholds move together."),
    )
