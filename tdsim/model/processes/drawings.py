"""Hints for drawing an environment. They say what kind of picture fits, not how to paint it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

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


class CardEvent(NamedTuple):
    """The event of an outcome in a card game. Each side's wordings come longest first."""

    cards: tuple[int, ...]  # that the player gets; 1 is Blackjack's ace, and a red card is negative
    player: tuple[str, ...]
    dealer: tuple[str, ...] = ()  # none until the player sticks


class Situation(NamedTuple):
    """A state of a card game."""

    total: int  # the player's
    shown: int  # the dealer's card
    soft: bool = False


@dataclass(frozen=True)
class Cards(Drawing):
    """Blackjack."""

    threshold: int
    situations: Sequence[Situation]  # by state


@dataclass(frozen=True)
class SignedCards(Drawing):
    """Easy21."""

    situations: Sequence[Situation]  # by state


@dataclass(frozen=True)
class NumberedCells(Drawing):
    """Gymnasium's grids. States and ends are named by their cells' numbers, row by row from 0."""

    grid: Grid  # for its looks alone: the process says what happens
    moves: tuple[str, ...]  # the directions of the actions 0, 1, …
