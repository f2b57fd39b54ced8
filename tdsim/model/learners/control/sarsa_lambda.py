"""Sarsa(λ): TD(λ) on state–action pairs (Sutton and Barto, section 12.7)."""

from tdsim.model.compilable import compilable
from tdsim.model.learners.td_lambda import spread_error
from tdsim.model.learning.acting import Trial, choose, on_pairs, over, step
from tdsim.model.learning.algorithm import ControlAlgorithm
from tdsim.model.learning.memory import Memory, compare
from tdsim.model.learning.next_values import chosen_value
from tdsim.model.notation.formula import one_step_target_as
from tdsim.model.notation.pseudocode import ACT_THEN_CHOOSE, Box, Line, Pseudocode, When
from tdsim.model.parameters import ALPHA, EPSILON, INITIAL_Q, LAMBDA, STARTS, TRACE


@compilable
def sarsa_lambda(trial: Trial, memory: Memory) -> None:
    """δ = R + γ Q(S′, A′) − Q(S, A); E(S, A) ← E(S, A) + 1, or 1; Q ← Q + α δ E; E ← γλE."""
    A, R, gamma = trial.agent.pairs, trial.agent.rewards, memory.settings.gamma

    t = 0
    choose(trial, memory, t)
    while not over(trial, t):
        step(trial, t)
        choose(trial, memory, t + 1)
        later = chosen_value(trial, memory, t + 1)
        delta = compare(memory, on_pairs(trial), t, R[t + 1] + gamma * later, t + 1, later)
        spread_error(memory, A[t], delta, t)
        t += 1


def pseudocode(box: Box) -> Pseudocode:
    return (
        box.clear_traces(),
        *ACT_THEN_CHOOSE,
        Line("    $δ ← R + γ Q(S′, A′) − Q(S, A)$", When.ERROR),
        box.mark_trace(),
        box.update_by_traces(),
        box.decay_traces(),
    )


ALGORITHM = ControlAlgorithm(
    name="sarsa-lambda",
    title="Sarsa(λ)",
    description="Spreads each of Sarsa's errors over the actions that were taken recently.",
    parameters=(ALPHA, EPSILON, LAMBDA, INITIAL_Q, TRACE, STARTS),
    pseudocode=pseudocode,
    learn=sarsa_lambda,
    show_target=one_step_target_as("Q(S′, A′)"),
    next_value="chosen",
    has_traces=True,
)
