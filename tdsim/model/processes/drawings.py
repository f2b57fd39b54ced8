"""Hints for drawing an environment. They say what kind of picture fits, not how to paint it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tdsim.model.processes.grid import Grid


@dataclass(frozen=True)
class Drawing:
    """No particular picture."""

    end_name: str = field(default="end", kw_only=True)


@dataclass(frozen=True)
class Chain(Drawing):
    """States in a row, with an exit at each end."""

    left_reward: float
    right_reward: float


@dataclass(frozen=True)
class Graph(Drawing):
    """The process's states at given places, as (x, y) from 0 to 1 with y downwards.

    The key None places the end.
    """

    places: Mapping[str | None, tuple[float, float]]


@dataclass(frozen=True)
class Arranged(Drawing):
    """States and ends where the user has put them, as shares of the panel's width and height."""

    places: Mapping[str, tuple[float, float]]


@dataclass(frozen=True)
class Trip(Drawing):
    """Stops along a road, in order; rewards are the minutes that each leg takes."""

    destination: str


@dataclass(frozen=True)
class Cues(Drawing):
    """Signals in time, ending in an event that one of them must take the blame for."""

    event: str


@dataclass(frozen=True)
class Cells(Drawing):
    """States are the open cells of a grid."""

    grid: Grid


@dataclass(frozen=True)
class Cards(Drawing):
    """Blackjack."""

    threshold: int
    cards: Mapping[str, tuple[int, ...]]  # the player's, by an outcome's label; 1 is an ace


@dataclass(frozen=True)
class SignedCards(Drawing):
    """Easy21."""

    cards: Mapping[str, int]  # the player's, by an outcome's label; a red one is negative


@dataclass(frozen=True)
class NumberedCells(Drawing):
    """Gymnasium's grids. States and ends are named by their cells' numbers, row by row from 0."""

    grid: Grid  # for its looks alone: the process says what happens
    moves: tuple[str, ...]  # the directions of the actions 0, 1, …
