"""A search: a space of setups, and a budget of trials."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from wordprint.base.errors import WordprintError
from wordprint.base.space import Space, Value, extremes, options
from wordprint.inference.setup import Settings, Setup, setting_names

KINDS = ("family", "classifier")  # the settings that decide which others there are


@dataclass(frozen=True)
class Search:
    name: str
    space: Space
    trials: int | None = None  # None: every point of a finite space

    @classmethod
    def parse(cls, name: str, section: Space) -> Search:
        """From a section of params.yaml: the space, with its budget under `trials`."""
        space = dict(section)
        trials = space.pop("trials", None)
        if not (trials is None or (type(trials) is int and trials > 0)):
            raise WordprintError(f"trials: {trials!r} is not a whole number above 0")
        return cls(name, space, trials)

    def check(self) -> Search:
        """Raise on any name or value of the space that could not be fitted."""
        for key, choice in self.space.items():
            if options(choice) == []:
                raise WordprintError(f"{key}: the list is empty")
            if options(choice) is None and self.trials is None:
                raise WordprintError(f"{key}: a range without steps needs a number of `trials`")
        for branch in map(self.branch, self._kinds()):
            for settings in _product({key: extremes(choice) for key, choice in branch.items()}):
                Setup.parse(settings, check=True)
        return self

    def branch(self, kinds: Settings) -> Space:
        """The conditional space of one family and classifier: without the others' settings."""
        every = self._kinds()
        foreign = {name for other in every for name in setting_names(other)} if every[1:] else set()
        foreign -= set(setting_names(kinds) if foreign else ())
        return {key: choice for key, choice in self.space.items() if key not in foreign} | kinds

    def points(self) -> Iterator[Settings]:
        """Every point of a finite space, in the order that its lists were written in."""
        for branch in map(self.branch, self._kinds()):
            yield from _product({key: options(choice) or [] for key, choice in branch.items()})

    def _kinds(self) -> list[Settings]:
        return list(
            _product({key: extremes(self.space[key]) for key in KINDS if key in self.space})
        )


def parse_searches(sections: Mapping[str, Space]) -> list[Search]:
    return [Search.parse(name, section) for name, section in sections.items()]


def _product(axes: Mapping[str, list[Value]]) -> Iterator[Settings]:
    return (dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values()))
