"""Which versions have been a model's champion. MLflow keeps no history of an alias."""

import json
from collections.abc import Collection
from dataclasses import dataclass

_MAX_CHARACTERS = 5000  # of a tag


@dataclass(frozen=True)
class Candidates:
    """Who the champion before may have been."""

    known: int | None  # the last that wordprint saw as champion
    possible: list[int]  # those that a person may have made champion since

    def __str__(self) -> str:
        seen = [f"{self.known} (the last that wordprint saw)"] if self.known else []
        return "version " + " or ".join([*seen, *map(str, self.possible)])


@dataclass(frozen=True)
class History:
    """Champions, oldest first, as in `[1, [2], 3]`.

    A list stands where the alias was moved by hand: any version in it may have had a turn.
    """

    turns: list[int | list[int]]

    def then(self, version: int) -> History:
        return self if self.turns[-1:] == [version] else History([*self.turns, version])

    def found(self, champion: int, existing: Collection[int]) -> History:
        """With the champion that the store has now, which wordprint may not have put there."""
        last = self.turns[-1] if self.turns else None
        unseen = [version for version in existing if version not in (last, champion)]
        if last == champion or not unseen:
            return self.then(champion)
        return History([*self.turns, unseen, champion])

    def latest(self, existing: Collection[int]) -> int | None:
        return self.before(existing).known

    def before(self, existing: Collection[int]) -> Candidates:
        """The latest champion among `existing`, and those that may have followed it."""
        possible: set[int] = set()
        for turn in reversed(self.turns):
            if isinstance(turn, list):
                possible |= set(turn) & set(existing)
            elif turn in existing:
                return Candidates(turn, sorted(possible - {turn}))
        return Candidates(None, sorted(possible))

    def back_to(self, version: int) -> History:
        """Without the turns that followed the last one that `version` had, or may have had."""
        for place, turn in reversed(list(enumerate(self.turns))):
            if version in (turn if isinstance(turn, list) else [turn]):
                return History(self.turns[:place]).then(version)
        return self.then(version)

    def to_json(self) -> str:
        turns = self.turns
        while len(text := json.dumps(turns)) > _MAX_CHARACTERS:
            turns = turns[1:]
        return text
