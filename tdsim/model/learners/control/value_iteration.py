"""Value iteration (Sutton and Barto, section 4.4)."""

from tdsim.model.arrays import Floats
from tdsim.model.learning.algorithm import PlanningAlgorithm
from tdsim.model.notation.formula import MAX
from tdsim.model.notation.pseudocode import Box, Line, Pseudocode, When
from tdsim.model.parameters import INITIAL_Q
from tdsim.model.processes.decisions import DecisionProcess


def value_iteration(process: DecisionProcess, gamma: float, Q: Floats) -> Floats:
    """Q(s, a) ← Σ p(s′, r | s, a) [r + γ max_a′ Q(s′, a′)], for every pair at once."""
    return process.look_ahead(process.actions.largest(Q), gamma)


def pseudocode(box: Box) -> Pseudocode:
    return (
        Line("  Act greedily to the end", When.STEP),
        Line("  For all $s, a$ at once:", When.END),
        Line("    $Q(s, a) ← Σ p(s′, r | s, a) [r + γ$ max$_{a′} Q(s′, a′)]$", When.END),
    )


ALGORITHM = PlanningAlgorithm(
    name="value-iteration",
    title="Value iteration",
    short_titles=("Value iter.", "VI"),
    description="Knows the process: once an episode, backs up every action from the best next.",
    parameters=(INITIAL_Q,),
    pseudocode=pseudocode,
    needs_process=True,
    plan=value_iteration,
    rule=f"Q(s, a) ← Σ p(s′, r | s, a) [r + γ {MAX}_{{a′}} Q(s′, a′)]",
)
