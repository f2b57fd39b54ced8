"""One-step temporal-difference learning (Sutton and Barto, equation 6.2)."""

from tdsim.model.compilable import compilable
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.importance import ORDINARY, WEIGHTED, correction
from tdsim.model.learning.memory import Memory, compare, update, value
from tdsim.model.notation.formula import one_step_target
from tdsim.model.notation.pseudocode import EACH_STEP, RATIO, TD_ERROR, Box, Line, Pseudocode, When
from tdsim.model.parameters import ALPHA, INITIAL, UPDATES_OR_BATCH
from tdsim.model.processes.tape import Episode


@compilable
def td0(episode: Episode, memory: Memory) -> None:
    """V(S_t) ← V(S_t) + α [R_{t+1} + γ V(S_{t+1}) − V(S_t)]."""
    S, R = episode.states, episode.rewards
    T, gamma = len(S) - 1, memory.settings.gamma

    for t in range(T):
        scale, weight = correction(memory.importance, t, t + 1, T)
        later = value(memory, S[t + 1])
        target = scale * (R[t + 1] + gamma * later)
        delta = compare(memory, episode, t, target, now=t + 1, bootstrap=later, weight=weight)
        update(memory, S[t], delta, weight)


def pseudocode(box: Box) -> Pseudocode:
    if box.batch:
        return batch_pseudocode(box)
    scaled_error = Line("    $δ ← W [R + γ V(S′)] − V(S)$", When.ERROR)
    return (
        EACH_STEP,
        box.if_corrected(f"    $W ← {RATIO}$"),
        scaled_error if box.correction == ORDINARY else TD_ERROR,
        box.update("δ"),
        box.apply_sums(),
    )


def batch_pseudocode(box: Box) -> Pseudocode:
    summing = "$δ = R + γ V(S′) − V(S)$ over all steps kept, by state"
    moving = "each $V(s)$ a little by its sum"
    if box.features:
        summing = "$[R + γ V(S′) − V(S)] x(S)$ over all steps kept"
        moving = "$w$ a little by that sum"
    return (
        Line(f"  Follow {box.followed}, and keep every step", When.STEP),
        Line("  Until $V$ stops changing:", When.END),
        Line(f"    Sum {summing}", When.END),
        Line(f"    Move {moving}", When.END),
        box.batch_correction(),
    )


ALGORITHM = SamplingAlgorithm(
    name="td0",
    title="TD(0)",
    description="Moves a state towards one reward plus the next state's estimate.",
    parameters=(ALPHA, INITIAL, UPDATES_OR_BATCH),
    pseudocode=pseudocode,
    corrections=(WEIGHTED, ORDINARY),
    learn=td0,
    show_target=one_step_target,
)
