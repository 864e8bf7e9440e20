"""The pair study's part of the report."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple

import numpy as np

from wordprint.inference.setup import Settings
from wordprint.studies import markdown
from wordprint.studies.pairs.claims import Claim
from wordprint.studies.pairs.study import PairErrors

# The report's Table 1: test error and its deviation, and the learning rate. Training errors were 0.
_PUBLISHED = {
    "raw": "36.2 ± 19.3; 0.71",
    "aligned": "24.2 ± 16.5; 0.44",
    "kmeans_raw": "37.8 ± 19.5; 0.11",
    "kmeans_aligned": "36.0 ± 21.9; 0.59",
    "mfcc": "35.6 ± 18.4; 0.54",
    "kmeans_mfcc": "46.3 ± 17.2; 0.40",
    "pca_aligned": "38.6 ± 17.5; 0.44",
    "haar_raw": "38.9 ± 18.2; 0.35",
    "haar_aligned": "21.8 ± 17.0; 0.46",
}
_EXTREMES = 5


def pair_section(
    name: str,
    errors: Mapping[str, PairErrors],
    tuned: Mapping[str, Settings],
    claims: Iterable[Claim],
    figures: Mapping[str, str],
    *,
    synthetic: bool,
) -> str:
    """`figures` gives the caption of each picture that precedes the families' own."""
    rows = []
    for family, found in errors.items():
        m = {key: 100 * value for key, value in found.metrics().items()}
        spread = f"{m['test_error']:.1f} ± {m['test_error_std']:.1f}"
        interval = f"{m['test_error_low']:.1f} to {m['test_error_high']:.1f}"
        published = [] if synthetic else [_PUBLISHED.get(family, "")]
        rows.append(
            [
                family,
                f"{m['train_error']:.1f}",
                spread,
                interval,
                f"{m['learning_rate']:.2f}",
                *published,
            ]
        )
    header = [
        "features",
        "training error (%)",
        "test error (%)",
        "95% interval of the mean",
        "learning rate",
    ]
    shown = "haar_aligned" if "haar_aligned" in errors else next(iter(errors))
    found = errors[shown]
    return markdown.section(
        f"## The pair study, on {markdown.text(name)}",
        markdown.SYNTHETIC if synthetic else None,
        f"Table 1. {len(found.words)} words, {len(found.by_pair):,} pairs, "
        f"{found.clips.sum():,} clips, of which {found.test_clips:,} test. The learning rate is "
        "in points of test error a clip. Settings were chosen by cross-validation on training "
        "clips, where the report chose them by test error.",
        markdown.table(
            header + ["published (other words): test error; learning rate"] * (not synthetic), rows
        ),
        markdown.table(
            ["features", "tuned settings"], ([f, markdown.settings(s)] for f, s in tuned.items())
        ),
        "The report's claims, by two-sided tests at 5% over the words' mean errors:",
        markdown.table(["claim", "evidence", "verdict"], map(astuple, claims)),
        f"The easiest and hardest words and pairs, with `{shown}`:",
        _extremes(found),
        *(markdown.picture("pairs", file, caption) for file, caption in figures.items()),
        *(markdown.picture("pairs", f"3-{f}", f"Figure 3, `{f}`.") for f in errors),
    )


def _extremes(errors: PairErrors) -> str:
    pairs = [
        f"{errors.words[a]} / {errors.words[b]}"
        for a, b in np.transpose(np.triu_indices(len(errors.words), 1))
    ]
    rows = []
    for kind, names, rates in (
        ("words", errors.words, errors.by_word),
        ("pairs", pairs, errors.by_pair),
    ):
        order = np.argsort(rates, kind="stable")
        ends = (
            ", ".join(f"{names[i]} ({rates[i]:.0%})" for i in o[:_EXTREMES])
            for o in (order, order[::-1])
        )
        rows.append([kind, *ends])
    return markdown.table(["", "easiest", "hardest"], rows)
