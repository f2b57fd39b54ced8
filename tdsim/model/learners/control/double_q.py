"""Double Q-learning (Sutton and Barto, section 6.7)."""

from tdsim.model.compilable import compilable
from tdsim.model.learning.acting import (
    Trial,
    best_pair,
    choose,
    ended,
    on_pairs,
    over,
    pairs_at,
    step,
)
from tdsim.model.learning.algorithm import ControlAlgorithm
from tdsim.model.learning.memory import Memory, assign, compare, evaluate, update, value
from tdsim.model.learning.next_values import note_valued
from tdsim.model.notation.formula import one_step_target_as
from tdsim.model.notation.pseudocode import CHOOSE_THEN_ACT, Box, Line, Pseudocode, When
from tdsim.model.parameters import ALPHA, EPSILON, INITIAL_Q, STARTS
from tdsim.model.processes.luck import COIN, TIE_IN_TARGET, draw


@compilable
def double_q(trial: Trial, memory: Memory) -> None:
    """Q₁(S, A) ← Q₁(S, A) + α [R + γ Q₂(S′, argmax_a Q₁(S′, a)) − Q₁(S, A)], or the other way.

    The memory holds three tables: the mean of Q₁ and Q₂, which it acts on, and then those two.
    """
    A, R, Q, gamma = trial.agent.pairs, trial.agent.rewards, memory.estimates, memory.settings.gamma
    size = int(trial.agent.world.first_pair[-1])

    t = 0
    while not over(trial, t):
        choose(trial, memory, t)
        step(trial, t)
        heads = draw(trial.luck, t, COIN) < 0.5
        own, other = (size, 2 * size) if heads else (2 * size, size)
        later = 0.0
        if not ended(trial, t + 1):
            first, stop = pairs_at(trial, t + 1)
            evaluate(memory, own + first, own + stop)
            best = best_pair(Q, own + first, own + stop, trial.luck, t, TIE_IN_TARGET) - own
            note_valued(trial.agent.choices, t + 1, best)
            later = value(memory, other + best)
        pair = int(A[t])
        A[t] = own + pair  # each table counts its own visits
        delta = compare(memory, on_pairs(trial), t, R[t + 1] + gamma * later, t + 1, later)
        update(memory, A[t], delta, 1.0)
        assign(memory, pair, (Q[own + pair] + Q[other + pair]) / 2)
        t += 1


def pseudocode(box: Box) -> Pseudocode:
    return (
        CHOOSE_THEN_ACT,
        Line("    Toss a coin: one table is $Q$, and the other $Q′$", When.ERROR),
        Line("    $A* ←$ the best action in $S′$ by $Q$", When.ERROR),
        Line("    $δ ← R + γ Q′(S′, A*) − Q(S, A)$", When.ERROR),
        box.update("δ"),
    )


ALGORITHM = ControlAlgorithm(
    name="double-q",
    title="Double Q-learning",
    short_titles=("Double Q",),
    description="Keeps two tables: one picks the best next action, and the other values it.",
    parameters=(ALPHA, EPSILON, INITIAL_Q, STARTS),
    pseudocode=pseudocode,
    learn=double_q,
    show_target=one_step_target_as("Q′(S′, A*)"),
    next_value="chosen",
    remark="A coin picks the table Q. A* is its best next action, and Q′ is the other table.",
    tables=3,
)
