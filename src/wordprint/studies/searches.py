"""The studies' searches, from their sections of params.yaml."""

from wordprint.base.space import Choice, Space
from wordprint.training.search import Search

BLOCK_CLASSIFIERS = ("forest", "svm")


def sweep_searches(spectrogram: Space, n: Choice) -> list[Search]:
    fixed = {"family": "blocks", **spectrogram, "n_rho": n}
    return [Search(f"sweep {name}", {**fixed, "classifier": name}) for name in BLOCK_CLASSIFIERS]


def table_search(spectrogram: Space, classifier: str, grid: Space) -> Search:
    return Search.parse(
        f"table {classifier}", {"family": "blocks", **spectrogram, "classifier": classifier, **grid}
    )


def joint_search(section: Space) -> Search:
    return Search.parse("joint", {"family": "blocks", **section})


def naive_search(section: Space) -> Search:
    return Search.parse("naive", {"family": "chunks", "classifier": "forest", **section})


def family_search(family: str, section: Space) -> Search:
    """One feature set of the pair study."""
    return Search.parse(family, {**section, "family": family, "classifier": "liblinear"})
