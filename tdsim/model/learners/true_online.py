"""True online TD(λ) (Sutton and Barto, section 12.5)."""

from dataclasses import replace

from tdsim.model.compilable import compilable
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.memory import Memory, adjust, compare, update, value
from tdsim.model.learning.traces import eligible, mark_dutch
from tdsim.model.notation.formula import one_step_target
from tdsim.model.notation.pseudocode import EACH_STEP, TD_ERROR, Box, Line, Pseudocode, When
from tdsim.model.parameters import ALPHA, INITIAL, LAMBDA
from tdsim.model.processes.tape import Episode


@compilable
def true_online_td(episode: Episode, memory: Memory) -> None:
    """E(S_t) ← (1 − α) E(S_t) + 1; V ← V + α (δ_t + Δ) E; E ← γλE; V(S_t) ← V(S_t) − αΔ.

    Δ is how far V(S_t) moved in the previous step's update.
    """
    S, R, E = episode.states, episode.rewards, memory.traces.levels
    T, gamma, lam = len(S) - 1, memory.settings.gamma, memory.settings.lam
    alpha = memory.settings.alpha

    old_value = value(memory, S[0])
    for t in range(T):
        moved = value(memory, S[t]) - old_value
        old_value = later = value(memory, S[t + 1])
        delta = compare(memory, episode, t, R[t + 1] + gamma * later, now=t + 1, bootstrap=later)
        mark_dutch(memory.traces, memory.features, S[t], alpha, t)
        for s in eligible(memory.traces).states:
            adjust(memory, s, delta + moved, E[s])
            E[s] *= gamma * lam
        update(memory, S[t], -moved, 1.0)


def pseudocode(box: Box) -> Pseudocode:
    dutch = "z ← z + (1 − α z·x(S)) x(S)" if box.features else "E(S) ← (1 − α) E(S) + 1"
    return (
        box.clear_traces(),
        EACH_STEP,
        Line("    $Δ ←$ how far the previous step moved $V(S)$", When.ERROR),
        TD_ERROR,
        Line(f"    ${dutch}$", When.ERROR),
        box.update_by_traces("(δ + Δ)"),
        box.decay_traces(),
        box.update("Δ", sign="−"),
    )


ALGORITHM = SamplingAlgorithm(
    name="true-online",
    title="True online TD(λ)",
    short_titles=("True online", "TOTD"),
    description="Uses Dutch traces, and equals the online λ-return algorithm at every step.",
    parameters=(replace(ALPHA, word=None), LAMBDA, INITIAL),
    pseudocode=pseudocode,
    learn=true_online_td,
    show_target=one_step_target,
    increment="{rate}(δ + Δ){share} − α Δ {gradient}",
    has_traces=True,
    dutch_traces=True,
    remark="Δ is how far the previous step moved V(S).",
)
