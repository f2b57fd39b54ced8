"""What the rest of the program needs to know about an algorithm."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from tdsim.model.learning.memory import Memory
from tdsim.model.notation.formula import Update, Working
from tdsim.model.parameters import Parameter
from tdsim.model.processes.tape import Episode


@dataclass(frozen=True)
class Algorithm:
    name: str
    title: str
    description: str
    parameters: tuple[Parameter, ...]
    _: KW_ONLY
    needs_returns: bool = False  # it never bootstraps, so it can use only episodes that end
    needs_process: bool = False  # it computes from the process, and uses no episodes
    dutch_traces: bool = False  # they depend on α, unlike accumulating and replacing ones
    forward_view: bool = False  # the λ-return's: even its online updates wait for the end


@dataclass(frozen=True)
class SamplingAlgorithm(Algorithm):
    """One that learns from an episode at a time."""

    learn: Callable[[Episode, Memory], None]
    show_target: Callable[[Update], Working]
    increment: str = "α δ"  # what is added to V, in symbols
    has_traces: bool = False
    waits_for: str = ""  # empty if every step brings an update; {n} stands for the learner's n
    remark: str = ""  # explains any symbol of `increment` that the target does not
