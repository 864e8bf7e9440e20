"""What the studies' stages have in common: where their files go, and how they are written."""

import logging
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from wordprint.base.files import read_json, write_json
from wordprint.base.tables import save_table
from wordprint.datasets import splits
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.splits import Split
from wordprint.pipeline.params import CorpusEntry
from wordprint.studies import markdown
from wordprint.tracking.record import ARTIFACTS
from wordprint.training.tuning import Trial

RUNS, TRIALS, FEATURES = Path("data/runs"), Path("data/trials"), Path("data/features")
REPORTS = Path("reports")

log = logging.getLogger(__name__)


def open_corpus(name: str) -> Corpus:
    return Corpus(Path("data/audio") / name)


def label(name: str, corpus: Corpus) -> str:
    """What rests on a synthetic stand-in says so in its name."""
    return f"{name}-synthetic" if corpus.synthetic else name


def protocols(corpus: Corpus, entry: CorpusEntry, *, holdout: bool) -> list[Split]:
    """The folds by speaker come first, as they give the headline."""
    outer = splits.cross_validation(corpus)
    if holdout:
        outer += splits.holdouts(corpus, speakers=entry.holdout_speakers or ())
    return outer + (
        splits.official(corpus, takes=entry.official_takes) if entry.official_takes else []
    )


def load_trials(path: Path) -> list[Trial]:
    return [Trial(**fields) for fields in read_json(path)]


def figure_folder(study: str) -> Path:
    (folder := REPORTS / study / "figures").mkdir(parents=True, exist_ok=True)
    return folder


def attach(run: Path, figures: Sequence[Path]) -> None:
    (run / ARTIFACTS).mkdir(parents=True, exist_ok=True)
    for figure in figures:
        shutil.copy(figure, run / ARTIFACTS)


def save_results(
    study: str,
    metrics: dict[str, Any],
    section: str,
    *,
    synthetic: bool,
    headline: Mapping[str, float] | None = None,
) -> None:
    """`headline` is the few figures that DVC shows. Studies share its keys, which are columns."""
    write_json(REPORTS / study / "metrics.json", metrics | {"synthetic": synthetic})
    shown = {key: round(value, 4) for key, value in (headline or {}).items()}
    write_json(
        REPORTS / study / "headline.json", shown | ({"synthetic": True} if synthetic else {})
    )
    (RUNS / study).mkdir(parents=True, exist_ok=True)
    (RUNS / study / "section.md").write_text(section, encoding="utf-8")


def save_plot(study: str, name: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Data for `dvc plots`, whose axes dvc.yaml names."""
    rounded = ([round(v, 4) if isinstance(v, float) else v for v in row] for row in rows)
    save_table(REPORTS / study / f"{name}.csv", columns, rounded)


def skip(study: str, reason: str, *, synthetic: bool) -> None:
    log.warning("Skipped: %s.", reason)
    (figure_folder(study) / "skipped.txt").write_text(f"{reason}\n", encoding="utf-8")
    save_results(
        study,
        {"skipped": reason},
        f"## {study.capitalize().replace('/', ': ')}\n\nSkipped: {markdown.text(reason)}.\n",
        synthetic=synthetic,
    )
