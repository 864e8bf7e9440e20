"""A recogniser's part of the report."""

from collections.abc import Mapping, Sequence

from wordprint.datasets.corpus import Corpus
from wordprint.datasets.ingest import describe
from wordprint.inference.setup import Settings
from wordprint.studies import markdown
from wordprint.studies.protocols import headline
from wordprint.studies.recognisers.analysis import Rank, Robustness
from wordprint.training.evaluation import Evaluated
from wordprint.training.train import Trained

_CAPTIONS = {
    "confusion": "Confusions on held-out clips.",
    "speakers": "Accuracy by speaker.",
    "noise": "Accuracy of the final setup against noise.",
}
_TYPED = "The augmented copies include synthetic voices. Only recordings of people are scored."
_MEANINGS = {
    "accuracy": "taught words named rightly",
    "right_and_accepted": "taught words named rightly and accepted",
    "false_reject": "taught words rejected",
    "false_accept": "other words accepted",
}


def recogniser_section(
    name: str,
    corpus: Corpus,
    trained: Trained,
    ranks: Sequence[Rank],
    augmentation: Mapping[bool, Robustness],
    strangers: Evaluated | None,
    figures: Sequence[str],
) -> str:
    figures_by_protocol = headline(trained.outcomes)
    board = (
        [
            r.search,
            markdown.brief(r.accuracy),
            f"{r.ms_a_clip:.1f}",
            f"{r.megabytes:.1f}",
            _settings(r.settings),
        ]
        for r in ranks
    )
    rejection = trained.recogniser.rejection
    introduction = (
        f"Rejection, at a false-accept target of {rejection.false_accept if rejection else 1:.0%}. "
        "A third of the words and of the speakers were kept from fitting and calibration, and "
        "these are those speakers' clips:"
    )
    return markdown.section(
        f"## The recogniser for {markdown.text(name)}",
        markdown.SYNTHETIC if corpus.synthetic else None,
        f"{describe(corpus)}. Each split chose among all {len(trained.trials)} trials "
        "on its own training clips.",
        markdown.table(
            list(figures_by_protocol), [list(map(markdown.brief, figures_by_protocol.values()))]
        ),
        f"The registered model: {_settings(trained.recogniser.setup.settings)}.",
        _TYPED if trained.recogniser.card.synthetic == "some" else None,
        f"Leaderboard: each search on its own, nested likewise, on "
        f"{ranks[0].accuracy.clips:,} held-out clips. Times are from samples to a word, in a "
        "batch, on the machine that ran the stage.",
        markdown.table(
            ["search", "accuracy", "ms a clip", "model (MB)", "its final choice"], board
        ),
        f"Augmentation on its own, with the final setup: "
        f"{markdown.brief(augmentation[False].clean)} without "
        f"and {markdown.brief(augmentation[True].clean)} with. These are selection scores.",
        rejection_table(introduction, strangers) if strangers else None,
        *(markdown.picture(name, file, _CAPTIONS[file]) for file in _CAPTIONS if file in figures),
    )


def rejection_table(introduction: str, scored: Evaluated) -> str:
    estimates = scored.estimates()
    rows = [[meaning, estimates[key]] for key, meaning in _MEANINGS.items() if key in estimates]
    if "accuracy" in estimates:
        rows.append(
            ["mean gap between confidence and accuracy", f"{scored.calibration_error():.3f}"]
        )
    return f"{introduction}\n\n{markdown.table(['', 'share'], rows)}"


def _settings(settings: Settings) -> str:
    return markdown.settings({key: value for key, value in settings.items() if value is not None})
