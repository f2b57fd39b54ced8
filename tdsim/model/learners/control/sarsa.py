"""Sarsa: on-policy TD control (Sutton and Barto, section 6.4)."""

from tdsim.model.compilable import compilable
from tdsim.model.learning.acting import Trial, choose, on_pairs, over, step
from tdsim.model.learning.algorithm import ControlAlgorithm
from tdsim.model.learning.memory import Memory, compare, update
from tdsim.model.learning.next_values import chosen_value
from tdsim.model.notation.formula import one_step_target_as
from tdsim.model.notation.pseudocode import ACT_THEN_CHOOSE, Box, Line, Pseudocode, When
from tdsim.model.parameters import ALPHA, EPSILON, INITIAL_Q, STARTS


@compilable
def sarsa(trial: Trial, memory: Memory) -> None:
    """Q(S, A) ← Q(S, A) + α [R + γ Q(S′, A′) − Q(S, A)], where A′ is the action taken next."""
    A, R, gamma = trial.agent.pairs, trial.agent.rewards, memory.settings.gamma

    t = 0
    choose(trial, memory, t)
    while not over(trial, t):
        step(trial, t)
        choose(trial, memory, t + 1)
        later = chosen_value(trial, memory, t + 1)
        delta = compare(memory, on_pairs(trial), t, R[t + 1] + gamma * later, t + 1, later)
        update(memory, A[t], delta, 1.0)
        t += 1


def pseudocode(box: Box) -> Pseudocode:
    return (
        *ACT_THEN_CHOOSE,
        Line("    $δ ← R + γ Q(S′, A′) − Q(S, A)$", When.ERROR),
        box.update("δ"),
    )


ALGORITHM = ControlAlgorithm(
    name="sarsa",
    title="Sarsa",
    description="Moves an action towards one reward plus the value of the action taken next.",
    parameters=(ALPHA, EPSILON, INITIAL_Q, STARTS),
    pseudocode=pseudocode,
    learn=sarsa,
    show_target=one_step_target_as("Q(S′, A′)"),
    next_value="chosen",
)
