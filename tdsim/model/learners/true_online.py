"""True online TD(λ), for a table of values (Sutton and Barto, section 12.5)."""

from dataclasses import replace

from tdsim.model.compilable import compilable
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.memory import Memory, compare, update
from tdsim.model.learning.traces import eligible, set_trace
from tdsim.model.notation.formula import one_step_target
from tdsim.model.notation.pseudocode import EACH_STEP, TD_ERROR, Line, When, opening
from tdsim.model.parameters import ALPHA, INITIAL, LAMBDA
from tdsim.model.processes.tape import Episode


@compilable
def true_online_td(episode: Episode, memory: Memory) -> None:
    """E(S_t) ← (1 − α) E(S_t) + 1; V ← V + α (δ_t + Δ) E; E ← γλE; V(S_t) ← V(S_t) − αΔ.

    Δ is how far V(S_t) moved in the previous step's update.
    """
    S, R, V, E = episode.states, episode.rewards, memory.values, memory.traces.levels
    T, gamma, lam = len(S) - 1, memory.settings.gamma, memory.settings.lam
    alpha = memory.settings.alpha

    old_value = V[S[0]]
    for t in range(T):
        moved = V[S[t]] - old_value
        old_value = V[S[t + 1]]
        target = R[t + 1] + gamma * V[S[t + 1]]
        delta = compare(memory, episode, t, target, now=t + 1, bootstrap=V[S[t + 1]])
        set_trace(memory.traces, S[t], (1 - alpha) * E[S[t]] + 1, t)
        for s in eligible(memory.traces).states:
            update(memory, s, delta + moved, E[s])
            E[s] *= gamma * lam
        update(memory, S[t], -moved, 1.0)


PSEUDOCODE = (
    *opening(),
    Line("  For all $s$: $E(s) ← 0$", When.EPISODE),
    EACH_STEP,
    Line("    $Δ ←$ how far the previous step moved $V(S)$", When.ERROR),
    TD_ERROR,
    Line("    $E(S) ← (1 − α) E(S) + 1$", When.ERROR),
    Line("    For all $s$: $V(s) ← V(s) + α (δ + Δ) E(s)$", When.ERROR),
    Line("    For all $s$: $E(s) ← γ λ E(s)$", When.ERROR),
    Line("    $V(S) ← V(S) − α Δ$", When.ERROR),
)

ALGORITHM = SamplingAlgorithm(
    name="true-online",
    title="True online TD(λ)",
    description="Uses Dutch traces, and equals the online λ-return algorithm at every step.",
    parameters=(replace(ALPHA, word=None), LAMBDA, INITIAL),
    pseudocode=PSEUDOCODE,
    learn=true_online_td,
    show_target=one_step_target,
    increment="α (δ + Δ) E(s) − α Δ [s = S]",
    has_traces=True,
    dutch_traces=True,
    remark="Δ is how far the previous step moved V(S).",
)
