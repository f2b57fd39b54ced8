"""Formulas with live numbers, as text that is cheap enough to typeset on every frame.

Letters are variables; `_{…}` and `^{…}` are lowered and raised; `upright` protects a name.
"""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

from tdsim.model.arrays import Floats
from tdsim.model.learning.memory import Settings
from tdsim.model.processes.tape import Episode

NAME_OPENS, NAME_CLOSES = "\x02", "\x03"
_MOST_TERMS = 3
WIDER_SPACE = "\u2005"  # after ≈, it makes up the width of =, so that a line holds still


class Update(NamedTuple):
    """One logged comparison, with what is needed to spell its target out."""

    episode: Episode
    settings: Settings
    starting_values: Floats  # V when the episode began, with the end's 0
    time: int
    target: float
    bootstrap: float


class Working(NamedTuple):
    symbols: str
    numbers: str


def upright(name: str) -> str:
    """A user's text, to be shown exactly as it is."""
    return NAME_OPENS + re.sub(f"[{NAME_OPENS}{NAME_CLOSES}]", "", name) + NAME_CLOSES


def plain(formula: str) -> str:
    """The formula as ordinary text, for screen readers and tests."""
    return formula.replace(NAME_OPENS, "").replace(NAME_CLOSES, "").replace(WIDER_SPACE, " ")


def figure(value: float, decimals: int = 3) -> str:
    """A number with a true minus sign: fixed decimals for usual sizes, so that it holds still."""
    if not math.isfinite(value):
        return "–"
    if abs(value) >= 1e5:
        text = f"{value:.1e}".replace("e+0", "e").replace("e+", "e")
    else:
        extra_digits = len(str(int(abs(value)))) - 1
        text = f"{value:z.{max(0, decimals - extra_digits)}f}"
    return text.replace("-", "−")


def signed(value: float, decimals: int = 3) -> str:
    text = figure(value, decimals)
    return f"+{text}" if text[0].isdigit() else text


def brief(value: float) -> str:
    """A setting or a reward, without trailing zeros; and unrounded, if six digits say it all."""
    if abs(value) < 1e5 and float(whole := f"{value:z.6g}") == value:
        return whole.replace("-", "−")
    return f"{value:z.4g}".replace("-", "−") if abs(value) < 1e4 else figure(value)


def term(text: str) -> str:
    """A number that follows an operator: bracketed if negative."""
    return f"({text})" if text.startswith("−") else text


def discounted(text: str, gamma: float, power: int) -> str:
    if gamma == 1 or power == 0:
        return term(text) if power else text
    exponent = f"^{{{power}}}" if power > 1 else ""
    return f"{brief(gamma)}{exponent} × {term(text)}"


def reward_sum(update: Update, count: int) -> str:
    """The first `count` discounted rewards after the update's time; the middle may be left out."""
    rewards, gamma = update.episode.rewards[update.time + 1 :], update.settings.gamma
    shown = range(count) if count <= _MOST_TERMS else (0, None, count - 1)
    return " + ".join("…" if k is None else discounted(brief(rewards[k]), gamma, k) for k in shown)


def one_step_target(update: Update) -> Working:
    reward, gamma = update.episode.rewards[update.time + 1], update.settings.gamma
    numbers = f"{brief(reward)} + {brief(gamma)} × {term(figure(update.bootstrap))}"
    return Working("R + γ V(S′)", numbers)


@dataclass(frozen=True)
class Explanation:
    """One update spelled out, or in `note` alone, why there is none."""

    working: tuple[str, ...] = ()  # formulas that lead to the error
    result: tuple[str, ...] = ()  # formulas that apply it
    note: str = ""
    increments: tuple[tuple[str, float], ...] = ()  # by state, largest first
    index: int = 0  # which of the step's `count` updates this is
    count: int = 0
