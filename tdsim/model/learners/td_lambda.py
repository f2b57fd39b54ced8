"""TD(λ): the backward view (Sutton and Barto, section 12.2)."""

from tdsim.model.compilable import compilable
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.importance import PER_DECISION, per_decision
from tdsim.model.learning.memory import Memory, adjust, compare, value
from tdsim.model.learning.traces import eligible, mark
from tdsim.model.notation.formula import one_step_target
from tdsim.model.notation.pseudocode import EACH_STEP, RATIO, TD_ERROR, Box, Pseudocode
from tdsim.model.parameters import ALPHA, INITIAL, LAMBDA, TRACE, UPDATES
from tdsim.model.processes.tape import Episode


@compilable
def td_lambda(episode: Episode, memory: Memory) -> None:
    """δ_t = R_{t+1} + γ V(S_{t+1}) − V(S_t), which every state gets by its trace."""
    S, R = episode.states, episode.rewards
    T, gamma = len(S) - 1, memory.settings.gamma

    for t in range(T):
        later = value(memory, S[t + 1])
        delta = compare(memory, episode, t, R[t + 1] + gamma * later, now=t + 1, bootstrap=later)
        spread_error(memory, S[t], delta, t)


@compilable
def spread_error(memory: Memory, state: int, delta: float, t: int) -> None:
    """E(S_t) ← E(S_t) + 1, or 1 if replacing; off-policy, E ← ρ_t E; V ← V + α δ_t E; E ← γλE."""
    E, gamma, lam = memory.traces.levels, memory.settings.gamma, memory.settings.lam

    rho = per_decision(memory.importance, t)
    mark(memory.traces, memory.features, state, memory.settings.replacing, t)
    for s in eligible(memory.traces).states:
        trace = rho * E[s]
        adjust(memory, s, delta, trace)
        E[s] = gamma * lam * trace


def pseudocode(box: Box) -> Pseudocode:
    return (
        box.clear_traces(),
        EACH_STEP,
        TD_ERROR,
        box.mark_trace(),
        box.if_corrected("    " + box.for_all(f"${box.trace} ← {box.trace} {RATIO}$")),
        box.update_by_traces(),
        box.decay_traces(),
        box.apply_sums(),
    )


ALGORITHM = SamplingAlgorithm(
    name="td-lambda",
    title="TD(λ)",
    description="Spreads each step's error over recently visited states: the backward view.",
    parameters=(ALPHA, LAMBDA, INITIAL, TRACE, UPDATES),
    pseudocode=pseudocode,
    corrections=(PER_DECISION,),
    learn=td_lambda,
    show_target=one_step_target,
    has_traces=True,
)
