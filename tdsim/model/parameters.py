"""Parameters, declared once. Controls, the command line and file checks derive from these."""

import math
import re
from dataclasses import dataclass, replace
from typing import Any

from tdsim.model.errors import InputError
from tdsim.model.limits import MAX_EPISODES

Value = float | int | str


@dataclass(frozen=True)
class Number:
    name: str
    symbol: str
    meaning: str
    default: float
    low: float
    high: float
    stops: tuple[float, ...]  # where a slider rests; anything between them can be typed
    whole: bool = False
    word: str | None = None  # accepted in place of a number

    def check(self, given: object) -> Any:
        """`given`, typed or not, as this parameter's value; or an error that says what fits."""
        if isinstance(given, int) and given.bit_length() > 1_024:  # too long even to print
            raise InputError(f"{self.name} must be {self.allowed}, not so large a number")
        if self.word and str(given).strip().casefold() == self.word.casefold():
            return self.word
        number = _read_number(given)
        if not self.low <= number <= self.high or (self.whole and number != int(number)):
            raise InputError(f"{self.name} must be {self.allowed}, not {given!r:.60}")
        return int(number) if self.whole else number

    @property
    def allowed(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        otherwise = f", or {self.word}" if self.word else ""
        return f"{kind} from {self.low:,.12g} to {self.high:,.12g}{otherwise}"


@dataclass(frozen=True)
class StepSize(Number):
    """α: a number or, where its `word` is 1/N, any that shrinks as a power of the visits, N."""

    def check(self, given: object) -> Any:
        text = str(given).replace(" ", "").casefold() if isinstance(given, str) else ""
        if self.word and text in (ONE_OVER_ROOT_N.casefold(), "1/√n", "1/√(n)"):
            return ONE_OVER_ROOT_N
        if self.word and (match := re.fullmatch(r"1/n(?:(?:\^|\*\*)\(?(.+?)\)?)?", text)):
            return shrinking_by(replace(POWER, name=f"in {self.name}, p").check(match[1] or 1))
        return super().check(given)

    @property
    def allowed(self) -> str:
        return super().allowed + f", {ONE_OVER_ROOT_N} or 1/N^p as in 1/N^0.7" * bool(self.word)


def shrinking_by(power: float) -> str:
    """The one way in which 1/N^power is written."""
    return {1: ONE_OVER_N, 0.5: ONE_OVER_ROOT_N}.get(power, f"1/N^{power:.12g}")


def power_of(alpha: float | str) -> float:
    """The p of a checked step size 1/N^p; 0 for a constant one."""
    if not isinstance(alpha, str):
        return 0.0
    return 0.5 if alpha == ONE_OVER_ROOT_N else float(alpha.partition("^")[2] or 1)


@dataclass(frozen=True)
class Chance(Number):
    """ε: a number, or a schedule by which it falls."""

    def check(self, given: object) -> Any:
        if (text := str(given).replace(" ", "").casefold()) == BY_EPISODE:
            return BY_EPISODE
        if (match := re.fullmatch(r"(.+)/\((.+)\+n\)", text)) is None:
            return super().check(given)
        if not 0 < (c := _read_number(match[1])) == _read_number(match[2]) < 1e12:
            raise InputError(f"{self.name} must be {self.allowed}, not {given!r}")
        return f"{c:.12g}/({c:.12g}+N)"

    @property
    def allowed(self) -> str:
        return f"{super().allowed}, {BY_EPISODE}, or c/(c+N) with some c above 0, as in {BY_VISITS}"


@dataclass(frozen=True)
class Choice:
    name: str
    meaning: str
    options: tuple[str, ...]  # as files and commands write them
    words: tuple[str, ...] = ()  # for the screen, where they differ

    def word_for(self, option: str) -> str:
        return (self.words or self.options)[self.options.index(option)]

    @property
    def default(self) -> str:
        return self.options[0]

    def check(self, given: object) -> str:
        for option in self.options:
            if given == option or (option.isdecimal() and given == int(option)):
                return option
        raise InputError(f"{self.name} must be {self.allowed}, not {given!r:.60}")

    @property
    def allowed(self) -> str:
        *others, last = self.options
        return f"{', '.join(others)} or {last}" if others else last


Parameter = Number | Choice


def spaced(first: float, last: float, gap: float) -> tuple[float, ...]:
    """Round numbers from `first` to `last`, both included."""
    return tuple(round(first + i * gap, 10) for i in range(round((last - first) / gap) + 1))


def _read_number(given: object) -> float:
    try:
        return float(str(given).replace("−", "-")) + 0.0  # adding zero turns −0 into 0
    except ValueError:
        return math.nan


ONE_OVER_N, ONE_OVER_ROOT_N = "1/N", "1/sqrt(N)"
BY_EPISODE, BY_VISITS = "1/k", "100/(100+N)"  # k counts episodes, and N earlier visits to the state

# Each power of ten gets a third of α's slider; γ and λ get finer where a little matters a lot.
_BY_DECADE = spaced(0.001, 0.0095, 0.0005) + spaced(0.01, 0.095, 0.005) + spaced(0.1, 1, 0.05)
_FINE_NEAR_ONE = spaced(0, 0.9, 0.02) + spaced(0.905, 1, 0.005)
_LOOKAHEADS = (*range(1, 11), 12, 16, 24, 32, 64, 128, 256, 512)

POWER = Number("p", "p", "the power in 1/N^p", 1, 0.01, 2, spaced(0.1, 2, 0.05))
ALPHA = StepSize("alpha", "α", "step size", 0.1, 0, 1, _BY_DECADE, word=ONE_OVER_N)
BETA = Number("beta", "β", "second step size", 0.05, 0, 1, _BY_DECADE)
LAMBDA = Number("lambda", "λ", "decay of credit", 0.8, 0, 1, _FINE_NEAR_ONE)
GAMMA = Number("gamma", "γ", "discount", 1.0, 0, 1, _FINE_NEAR_ONE)
N = Number("n", "n", "steps to look ahead", 4, 1, 10_000, _LOOKAHEADS, whole=True)
INITIAL = Number("initial", "V₀", "initial value", 0.0, -1e9, 1e9, spaced(-1, 1, 0.05))
INITIAL_Q = replace(INITIAL, symbol="Q₀")
EPSILON = Chance("epsilon", "ε", "chance of a random action", 0.1, 0, 1, (0, *_BY_DECADE[18:]))
STARTS = Choice("starts", "how episodes begin", ("usual", "exploring"))
VISITS = Choice("visits", "which visits count", ("every", "first"))
TRACE = Choice("trace", "what a visit does to the trace", ("accumulating", "replacing"))
UPDATES = Choice("updates", "when increments are applied", ("online", "offline"))
BATCH = "batch"
UPDATES_OR_BATCH = Choice(UPDATES.name, UPDATES.meaning, (*UPDATES.options, BATCH))
# A method that waits for the episode's end is never online, whatever its option is called.
FINAL_UPDATES = replace(UPDATES, words=("in order", "summed"))
FINAL_UPDATES_OR_BATCH = replace(UPDATES_OR_BATCH, words=(*FINAL_UPDATES.words, BATCH))
WEIGHTED_ERROR, UNWEIGHTED_ERROR = "weighted", "unweighted"
WEIGHTING = Choice(
    "error", "whether states count by their share of visits", (WEIGHTED_ERROR, UNWEIGHTED_ERROR)
)

SEED = Number("seed", "Seed", "seed of the episodes", 0, 0, 2**32 - 1, (), whole=True)
EPISODES = Number("episodes", "Episodes", "episodes in a run", 100, 0, MAX_EPISODES, (), whole=True)
RUNS = Number("runs", "Runs", "independent runs", 1, 1, 10**6, (), whole=True)
