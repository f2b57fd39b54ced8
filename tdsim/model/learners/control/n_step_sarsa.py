"""n-step Sarsa (Sutton and Barto, section 7.2)."""

from tdsim.model.compilable import compilable
from tdsim.model.learners import n_step
from tdsim.model.learning.acting import Trial, choose, on_pairs, over, step
from tdsim.model.learning.algorithm import ControlAlgorithm
from tdsim.model.learning.memory import Memory, compare, update
from tdsim.model.learning.next_values import chosen_value
from tdsim.model.notation.formula import Update, Working
from tdsim.model.notation.pseudocode import Box, Line, Pseudocode, When
from tdsim.model.parameters import ALPHA, EPSILON, INITIAL_Q, STARTS, N


@compilable
def n_step_sarsa(trial: Trial, memory: Memory) -> None:
    """Q(S_t, A_t) moves towards R_{t+1} + … + γⁿ⁻¹ R_{t+n} + γⁿ Q(S_{t+n}, A_{t+n}).

    The update for time t is made at step t + n, or when the episode ends if that is sooner.
    """
    A, R = trial.agent.pairs, trial.agent.rewards
    gamma, n = memory.settings.gamma, memory.settings.n

    t = horizon = 0
    choose(trial, memory, 0)
    while not over(trial, t):
        while horizon < t + n and not over(trial, horizon):
            step(trial, horizon)
            horizon += 1
            choose(trial, memory, horizon)
        rewards, discount = 0.0, 1.0
        for reward in R[t + 1 : horizon + 1]:
            rewards += discount * reward
            discount *= gamma
        later = chosen_value(trial, memory, horizon)
        error = compare(memory, on_pairs(trial), t, rewards + discount * later, horizon, later)
        update(memory, A[t], error, 1.0)
        t += 1


def show_target(shown: Update) -> Working:
    return n_step.show_target(shown, "Q(S_{{{0}}}, A_{{{0}}})")


def pseudocode(box: Box) -> Pseudocode:
    return (
        Line("  Act $ε$-greedily, a step at a time", When.STEP),
        Line("  For each time $t$, at step $t + n$ or the end if sooner:", When.ERROR),
        Line("    $G ← R_{t+1} + … + γ^{n−1} R_{t+n} + γ^{n} Q(S_{t+n}, A_{t+n})$", When.ERROR),
        box.update("[G − Q(S_{t}, A_{t})]", "_{t}"),
    )


ALGORITHM = ControlAlgorithm(
    name="n-step-sarsa",
    title="n-step Sarsa",
    description="Moves an action towards n rewards plus the value of the action n steps on.",
    parameters=(ALPHA, EPSILON, N, INITIAL_Q, STARTS),
    pseudocode=pseudocode,
    learn=n_step_sarsa,
    show_target=show_target,
    next_value="chosen",
    waits_for=n_step.ALGORITHM.waits_for,
)
