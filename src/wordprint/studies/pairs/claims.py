"""Test the pair report's claims. A word's mean error is one observation, as pairs share words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import stats

from wordprint.studies.pairs.study import PairErrors

_LEVEL = 0.05
_ALIGNED = {"aligned": "raw", "haar_aligned": "haar_raw", "kmeans_aligned": "kmeans_raw"}
_REDUCED = {
    "kmeans_raw": "raw",
    "kmeans_aligned": "aligned",
    "kmeans_mfcc": "mfcc",
    "pca_aligned": "aligned",
}
_WORD_CLAIMS_ON = ("aligned", "haar_aligned")  # the two in which the report saw them


@dataclass(frozen=True)
class Claim:
    claim: str
    evidence: str
    verdict: str  # holds, fails or inconclusive


def check_claims(errors: Mapping[str, PairErrors], *, spelt_as_spoken: bool) -> Iterator[Claim]:
    for claim, contrasts, sign in (
        ("Alignment helps", _ALIGNED, -1),
        ("Reducing does not help", _REDUCED, 1),
    ):
        for family, baseline in contrasts.items():
            if family in errors and baseline in errors:
                gaps = errors[family].by_word - errors[baseline].by_word
                p = stats.wilcoxon(gaps).pvalue if gaps.any() else 1
                evidence = f"{family} minus {baseline}: {gaps.mean():+.1%} test error"
                yield _judged(claim, evidence, sign * gaps.mean(), p)
    for family in filter(errors.__contains__, _WORD_CLAIMS_ON):
        found = errors[family]
        for claim, letters, sign in (
            ("Words in s are easy", "s", -1),
            ("Words in m or n are hard", "mn", 1),
        ):
            chosen = np.array(
                [w[:1].lower() in letters and w[:2].lower() != "sh" for w in found.words]
            )
            if not spelt_as_spoken or chosen.all() or not chosen.any():
                yield Claim(claim, f"{family}: the labels show no such words", "inconclusive")
                continue
            these, others = found.by_word[chosen], found.by_word[~chosen]
            evidence = f"{family}: {these.mean():.1%} for {len(these)} words"
            evidence += f", {others.mean():.1%} for the rest"
            yield _judged(
                claim,
                evidence,
                sign * (these.mean() - others.mean()),
                stats.mannwhitneyu(these, others).pvalue,
            )
        if np.ptp(found.clips) and len(found.words) > 2:
            evidence = f"{family}: {found.learning_rate * 100:+.2f} points fewer errors a clip"
            p = stats.linregress(found.clips, found.by_word).pvalue
            yield _judged("More clips help", evidence, found.learning_rate, p)
        else:
            yield Claim(
                "More clips help", f"{family}: too few different counts of clips", "inconclusive"
            )


def _judged(claim: str, evidence: str, support: float, p: float) -> Claim:
    verdict = ("holds" if support > 0 else "fails") if p < _LEVEL else "inconclusive"
    return Claim(claim, f"{evidence} (p = {p:.2g})", verdict)
