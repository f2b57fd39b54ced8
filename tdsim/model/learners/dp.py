"""Dynamic programming: iterative policy evaluation (Sutton and Barto, section 4.1)."""

from typing import NamedTuple

from tdsim.model.arrays import Floats, Indices, Ints
from tdsim.model.compilable import compilable
from tdsim.model.learning.algorithm import Algorithm
from tdsim.model.notation.pseudocode import Box, Line, Pseudocode, When
from tdsim.model.parameters import INITIAL


class Dynamics(NamedTuple):
    """A process's table, with the probabilities of one phase."""

    first_row: Ints
    probability: Floats
    reward: Floats
    target: Indices


@compilable
def sweep(process: Dynamics, gamma: float, V: Floats, swept: Floats) -> None:
    """swept(s) ← Σ p(s′, r | s) [r + γ V(s′)], for every state at once."""
    for s in range(len(V) - 1):
        expected = 0.0
        for row in range(process.first_row[s], process.first_row[s + 1]):
            expected += process.probability[row] * (
                process.reward[row] + gamma * V[process.target[row]]
            )
        swept[s] = expected


def pseudocode(box: Box) -> Pseudocode:
    return (
        Line("  Ignore the experience, and wait for its end", When.STEP),
        Line("  For all $s$ at once:", When.END),
        Line("    $V(s) ← Σ p(s′, r | s) [r + γ V(s′)]$", When.END),
    )


ALGORITHM = Algorithm(
    name="dp",
    title="Dynamic programming",
    short_titles=("DP",),
    description="Knows the process: once an episode, backs up every state from all its outcomes.",
    parameters=(INITIAL,),
    pseudocode=pseudocode,
    needs_process=True,
)
