"""What the rest of the program needs to know about an algorithm."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, Literal

from tdsim.model.arrays import Floats
from tdsim.model.learning.importance import NONE
from tdsim.model.notation.formula import Update, Working, upright
from tdsim.model.notation.pseudocode import Box, Pseudocode
from tdsim.model.parameters import Choice, Parameter
from tdsim.model.processes.decisions import DecisionProcess

PREDICTION, CONTROL = "prediction", "control"  # the tasks: to evaluate a policy, or find the best


@dataclass(frozen=True)
class Algorithm:
    task: ClassVar[str] = PREDICTION

    name: str
    title: str
    description: str
    parameters: tuple[Parameter, ...]
    _: KW_ONLY
    pseudocode: Callable[[Box], Pseudocode]  # the lines that run in each episode
    short_titles: tuple[str, ...] = ()  # for where room is short, from longest to shortest
    needs_returns: bool = False  # it never bootstraps, so it can use only episodes that end
    needs_process: bool = False  # it computes from the process, and uses no episodes
    needs_features: bool = False  # its table is a feature for each state
    corrections: tuple[str, ...] = ()  # for off-policy episodes, besides none; the default first
    has_traces: bool = False
    waits_for: str = ""  # empty if every step brings an update; {n} stands for the learner's n
    tables: int = 1  # of values in its memory; the first holds its estimates
    dutch_traces: bool = False  # they depend on α, unlike accumulating and replacing ones
    forward_view: bool = False  # the λ-return's: even its online updates wait for the end

    @property
    def correction(self) -> Choice:
        return Choice("correction", "how off-policy episodes count", (*self.corrections, NONE))


@dataclass(frozen=True)
class SamplingAlgorithm(Algorithm):
    """One that learns from an episode at a time."""

    learn: Callable[..., None]  # takes an `Episode`, or in control a `Trial`, and a `Memory`
    show_target: Callable[[Update], Working]
    # What is added to V, in symbols. The blanks stand for α, for `error_symbol`, for the trace or
    # the features that share the error out, and for the gradient of V(S).
    increment: str = "{rate}{error}{share}"
    remark: str = ""  # explains any symbol of `increment` that the target does not

    @property
    def error_symbol(self) -> str:
        """δ is the TD error alone, whose target is ready after one step."""
        return upright("error") if self.waits_for else "δ"


@dataclass(frozen=True)
class ControlAlgorithm(SamplingAlgorithm):
    """One that chooses its own actions, and learns their values."""

    task = CONTROL

    next_value: Literal["chosen", "expected", "greatest"] | None = None  # what its target ends in


@dataclass(frozen=True)
class PlanningAlgorithm(Algorithm):
    """One that improves its action values from the known process, once for each episode."""

    task = CONTROL

    plan: Callable[[DecisionProcess, float, Floats], Floats]
    rule: str  # in symbols
    needs_optimum: bool = False  # it cannot go on where there are no optimal values
