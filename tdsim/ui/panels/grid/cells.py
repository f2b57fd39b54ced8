"""Where a grid environment's states, actions and steps lie, whether it is ours or Gymnasium's."""

from functools import lru_cache

import numpy as np

from tdsim.model.arrays import Floats
from tdsim.model.processes.drawings import Cells, NumberedCells
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.grid import MOVES, Cell, Grid, GridStep
from tdsim.ui.panels.common.actions import move_names, preferred

Arrows = dict[Cell, list[str]]  # the directions taken from each cell


def grid_of(environment: Environment) -> Grid:
    assert isinstance(environment.drawing, Cells | NumberedCells)
    return environment.drawing.grid


@lru_cache(maxsize=8)
def cells_of(environment: Environment) -> list[Cell]:
    """By state."""
    grid = grid_of(environment)
    if isinstance(environment.drawing, NumberedCells):
        return [divmod(int(name), grid.columns) for name in environment.states]
    return grid.cells


def arrows_of(environment: Environment, policy: Floats) -> Arrows:
    """The likeliest moves of each cell, unless all are equally likely."""
    actions, names = environment.require_actions("a policy"), move_names(environment)
    cells, arrows = cells_of(environment), Arrows()
    for pair in np.flatnonzero(preferred(actions, policy)):
        arrows.setdefault(cells[actions.state_of_pair[pair]], []).append(names[pair])
    return arrows


def grid_step(environment: Environment, state: int, row: int) -> GridStep:
    """What happens in this row of the process, which leaves `state`."""
    process, decisions = environment.process, environment.decisions
    assert process and decisions
    grid, cell, outcome = grid_of(environment), cells_of(environment)[state], process.outcomes[row]
    if process.events is not None:
        step: GridStep = process.events[row]
        return step
    rows = decisions.rows
    same = (decisions.source == state) & (rows.label == decisions.labels.index(outcome.label))
    move = move_names(environment)[rows.pair[same.argmax()]]
    # A slippery world may veer, so look for the neighbour that fits what happened.
    near = [grid.destination(cell, each) for each in (move, *MOVES)]
    if outcome.reward == grid.cliff_reward and (falls := [c for c in near if c in grid.cliffs]):
        return GridStep(move, falls[0])
    name = (*decisions.states, *decisions.ends)[rows.destination[same.argmax()]] or ""
    return GridStep(move, divmod(int(name), grid.columns) if name.isdecimal() else near[0])
