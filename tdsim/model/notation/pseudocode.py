"""An algorithm's box in the book. A learner declares its lines, and when each of them runs."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from tdsim.model.learning.importance import NONE, ORDINARY, WEIGHTED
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
    runs: When

    @property
    def depth(self) -> int:
        return (len(self.text) - len(self.text.lstrip())) // 2

    @property
    def formula(self) -> str:
        parts = enumerate(self.text.lstrip().split("$"))
        return "".join(with_terms(part) if i % 2 else upright(part) for i, part in parts if part)


Pseudocode = tuple[Line | None, ...]  # None stands for a line that this learner has no need of

RATIO = "π(A | S) / b(A | S)"

EACH_STEP = Line("  For each step, from $S$ to $S′$ with reward $R$:", When.STEP)
TD_ERROR = Line("    $δ ← R + γ V(S′) − V(S)$", When.ERROR)
ACT_THEN_CHOOSE = (
    Line("  Choose $A$ in $S$, $ε$-greedily", When.EPISODE),
    Line("  For each step: take $A$, see $R$ and $S′$, choose $A′$", When.STEP),
)
CHOOSE_THEN_ACT = Line("  For each step: choose and take $A$, see $R$ and $S′$", When.STEP)


@dataclass(frozen=True)
class Box:
    """What decides the wording of one learner's box, and the lines that several boxes share."""

    control: bool
    features: bool
    off_policy: bool
    correction: str
    batch: bool
    offline: bool
    first_visit: bool
    replacing: bool

    @property
    def letter(self) -> str:
        return "Q" if self.control else "V"

    @property
    def any_place(self) -> str:
        return "s, a" if self.control else "s"

    @property
    def trace(self) -> str:
        return "z" if self.features else f"E({self.any_place})"

    @property
    def followed(self) -> str:
        return "the behaviour" if self.off_policy else "the policy"

    def place_at(self, subscript: str = "") -> str:
        """The state, or the state and action, of the time that `subscript` names."""
        return f"S{subscript}, A{subscript}" if self.control else f"S{subscript}"

    def scaled(self, target: str) -> str:
        """Ordinary importance sampling multiplies a target by W."""
        return f"W {target}" if self.correction == ORDINARY else target

    def for_all(self, formula: str) -> str:
        """A table needs a loop where a vector of weights does not."""
        return formula if self.features else f"For all ${self.any_place}$: {formula}"

    def opening(self) -> Pseudocode:
        estimate = f"{self.letter}({self.any_place})"
        start = f"Set every ${estimate}$ to its initial value"
        if self.features:
            start = f"Set the weights $w$, so that ${estimate} = w·x({self.any_place})$"
        return Line(start, When.START), Line("For each episode:", When.EPISODE)

    def play_out(self) -> Line:
        return Line(f"  Follow {self.followed} to the end, at time $T$", When.STEP)

    def each_visit(self) -> Line:
        which = "of a first visit" if self.first_visit else "before $T$"
        return Line(f"  For each time $t$ {which}:", When.ERROR)

    def if_corrected(self, text: str, runs: When = When.ERROR) -> Line | None:
        return None if self.correction == NONE else Line(text, runs)

    def batch_correction(self) -> Line | None:
        text = f"  …with {self.correction} correction by $ρ = {RATIO}$"
        return self.if_corrected(text, When.END)

    def update(self, error: str, subscript: str = "", sign: str = "+") -> Line:
        """Of the place that was visited."""
        place, weight = self.place_at(subscript), "W " if self.correction == WEIGHTED else ""
        along = f" x({place})" if self.features else ""
        return Line(f"    {self._adding(place, weight + error + along, sign)}", When.ERROR)

    def update_by_traces(self, error: str = "δ") -> Line:
        adding = self._adding(self.any_place, f"{error} {self.trace}")
        return Line(f"    {self.for_all(adding)}", When.ERROR)

    def apply_sums(self) -> Line | None:
        values, sums = ("w", "Σ") if self.features else ("V(s)", "Σ(s)")
        applying = f"${values} ← {values} + α {sums}$, then ${sums} ← 0$"
        return Line(f"  {self.for_all(applying)}", When.END) if self.offline else None

    def clear_traces(self) -> Line:
        return Line("  " + self.for_all(f"${self.trace} ← 0$"), When.EPISODE)

    def mark_trace(self) -> Line:
        E, x = f"E({self.place_at()})", f"x({self.place_at()})"
        if self.features:
            marking = f"$z ← 1$ wherever ${x}$ is 1" if self.replacing else f"$z ← z + {x}$"
        else:
            marking = f"${E} ← 1$" if self.replacing else f"${E} ← {E} + 1$"
        return Line(f"    {marking}", When.ERROR)

    def decay_traces(self, proviso: str = "") -> Line:
        decaying = self.for_all(f"${self.trace} ← γ λ {self.trace}$")
        return Line(f"    {decaying}{proviso}", When.ERROR)

    def _adding(self, place: str, amount: str, sign: str = "+") -> str:
        """Offline, amounts add up in Σ, and α comes in only when the sums are applied."""
        if self.offline:
            total = "Σ" if self.features else f"Σ({place})"
        else:
            total, amount = "w" if self.features else f"{self.letter}({place})", f"α {amount}"
        return f"${total} ← {total} {sign} {amount}$"
