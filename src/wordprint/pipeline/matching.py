"""The stage that scores comparing and, where a labelled folder is named, searching."""

import time

from wordprint.base.files import fingerprint, project_root
from wordprint.matching.frames import thresholds
from wordprint.pipeline import outputs
from wordprint.pipeline.outputs import RUNS
from wordprint.pipeline.params import read_params
from wordprint.studies.matching import retrieval
from wordprint.studies.matching.methods import METHODS
from wordprint.studies.matching.same_different import score_pairs
from wordprint.studies.matching.section import draw_scores, matching_section
from wordprint.tracking.provenance import profile
from wordprint.tracking.record import RunRecord


def score() -> None:
    given = read_params().matching
    corpus, limits = outputs.open_corpus(given.corpus), thresholds()
    figures, results = outputs.figure_folder("matching"), {}
    for name, method in METHODS.items():
        shipped, started = name == "encoder", time.monotonic()
        pairs = score_pairs(corpus, method)
        metrics = pairs.metrics() | (pairs.error_rates(limits.same) if shipped else {})
        if given.search:
            words, queries = (
                retrieval.read_spoken(project_root() / given.search / f)
                for f in ("words.csv", "queries.csv")
            )
            rankings = retrieval.rank_queries(words, queries, method)
            metrics |= retrieval.search_metrics(rankings)
            metrics |= retrieval.at_threshold(rankings) if shipped else {}
        results[name] = {key: round(float(value), 5) for key, value in metrics.items()}
        draw_scores(name, pairs, limits.same if shipped else None, figures / f"{name}.png")
        outputs.attach(RUNS / "matching" / name, [figures / f"{name}.png"])
        params = {"method": name, "search": given.search, **(vars(limits) if shipped else {})}
        RunRecord(
            "matching",
            f"{outputs.label(given.corpus, corpus)} {name}",
            fingerprint(corpus.fingerprint, params, results[name]),
            params,
            {"synthetic_" * corpus.synthetic + key: value for key, value in results[name].items()},
            {"data": given.corpus, "data_fingerprint": corpus.fingerprint},
            f"Same or different, over all pairs of clips by different speakers, by DTW on {name} "
            f"frames. Its result is average_precision: {results[name]['average_precision']:.3f}.",
            seconds=round(time.monotonic() - started, 1),
            dataset=profile(corpus),
        ).save(RUNS / "matching" / name)
    section = matching_section(given.corpus, results, synthetic=corpus.synthetic)
    headline = {"average_precision": results["encoder"]["average_precision"]}
    outputs.save_results(
        "matching", dict(results), section, synthetic=corpus.synthetic, headline=headline
    )
