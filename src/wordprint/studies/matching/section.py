"""The matching study's part of the report."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from wordprint.base.drawing import BLUE, GREY, RED, figure
from wordprint.studies import markdown
from wordprint.studies.matching.same_different import Pairs


def draw_scores(method: str, pairs: Pairs, threshold: float | None, path: Path) -> None:
    with figure(path, size=(7, 2.8)) as axes:
        for label, scores, colour in (
            ("different", pairs.scores[~pairs.same], GREY),
            ("same", pairs.scores[pairs.same], BLUE),
        ):
            axes.hist(
                scores, np.linspace(-0.5, 1, 76), density=True, color=colour, alpha=0.6, label=label
            )
        if threshold is not None:
            axes.axvline(threshold, c=RED, label="default threshold")
        axes.set(xlabel="score", ylabel="density", title=method)
        axes.legend()


def matching_section(
    name: str, results: Mapping[str, Mapping[str, float]], *, synthetic: bool
) -> str:
    shipped = results["encoder"]
    columns = {"average_precision": "same or different: average precision"}
    remarks = [
        f"At the default threshold, `compare` misses {shipped['missed']:.1%} of the same words and "
        f"passes {shipped['false_alarms']:.1%} of the different ones."
    ]
    if "search_map" in shipped:
        columns["search_map"] = f"search: mean average precision, {shipped['queries']:.0f} queries"
        remarks.append(
            f"`search` finds {shipped['search_recall']:.1%} of the occurrences, and gives "
            f"{shipped['false_hits_an_hour']:.1f} false hits an hour for a word that is absent."
        )
    rows = (
        [
            method,
            *(f"{m[key]:.3f} ({m[f'{key}_low']:.3f} to {m[f'{key}_high']:.3f})" for key in columns),
        ]
        for method, m in results.items()
    )
    return markdown.section(
        f"## Comparing words, on {markdown.text(name)}",
        markdown.SYNTHETIC if synthetic else None,
        f"{shipped['clips']:,.0f} clips and {shipped['pairs']:,.0f} pairs, under one DTW.",
        markdown.table(["frames", *columns.values()], rows),
        " ".join(remarks),
        *(markdown.picture("matching", method, f"Scores with `{method}`.") for method in results),
    )
