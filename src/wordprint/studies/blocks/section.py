"""The block study's part of the report."""

from collections.abc import Mapping, Sequence

import pandas as pd

from wordprint.datasets.corpus import Corpus
from wordprint.datasets.ingest import describe
from wordprint.datasets.splits import HOLDOUT
from wordprint.studies import markdown
from wordprint.studies.protocols import headline
from wordprint.studies.searches import BLOCK_CLASSIFIERS
from wordprint.training.train import Trained
from wordprint.training.tuning import Trial

_PUBLISHED = {"forest": "0.972", "svm": "0.988", "naive": "0.658"}
_PUBLISHED_SETTINGS = {
    "forest": "n 10, entropy, no depth limit",
    "svm": "n 10, C 5, rbf",
    "naive": "20 chunks",
}
_CAPTIONS = {
    "1-durations": "Figure 1. The durations of the recordings.",
    "2-waveform": "Figure 2. One recording in time.",
    "3-spectrum": "Figure 3. Its spectrum, on a linear and a decibel scale.",
    "4-spectrogram": "Figure 4. Its spectrogram.",
    "5-blocks": "Figure 5. The spectrogram cut into blocks, and the two statistics of each.",
    "6-sweep": "Figure 6. Default classifiers as n varies: mean and range over the holdout splits.",
}
_UNSHOWN = ("family", "classifier", "augmented", "band_hz")


def block_section(name: str, corpus: Corpus, trained: Mapping[str, Trained], best: str) -> str:
    published = not corpus.synthetic
    headings = list(headline(trained[best].outcomes))
    results = [
        [
            method,
            *[_PUBLISHED.get(method, "")] * published,
            *map(markdown.brief, headline(t.outcomes).values()),
        ]
        for method, t in trained.items()
    ]
    chosen = [
        [method, _settings(t), *[_PUBLISHED_SETTINGS.get(method, "")] * published]
        for method, t in trained.items()
    ]
    return markdown.section(
        f"## The block study, on {markdown.text(name)}",
        markdown.SYNTHETIC if corpus.synthetic else None,
        f"{describe(corpus)}. Every split repeats the whole procedure on its own training clips. "
        "`forest` and `svm` follow the report; `joint` searches the blocks, the spectrogram "
        "and the SVM together. The holdout figure is the mean of five seeded splits.",
        markdown.table(["method", *["published F1 (digits)"] * published, *headings], results),
        f"The final models, refitted on all the clips. `{best}` is the one registered.",
        markdown.table(["method", "settings", *["published"] * published], chosen),
        "Table I: validation macro F1, averaged over the holdout splits (selection scores).",
        *(_grid(trained[classifier].trials) for classifier in BLOCK_CLASSIFIERS),
        *(markdown.picture("blocks", file, caption) for file, caption in _CAPTIONS.items()),
        *(markdown.picture("blocks", f"confusion-{m}", f"Confusions of `{m}`.") for m in trained),
    )


def _settings(trained: Trained) -> str:
    settings = trained.recogniser.setup.settings
    return markdown.settings(
        {k: v for k, v in settings.items() if k not in _UNSHOWN and (v or k == "max_depth")}
    )


def _grid(trials: Sequence[Trial]) -> str:
    table = [trial for trial in trials if trial.search.startswith("table")]
    down, across = (
        ("criterion", "max_depth") if "criterion" in table[0].settings else ("kernel", "C")
    )
    scores = pd.DataFrame([t.settings | t.metrics for t in table], dtype=object)
    scores["f1"] = scores.filter(like=HOLDOUT).astype(float).mean(axis=1)
    grid = scores.map(str).assign(f1=scores["f1"]).pivot_table("f1", down, across, sort=False)
    header = [str(table[0].settings["classifier"]), *(f"{across} {column}" for column in grid)]
    return markdown.table(header, grid.map("{:.3f}".format).itertuples())
