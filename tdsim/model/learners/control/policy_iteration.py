"""Policy iteration (Sutton and Barto, section 4.3)."""

import numpy as np

from tdsim.model.arrays import Floats
from tdsim.model.exact.policies import action_values_of, safe_pairs
from tdsim.model.learning.algorithm import PlanningAlgorithm
from tdsim.model.notation.formula import upright
from tdsim.model.notation.pseudocode import Box, Line, Pseudocode, When
from tdsim.model.processes.actions import TIE
from tdsim.model.processes.decisions import DecisionProcess


def policy_iteration(process: DecisionProcess, gamma: float, Q: Floats) -> Floats:
    """π ← greedy(Q), and Q ← q_π. While Q is still level, π is the uniform policy.

    At γ = 1, an action after which no policy is sure to end is never taken.
    """
    policy = process.actions.greedy(np.where(safe_pairs(process, gamma), Q, -np.inf), TIE)
    return action_values_of(process, policy, gamma)


def pseudocode(box: Box) -> Pseudocode:
    return (
        Line("  Act greedily to the end", When.STEP),
        Line("  $π ←$ the greedy policy of $Q$", When.END),
        Line("  $Q ← q_{π}$, solved exactly", When.END),
    )


ALGORITHM = PlanningAlgorithm(
    name="policy-iteration",
    title="Policy iteration",
    short_titles=("Policy iter.", "PI"),
    description="Knows the process: once an episode, evaluates its policy exactly and improves it.",
    parameters=(),
    pseudocode=pseudocode,
    needs_process=True,
    plan=policy_iteration,
    rule=f"π ← {upright('greedy')}(Q), Q ← q_{{π}}",
    needs_optimum=True,
)
