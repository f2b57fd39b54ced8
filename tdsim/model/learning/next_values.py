"""What a state is worth in a target. Most control methods differ only in which they use."""

from tdsim.model.arrays import Records
from tdsim.model.compilable import compilable
from tdsim.model.learning.acting import Trial, ended, epsilon_at, largest, over, pairs_at
from tdsim.model.learning.memory import Memory, evaluate, value


@compilable
def greatest_value(trial: Trial, memory: Memory, t: int) -> float:
    """max_a Q(S_t, a)."""
    if ended(trial, t):
        return 0.0
    first, stop = pairs_at(trial, t)
    evaluate(memory, first, stop)
    return largest(memory.estimates, first, stop)


@compilable
def expected_value(trial: Trial, memory: Memory, t: int) -> float:
    """Σ_a π(a | S_t) Q(S_t, a), where π is ε-greedy."""
    if ended(trial, t):
        return 0.0
    first, stop = pairs_at(trial, t)
    evaluate(memory, first, stop)
    epsilon, total = epsilon_at(trial, memory, t), 0.0
    for pair in range(first, stop):
        total += memory.estimates[pair]
    _note_epsilon(trial.agent.choices, t, epsilon)
    return epsilon * total / (stop - first) + (1 - epsilon) * largest(memory.estimates, first, stop)


@compilable
def chosen_value(trial: Trial, memory: Memory, t: int) -> float:
    """Q(S_t, A_t). At a cut-off there is no A_t, and the expectation stands in."""
    if over(trial, t):
        return expected_value(trial, memory, t)
    note_valued(trial.agent.choices, t, trial.agent.pairs[t])
    return value(memory, trial.agent.pairs[t])


@compilable
def note_valued(choices: Records | None, t: int, pair: int) -> None:
    if choices is not None:
        choices[t]["valued"] = pair


@compilable
def note_cut(choices: Records | None, t: int) -> None:
    if choices is not None:
        choices[t]["cut"] = True


@compilable
def _note_epsilon(choices: Records | None, t: int, epsilon: float) -> None:
    if choices is not None:
        choices[t]["epsilon"] = epsilon
