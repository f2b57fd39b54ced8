"""Monte-Carlo control (Sutton and Barto, sections 5.3 and 5.4)."""

from tdsim.model.compilable import compilable
from tdsim.model.learners import mc
from tdsim.model.learning.acting import Trial, act_out, on_pairs
from tdsim.model.learning.algorithm import ControlAlgorithm
from tdsim.model.learning.memory import Memory
from tdsim.model.notation.pseudocode import Line, When, opening
from tdsim.model.parameters import ALPHA, EPSILON, INITIAL_Q, STARTS, VISITS


@compilable
def mc_control(trial: Trial, memory: Memory) -> None:
    """Play the whole episode, and then Q(S_t, A_t) ← Q(S_t, A_t) + α [G_t − Q(S_t, A_t)]."""
    act_out(trial, memory)
    mc.monte_carlo(on_pairs(trial), memory)


PSEUDOCODE = (
    *opening("Q(s, a)"),
    Line("  Act $ε$-greedily to the end, at time $T$", When.STEP),
    Line("  For each time $t$ before $T$:", When.ERROR, ("visits", "every")),
    Line("  For each time $t$ of a first visit:", When.ERROR, ("visits", "first")),
    Line("    $G ← R_{t+1} + γ R_{t+2} + … + γ^{T−t−1} R_{T}$", When.ERROR),
    Line("    $Q(S_{t}, A_{t}) ← Q(S_{t}, A_{t}) + α [G − Q(S_{t}, A_{t})]$", When.ERROR),
)

ALGORITHM = ControlAlgorithm(
    name="mc-control",
    title="Monte-Carlo control",
    description="Moves each action that was taken towards the return that followed it.",
    parameters=(ALPHA, EPSILON, INITIAL_Q, VISITS, STARTS),
    pseudocode=PSEUDOCODE,
    needs_returns=True,
    learn=mc_control,
    show_target=mc.show_target,
    waits_for=mc.ALGORITHM.waits_for,
)
