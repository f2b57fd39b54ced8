"""A learner's choice of features, as it is typed and saved: `groups:10`, or a table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from tdsim.model.arrays import Floats
from tdsim.model.errors import InputError
from tdsim.model.limits import MAX_FEATURES, MAX_STATES, check_feature_count
from tdsim.model.parameters import Number

TABLE, OWN = "table", "own"  # a value for each state; the environment's own features
GROUPS, TILES, FOURIER, POLYNOMIAL = "groups", "tiles", "fourier", "polynomial"
_LARGEST = 1e100  # so that a square is still finite

_SIZES = (1, 2, 3, 4, 5, 8, 10, 20, 25, 50, 100, 200, 250, 500)
_ORDER = Number("order", "Order", "highest order", 5, 0, MAX_FEATURES, (*range(11), 15, 20), True)
RESOLUTIONS: dict[str, tuple[Number, ...]] = {
    GROUPS: (Number("groups", "Groups", "groups along an axis", 10, 1, MAX_STATES, _SIZES, True),),
    TILES: (
        Number("width", "Width", "states across a tile", 200, 1, MAX_STATES, _SIZES, True),
        Number("tilings", "Tilings", "shifted tilings", 50, 1, MAX_FEATURES, _SIZES[:10], True),
    ),
    FOURIER: (_ORDER,),
    POLYNOMIAL: (_ORDER,),
}
ALLOWED = "table, groups:10, tiles:200x50 (width × tilings), fourier:5, polynomial:5, own or a file"


class Kind(NamedTuple):
    name: str
    resolution: tuple[int, ...] = ()  # as in RESOLUTIONS

    def __str__(self) -> str:
        return f"{self.name}:{'x'.join(map(str, self.resolution))}".removesuffix(":")


@dataclass(frozen=True)
class FeatureTable:
    """A vector for each of some states, by name."""

    title: str
    names: tuple[str, ...]
    states: tuple[str, ...] = field(repr=False)
    numbers: bytes = field(repr=False)  # and not an array, so that learners can be compared

    def __str__(self) -> str:
        return self.title

    @property
    def matrix(self) -> Floats:
        return np.frombuffer(self.numbers).reshape(len(self.states), -1)

    @classmethod
    def of(
        cls, vectors: Mapping[Any, Any], title: str = "given", names: Sequence[str] = ()
    ) -> "FeatureTable":
        try:
            matrix = np.array(list(vectors.values()), np.float64)
        except (TypeError, ValueError, OverflowError):
            matrix = np.zeros(0)
        if matrix.ndim != 2 or not matrix.size or not (np.abs(matrix) <= _LARGEST).all():
            raise InputError("features must give every state a list of equally many finite numbers")
        check_feature_count(count := matrix.shape[1])
        if len(names) not in (0, count):
            raise InputError(f"there are {count:,} features, but {len(names):,} names")
        names = names or [str(number + 1) for number in range(count)]
        return cls(title, tuple(names), tuple(map(str, vectors)), matrix.tobytes())


FeatureChoice = str | FeatureTable


def names_a_kind(text: str) -> bool:
    return text.partition(":")[0].strip().casefold() in (TABLE, OWN, *RESOLUTIONS)


def kind_of(text: str) -> Kind:
    """A resolution that is left out is the usual one."""
    name, _, numbers = text.replace(" ", "").casefold().partition(":")
    parameters, given = RESOLUTIONS.get(name, ()), re.split("[x×]", numbers) if numbers else []
    if not names_a_kind(text) or len(given) not in (0, len(parameters)):
        raise InputError(f"features must be {ALLOWED}, not {text!r:.60}")
    values = given or [parameter.default for parameter in parameters]
    return Kind(name, tuple(p.check(value) for p, value in zip(parameters, values, strict=True)))


def check_features(given: object) -> FeatureChoice:
    if isinstance(given, FeatureTable):
        return given
    return FeatureTable.of(given) if isinstance(given, Mapping) else str(kind_of(str(given)))
