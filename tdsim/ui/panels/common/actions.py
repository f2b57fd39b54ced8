"""How panels name state–action pairs, and which of them they mark as preferred."""

from functools import lru_cache

from tdsim.model.arrays import Flags, Floats
from tdsim.model.processes.actions import Actions
from tdsim.model.processes.drawings import NumberedCells
from tdsim.model.processes.environment import Environment


@lru_cache(maxsize=8)
def move_names(environment: Environment) -> tuple[str, ...]:
    """By pair, with directions in place of Gymnasium's numbers."""
    names, drawing = environment.require_actions("a policy").names, environment.drawing
    if isinstance(drawing, NumberedCells):
        return tuple(drawing.moves[int(name)] for name in names)
    return names


def pair_states(environment: Environment) -> list[str]:
    """By pair, the name of its state."""
    states = environment.require_actions("a policy").state_of_pair
    return [environment.states[state] for state in states.tolist()]


def preferred(actions: Actions, scores: Floats) -> Flags:
    """By pair: whether it is among its state's best, in a state whose actions do not all tie."""
    best = actions.best(scores)
    return best & actions.any(~best)[actions.state_of_pair]
