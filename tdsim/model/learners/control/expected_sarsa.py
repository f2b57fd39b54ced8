"""Expected Sarsa (Sutton and Barto, section 6.6)."""

from tdsim.model.compilable import compilable
from tdsim.model.learning.acting import Trial, choose, on_pairs, over, step
from tdsim.model.learning.algorithm import ControlAlgorithm
from tdsim.model.learning.memory import Memory, compare, update
from tdsim.model.learning.next_values import expected_value
from tdsim.model.notation.formula import one_step_target_as
from tdsim.model.notation.pseudocode import CHOOSE_THEN_ACT, Box, Line, Pseudocode, When
from tdsim.model.parameters import ALPHA, EPSILON, INITIAL_Q, STARTS


@compilable
def expected_sarsa(trial: Trial, memory: Memory) -> None:
    """Q(S, A) ← Q(S, A) + α [R + γ Σ_a π(a | S′) Q(S′, a) − Q(S, A)], where π is ε-greedy."""
    A, R, gamma = trial.agent.pairs, trial.agent.rewards, memory.settings.gamma

    t = 0
    while not over(trial, t):
        choose(trial, memory, t)
        step(trial, t)
        later = expected_value(trial, memory, t + 1)
        delta = compare(memory, on_pairs(trial), t, R[t + 1] + gamma * later, t + 1, later)
        update(memory, A[t], delta, 1.0)
        t += 1


def pseudocode(box: Box) -> Pseudocode:
    return (
        CHOOSE_THEN_ACT,
        Line("    $δ ← R + γ Σ_{a} π(a | S′) Q(S′, a) − Q(S, A)$", When.ERROR),
        box.update("δ"),
    )


ALGORITHM = ControlAlgorithm(
    name="expected-sarsa",
    title="Expected Sarsa",
    short_titles=("Exp. Sarsa",),
    description="Moves an action towards one reward plus the next actions' mean under its policy.",
    parameters=(ALPHA, EPSILON, INITIAL_Q, STARTS),
    pseudocode=pseudocode,
    learn=expected_sarsa,
    show_target=one_step_target_as("Σ_{a} π(a | S′) Q(S′, a)"),
    next_value="expected",
)
