"""Search spaces: a range or a list is searched, and a single value is pinned."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

type Value = bool | int | float | str | None


@dataclass(frozen=True)
class Range:
    """From `low` to `high`, both included: whole numbers if both are; in steps, or by ratio."""

    low: int | float
    high: int | float
    step: int | float | None = None
    log: bool = False

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    def __post_init__(self) -> None:
        if self.low > self.high:
            raise ValueError(f"low ({self.low}) is above high ({self.high})")
        if self.step is not None and (self.step <= 0 or self.log):
            raise ValueError("step must be above 0, and cannot go with log")
        if self.log and self.low <= 0:
            raise ValueError("a log range must lie above 0")

    @property
    def whole(self) -> bool:
        return all(isinstance(number, int) for number in (self.low, self.high, self.step or 1))


type Choice = Value | list[Value] | Range
type Space = Mapping[str, Choice]


def options(choice: Choice) -> list[Value] | None:
    """Every value of a choice, or None for a range that has no steps."""
    if not isinstance(choice, Range):
        return choice if isinstance(choice, list) else [choice]
    if choice.log or not (choice.whole or choice.step):
        return None
    step = choice.step or 1
    count = int((choice.high - choice.low) / step + 1e-9) + 1
    return [round(choice.low + index * step, 10) for index in range(count)]


def extremes(choice: Choice) -> list[Value]:
    """The values that show whether all of a choice is allowed."""
    return [choice.low, choice.high] if isinstance(choice, Range) else options(choice) or []
