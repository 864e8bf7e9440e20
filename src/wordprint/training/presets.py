"""The search that `wordprint train` runs: defaults, then a preset, then the user's settings."""

from wordprint.base.space import Choice, Range, Space, extremes
from wordprint.inference.setup import Setup
from wordprint.training.search import Search

TRIALS = 6
# `make choices` picks these two, and the families' and classifiers' own spaces.
FAST: Space = {
    "size": "tiny", "layer": 2, "pooling": "trend", "seconds": 0, "augmented": [False, True],
    "classifier": "blend", "shrinkage": 0.25, "rival_weight": 0.5, "svm_weight": 0.03,
}  # fmt: skip
TYPED: Space = {"layer": 6, "span": 3, "margin": 0.1, "rival_weight": 0.5}
# A default layer suits one size of encoder, and a default span one layer.
_IMPLIED: dict[str, Space] = {"size": {"layer": 3, "span": 2}, "layer": {"span": 1}}


def search_space(features: str, preset: Space, settings: Space, trials: int) -> Space:
    """A section like those of params.yaml, which is checked."""
    space = {"family": features}
    asked = {**preset, **settings}.get("classifier") or Setup.parse(space).classifier.name
    setups = [Setup.parse({**space, "classifier": name}) for name in extremes(asked)]
    section: dict[str, Choice] = {**space, "classifier": asked}
    for setup in setups:
        section |= {**setup.family.space, **setup.classifier.space}
        section["augmented"] = not setup.family.sparse  # copies of so wide a matrix cost too much
    section |= {key: preset[key] for key in preset if any(key in s.settings for s in setups)}
    for key in filter(settings.__contains__, _IMPLIED):
        section |= _IMPLIED[key]
    # The tiny encoder's sketch follows the voice too much to be added to a score.
    if features == "encoder" and {**preset, **settings}.get("size") == "tiny":
        section["dtw_weight"] = 0
    if "small" in extremes(settings.get("size", "")):
        section["sketch"] = False
    section |= {**settings, "trials": trials}
    Search.parse(features, section).check()
    return section


def untuned(section: Space) -> Space:
    """The first of each list, and the estimators' own value in place of each range."""
    firsts = {key: extremes(c)[0] for key, c in section.items() if not isinstance(c, Range)}
    return Search("", firsts).branch(firsts)
