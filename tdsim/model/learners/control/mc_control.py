"""Monte-Carlo control (Sutton and Barto, sections 5.3 and 5.4)."""

from tdsim.model.compilable import compilable
from tdsim.model.learners import mc
from tdsim.model.learning.acting import Trial, act_out, on_pairs
from tdsim.model.learning.algorithm import ControlAlgorithm
from tdsim.model.learning.memory import Memory
from tdsim.model.notation.pseudocode import Box, Line, Pseudocode, When
from tdsim.model.parameters import ALPHA, EPSILON, INITIAL_Q, STARTS, VISITS


@compilable
def mc_control(trial: Trial, memory: Memory) -> None:
    """Play the whole episode, and then Q(S_t, A_t) ← Q(S_t, A_t) + α [G_t − Q(S_t, A_t)]."""
    act_out(trial, memory)
    mc.monte_carlo(on_pairs(trial), memory)


def pseudocode(box: Box) -> Pseudocode:
    return (
        Line("  Act $ε$-greedily to the end, at time $T$", When.STEP),
        box.each_visit(),
        Line("    $G ← R_{t+1} + γ R_{t+2} + … + γ^{T−t−1} R_{T}$", When.ERROR),
        box.update("[G − Q(S_{t}, A_{t})]", "_{t}"),
    )


ALGORITHM = ControlAlgorithm(
    name="mc-control",
    title="Monte-Carlo control",
    short_titles=("MC control",),
    description="Moves each action that was taken towards the return that followed it.",
    parameters=(ALPHA, EPSILON, INITIAL_Q, VISITS, STARTS),
    pseudocode=pseudocode,
    needs_returns=True,
    learn=mc_control,
    show_target=mc.show_target,
    waits_for=mc.ALGORITHM.waits_for,
)
