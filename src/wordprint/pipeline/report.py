"""The stage that puts the studies' sections together as one report."""

from pathlib import Path

from wordprint.pipeline.params import read_params

_INTRODUCTION = """# Results

`dvc repro` writes this report. Figures are fractions unless marked, with their 95% intervals.
Nothing is chosen or fitted on the clips that score it; [the methods](../docs/methods.md) say how.
"""


def write() -> None:
    paths = (Path("data/runs") / study / "section.md" for study in read_params().studies)
    sections = [_INTRODUCTION, *(path.read_text(encoding="utf-8") for path in paths)]
    Path("reports/README.md").write_text("\n".join(sections), encoding="utf-8")
