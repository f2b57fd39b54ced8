"""TD(0) with gradient correction (Sutton and Barto, section 11.7)."""

from dataclasses import replace

from tdsim.model.compilable import compilable
from tdsim.model.features.sparse import dot, entries
from tdsim.model.learning.algorithm import SamplingAlgorithm
from tdsim.model.learning.importance import WEIGHTED, correction
from tdsim.model.learning.memory import Memory, compare, update, value
from tdsim.model.notation.formula import one_step_target
from tdsim.model.notation.pseudocode import EACH_STEP, RATIO, TD_ERROR, Box, Line, Pseudocode, When
from tdsim.model.parameters import ALPHA, BETA, INITIAL
from tdsim.model.processes.tape import Episode


@compilable
def tdc(episode: Episode, memory: Memory) -> None:
    """w ← w + αρ [δ x − γ (x·v) x′]; v ← v + βρ (δ − x·v) x.

    The memory holds w and then v, so both outlast the episode.
    """
    S, R, x = episode.states, episode.rewards, memory.features
    T, gamma, beta = len(S) - 1, memory.settings.gamma, memory.settings.beta
    if x is None:
        return
    v = memory.values[x.size :]

    for t in range(T):
        _, rho = correction(memory.importance, t, t + 1, T)
        later = value(memory, S[t + 1])
        delta = compare(memory, episode, t, R[t + 1] + gamma * later, now=t + 1, bootstrap=later)
        expected = dot(x, v, S[t])
        update(memory, S[t], delta, rho)
        update(memory, S[t + 1], -gamma * expected, rho)
        first, stop = entries(x, S[t])
        for entry in range(first, stop):
            v[x.feature[entry]] += beta * rho * (delta - expected) * x.amount[entry]


def pseudocode(box: Box) -> Pseudocode:
    return (
        EACH_STEP,
        box.if_corrected(f"    $ρ ← {RATIO}$"),
        TD_ERROR,
        Line("    $w ← w + α ρ [δ x(S) − γ (x(S)·v) x(S′)]$", When.STEP),
        Line("    $v ← v + β ρ (δ − x(S)·v) x(S)$", When.STEP),
    )


ALGORITHM = SamplingAlgorithm(
    name="tdc",
    title="TDC",
    description="Corrects TD(0)'s step into a true gradient, and so stays stable off-policy.",
    parameters=(replace(ALPHA, word=None), BETA, INITIAL),
    pseudocode=pseudocode,
    needs_features=True,
    corrections=(WEIGHTED,),
    learn=tdc,
    show_target=one_step_target,
    increment="{rate}[δ x(S) − γ (x(S)·v) x(S′)]",
    tables=2,
    remark="x(S)·v is a second estimate, of the δ to expect in S.",
)
