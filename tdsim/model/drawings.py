"""Hints for drawing an environment. They say what kind of picture fits, not how to paint it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Drawing:
    """No particular picture."""


@dataclass(frozen=True)
class Chain(Drawing):
    """States in a row, with an exit at each end."""

    left_reward: float
    right_reward: float
