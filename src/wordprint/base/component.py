"""The shape that feature families and classifiers share."""

import dataclasses
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from annotated_types import Ge, Gt, Le
from numpy.typing import NDArray

from wordprint.base.space import Space

Count = Annotated[int, Ge(1)]
Positive = Annotated[float, Gt(0)]
Share = Annotated[float, Ge(0), Le(1)]


@dataclasses.dataclass(kw_only=True)
class Component:
    """A scikit-learn estimator whose settings are JSON and whose learned state is arrays.

    Settings are the dataclass's fields, and learned attributes end in an underscore. It follows
    the protocol without inheriting it, as importing scikit-learn would cost `predict` a second.
    """

    name: ClassVar[str]
    space: ClassVar[Space] = {}  # what `wordprint train` searches

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid", "allow_inf_nan": False}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def set_params(self, **settings: Any) -> Self:
        vars(self).update(dataclasses.replace(self, **settings).get_params())
        return self

    def state(self) -> dict[str, NDArray[Any]]:
        return {key: value for key, value in vars(self).items() if key.endswith("_")}

    def restore(self, state: Mapping[str, NDArray[Any]]) -> Self:
        vars(self).update({key: value for key, value in state.items() if key.endswith("_")})
        return self
