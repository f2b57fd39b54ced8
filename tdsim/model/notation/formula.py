"""Formulas with live numbers, as text that is cheap enough to typeset on every frame.

Letters are variables; `_{…}` and `^{…}` are lowered and raised; `upright` protects a name.
The module `terms` says which parts are coloured.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import NamedTuple

from tdsim.model.arrays import Floats
from tdsim.model.learning.memory import Settings
from tdsim.model.notation.terms import TERM_MARKS, Term, as_term
from tdsim.model.processes.tape import Episode

NAME_OPENS, NAME_CLOSES = "\x02", "\x03"
MAX = f"{NAME_OPENS}max{NAME_CLOSES}"
_WITHOUT_MARKS = dict.fromkeys(map(ord, NAME_OPENS + NAME_CLOSES + TERM_MARKS))
_MOST_TERMS = 3
_MOST_DECIMALS = 6  # that are written out; for more, an exponent is easier to read
WIDER_SPACE = "\u2005"  # after ≈, it makes up the width of =, so that a line holds still


class Update(NamedTuple):
    """One logged comparison, with what is needed to spell its target out."""

    episode: Episode
    settings: Settings
    starting_values: Floats  # V when the episode began, with the end's 0
    time: int
    target: float
    bootstrap: float
    decimals: int  # for values


@dataclass(frozen=True)
class Printed:
    """Numbers as they are shown, and what a student with a calculator would make of them."""

    text: str
    value: float  # NaN where terms are left out

    def __add__(self, other: "Printed") -> "Printed":
        return Printed(f"{self.text} + {term(other.text)}", self.value + other.value)

    def __sub__(self, other: "Printed") -> "Printed":
        return Printed(f"{self.text} − {term(other.text)}", self.value - other.value)

    def __mul__(self, other: "Printed") -> "Printed":
        return Printed(f"{term(self.text)} × {term(other.text)}", self.value * other.value)

    def standing_for(self, term: Term) -> "Printed":
        return Printed(as_term(self.text, term), self.value)

    def times_sum(self, terms: "Printed") -> "Printed":
        return Printed(f"{self.text} [{terms.text}]", self.value * terms.value)

    def sign_before(self, result: float, decimals: int = 3) -> str:
        """'=' if these numbers give the result as it is shown, and '≈' if their rounding shows."""
        places = _places(result, decimals) if math.isfinite(result) else 0
        miss = (self.value - round(float(result), places)) * 10.0**places
        # A half rounds away from zero, even if the float falls just short of it.
        return f"≈{WIDER_SPACE}" if abs(miss + math.copysign(1e-7, self.value)) >= 0.5 else "= "


LEFT_OUT = Printed("…", math.nan)


class Working(NamedTuple):
    symbols: str
    numbers: Printed
    subscript: str = ""  # of the state that is updated, such as "_{3}"


def upright(name: str) -> str:
    """A user's text, to be shown exactly as it is."""
    return NAME_OPENS + name.translate(_WITHOUT_MARKS) + NAME_CLOSES


def plain(formula: str) -> str:
    """The formula as ordinary text, for screen readers and tests."""
    return formula.translate(_WITHOUT_MARKS).replace(WIDER_SPACE, " ")


def figure(value: float, decimals: int = 3) -> str:
    """A number with a true minus sign: fixed decimals for usual sizes, so that it holds still."""
    if not math.isfinite(value):
        return "–"
    if abs(value) >= 1e5:
        text = f"{value:.1e}".replace("e+0", "e").replace("e+", "e")
    elif decimals > _MOST_DECIMALS:
        text = f"{round(float(value), decimals):z.4g}".replace("e-0", "e-")
    else:
        text = f"{value:z.{_places(value, decimals)}f}"
    return text.replace("-", "−")


def _places(value: float, decimals: int) -> int:
    """To how many places after the point `figure` rounds; negative for places before it."""
    extra_digits = len(str(int(abs(value)))) - 1
    return 1 - extra_digits if abs(value) >= 1e5 else max(0, decimals - extra_digits)


def last_digit(value: float, decimals: int = 3) -> float:
    """What the last digit of its `figure` is worth."""
    return 10.0 ** -_places(value, decimals)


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
    return f"({text})" if text.lstrip(TERM_MARKS).startswith("−") else text


def as_figure(value: float, decimals: int = 3) -> Printed:
    shown = round(float(value), _places(value, decimals)) if math.isfinite(value) else math.nan
    if decimals > _MOST_DECIMALS and abs(value) < 1e5:
        shown = float(f"{round(float(value), decimals):.4g}")
    return Printed(figure(value, decimals), shown)


def as_brief(value: float) -> Printed:
    if abs(value) < 1e5 and float(f"{value:.6g}") == value:
        return Printed(brief(value), float(value))
    return Printed(brief(value), float(f"{value:.4g}")) if abs(value) < 1e4 else as_figure(value)


def as_reward(reward: float) -> Printed:
    return as_brief(reward).standing_for(Term.REWARD)


def as_next(estimate: float, decimals: int) -> Printed:
    """An estimate that a target bootstraps from."""
    return as_figure(estimate, decimals).standing_for(Term.NEXT_ESTIMATE)


def discounted(number: Printed, gamma: float, power: int) -> Printed:
    if gamma == 1 or power == 0:
        return number
    base, exponent = as_brief(gamma), f"^{{{power}}}" if power > 1 else ""
    return Printed(base.text + exponent, base.value**power) * number


def reward_sum(update: Update, count: int) -> Printed:
    """The first `count` discounted rewards after the update's time; the middle may be left out."""
    rewards, gamma = update.episode.rewards[update.time + 1 :], update.settings.gamma
    shown = range(count) if count <= _MOST_TERMS else (0, None, count - 1)
    terms = (LEFT_OUT if k is None else discounted(as_reward(rewards[k]), gamma, k) for k in shown)
    return reduce(add, terms)


def one_step_target(update: Update) -> Working:
    reward, gamma = update.episode.rewards[update.time + 1], update.settings.gamma
    numbers = as_reward(reward) + as_brief(gamma) * as_next(update.bootstrap, update.decimals)
    return Working("R + γ V(S′)", numbers)


def one_step_target_as(later: str) -> Callable[[Update], Working]:
    """For a target that has these symbols in place of V(S′)."""
    return lambda update: one_step_target(update)._replace(symbols=f"R + γ {later}")


@dataclass(frozen=True)
class Explanation:
    """One update spelled out, or in `note` alone, why there is none."""

    working: tuple[str, ...] = ()  # formulas that lead to the error
    result: tuple[str, ...] = ()  # formulas that apply it
    note: str = ""
    increments: tuple[tuple[str, float], ...] = ()  # by state, largest first
    index: int = 0  # which of the step's `count` updates this is
    count: int = 0
    not_started: bool = False
