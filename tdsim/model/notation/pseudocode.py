"""An algorithm's box in the book. A learner declares its lines, and when each of them runs."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from tdsim.model.notation.formula import upright
from tdsim.model.notation.terms import with_terms


class When(Enum):
    START = auto()  # before the first episode
    EPISODE = auto()  # as an episode begins
    STEP = auto()  # whenever a step is taken
    ERROR = auto()  # whenever a target is compared with an estimate
    END = auto()  # as an episode ends


class Line(NamedTuple):
    """Symbols stand between dollar signs, and two spaces indent."""

    text: str
    runs: When | None = None
    only: tuple[str, str] | None = None  # a setting, and the option under which the line is there

    @property
    def depth(self) -> int:
        return (len(self.text) - len(self.text.lstrip())) // 2

    @property
    def formula(self) -> str:
        parts = enumerate(self.text.lstrip().split("$"))
        return "".join(with_terms(part) if i % 2 else upright(part) for i, part in parts if part)

    def applies(self, options: Mapping[str, object]) -> bool:
        return self.only is None or options.get(self.only[0]) == self.only[1]


Pseudocode = tuple[Line, ...]

_AT_ONCE, _SUMMED = ("updates", "online"), ("updates", "offline")


def opening(table: str = "V(s)") -> Pseudocode:
    return (
        Line(f"Set every ${table}$ to its initial value", When.START),
        Line("For each episode:", When.EPISODE),
    )


def updating(state: str, error: str, depth: int = 2, lead: str = "") -> Pseudocode:
    """The update and, for a learner that sums its updates, what stands in its place."""
    start = "  " * depth + lead
    return (
        Line(f"{start}$V({state}) ← V({state}) + α {error}$", When.ERROR, _AT_ONCE),
        Line(f"{start}$Σ({state}) ← Σ({state}) + {error}$", When.ERROR, _SUMMED),
    )


def marking(place: str) -> Pseudocode:
    """What a visit does to the trace."""
    return (
        Line(f"    $E({place}) ← E({place}) + 1$", When.ERROR, ("trace", "accumulating")),
        Line(f"    $E({place}) ← 1$", When.ERROR, ("trace", "replacing")),
    )


EACH_STEP = Line("  For each step, from $S$ to $S′$ with reward $R$:", When.STEP)
TD_ERROR = Line("    $δ ← R + γ V(S′) − V(S)$", When.ERROR)
PLAY_OUT = Line("  Follow the policy to the end, at time $T$", When.STEP)
APPLY_SUMS = Line("  For all $s$: $V(s) ← V(s) + α Σ(s)$, then $Σ(s) ← 0$", When.END, _SUMMED)

CHOOSE_FIRST = Line("  Choose $A$ in $S$, $ε$-greedily", When.EPISODE)
ACT_THEN_CHOOSE = Line("  For each step: take $A$, see $R$ and $S′$, choose $A′$", When.STEP)
CHOOSE_THEN_ACT = Line("  For each step: choose and take $A$, see $R$ and $S′$", When.STEP)
UPDATE_PAIR = Line("    $Q(S, A) ← Q(S, A) + α δ$", When.ERROR)
UPDATE_PAIRS = Line("    For all $s, a$: $Q(s, a) ← Q(s, a) + α δ E(s, a)$", When.ERROR)
