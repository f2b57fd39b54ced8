"""Watkins's Q(λ) (Sutton and Barto, section 12.10)."""

from tdsim.model.compilable import compilable
from tdsim.model.learners.td_lambda import spread_error
from tdsim.model.learning.acting import Trial, choose, on_pairs, over, step
from tdsim.model.learning.algorithm import ControlAlgorithm
from tdsim.model.learning.memory import Memory, compare
from tdsim.model.learning.next_values import greatest_value, note_cut
from tdsim.model.learning.traces import clear
from tdsim.model.notation.formula import MAX, one_step_target_as
from tdsim.model.notation.pseudocode import ACT_THEN_CHOOSE, Box, Line, Pseudocode, When
from tdsim.model.parameters import ALPHA, EPSILON, INITIAL_Q, LAMBDA, STARTS, TRACE


@compilable
def q_lambda(trial: Trial, memory: Memory) -> None:
    """δ = R + γ max_a Q(S′, a) − Q(S, A), spread by traces; E ← 0 if A′ was not greedy."""
    A, R, Q, gamma = trial.agent.pairs, trial.agent.rewards, memory.estimates, memory.settings.gamma

    t = 0
    choose(trial, memory, t)
    while not over(trial, t):
        step(trial, t)
        choose(trial, memory, t + 1)
        later = greatest_value(trial, memory, t + 1)
        strays = not over(trial, t + 1) and Q[A[t + 1]] < later
        delta = compare(memory, on_pairs(trial), t, R[t + 1] + gamma * later, t + 1, later)
        spread_error(memory, A[t], delta, t)
        if strays:
            clear(memory.traces)
            note_cut(trial.agent.choices, t + 1)
        t += 1


def pseudocode(box: Box) -> Pseudocode:
    return (
        box.clear_traces(),
        *ACT_THEN_CHOOSE,
        Line("    $δ ← R + γ$ max$_{a} Q(S′, a) − Q(S, A)$", When.ERROR),
        box.mark_trace(),
        box.update_by_traces(),
        box.decay_traces(", or 0 if $A′$ is not greedy"),
    )


ALGORITHM = ControlAlgorithm(
    name="q-lambda",
    title="Watkins’s Q(λ)",
    description="Spreads Q-learning's errors back, as far as the last action that was not greedy.",
    parameters=(ALPHA, EPSILON, LAMBDA, INITIAL_Q, TRACE, STARTS),
    pseudocode=pseudocode,
    learn=q_lambda,
    show_target=one_step_target_as(f"{MAX}_{{a}} Q(S′, a)"),
    next_value="greatest",
    has_traces=True,
)
