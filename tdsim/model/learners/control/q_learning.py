"""Q-learning: off-policy TD control (Sutton and Barto, section 6.5)."""

from tdsim.model.compilable import compilable
from tdsim.model.learning.acting import Trial, choose, on_pairs, over, step
from tdsim.model.learning.algorithm import ControlAlgorithm
from tdsim.model.learning.memory import Memory, compare, update
from tdsim.model.learning.next_values import greatest_value
from tdsim.model.notation.formula import MAX, one_step_target_as
from tdsim.model.notation.pseudocode import CHOOSE_THEN_ACT, Box, Line, Pseudocode, When
from tdsim.model.parameters import ALPHA, EPSILON, INITIAL_Q, STARTS


@compilable
def q_learning(trial: Trial, memory: Memory) -> None:
    """Q(S, A) ← Q(S, A) + α [R + γ max_a Q(S′, a) − Q(S, A)]."""
    A, R, gamma = trial.agent.pairs, trial.agent.rewards, memory.settings.gamma

    t = 0
    while not over(trial, t):
        choose(trial, memory, t)
        step(trial, t)
        later = greatest_value(trial, memory, t + 1)
        delta = compare(memory, on_pairs(trial), t, R[t + 1] + gamma * later, t + 1, later)
        update(memory, A[t], delta, 1.0)
        t += 1


def pseudocode(box: Box) -> Pseudocode:
    return (
        CHOOSE_THEN_ACT,
        Line("    $δ ← R + γ$ max$_{a} Q(S′, a) − Q(S, A)$", When.ERROR),
        box.update("δ"),
    )


ALGORITHM = ControlAlgorithm(
    name="q-learning",
    title="Q-learning",
    description="Moves an action towards one reward plus the value of the best next action.",
    parameters=(ALPHA, EPSILON, INITIAL_Q, STARTS),
    pseudocode=pseudocode,
    learn=q_learning,
    show_target=one_step_target_as(f"{MAX}_{{a}} Q(S′, a)"),
    next_value="greatest",
)
