"""Writes an `[environment]` table. A user's own environment is in it whole."""

from typing import Any

import numpy as np

from tdsim.files.off_policy import ON_POLICY
from tdsim.files.tables.write_notation import notation_of
from tdsim.files.tables.write_process import write_moves, write_table
from tdsim.model.environments import BEYOND_TABLE_RECIPES, CONTROL_RECIPES, built_in
from tdsim.model.processes.drawings import Arranged, Cells, NumberedCells
from tdsim.model.processes.environment import Environment, of_tape
from tdsim.model.processes.grid import Grid, cell_name
from tdsim.model.processes.listed import table_of
from tdsim.model.processes.moves import chance_of
from tdsim.model.processes.policies import choices_in, policy_of

_NEWER_GRID_KEYS = {"cliffs", "wind", "gusty", "moves"}


def embed(environment: Environment) -> dict[str, Any]:
    return _without_policies(environment) | _policy_changes(environment) | _behaviour(environment)


def _without_policies(environment: Environment) -> dict[str, Any]:
    if environment.name:
        settings = {"settings": dict(environment.settings)} if environment.settings else {}
        first = {} if environment.start is None else {"start": environment.start}
        return {"name": environment.name, **settings, **first}
    table: dict[str, Any] = {"title": environment.title}
    if not environment.typed or environment.description != _default_description(environment):
        table["description"] = environment.description
    if initial := environment.initial:
        table["initial"] = list(initial) if isinstance(initial, tuple) else initial
    if environment.data is not None:
        return table | {"episodes": notation_of(environment)}
    if isinstance(environment.drawing, Cells):
        return table | {"grid": _grid_table(environment.drawing.grid)}
    if isinstance(drawing := environment.drawing, NumberedCells):
        table |= {"map": _grid_table(drawing.grid), "directions": list(drawing.moves)}
    if isinstance(drawing, Arranged):
        table["layout"] = {name: list(place) for name, place in drawing.places.items()}
    decisions = environment.decisions
    rows = [row for _, row in decisions.moves()] if decisions else table_of(environment)
    starts = {row.next_state: chance_of(row) for row in rows if row.state is None}
    start = next(iter(starts)) if len(starts) == 1 else starts
    process = write_moves(decisions) if decisions else write_table(rows)
    return table | {"start": start, "process": process}


def needs_format_2(environment: Environment) -> bool:
    """Format 1 has no policy but a grid's arrows, and its episodes are only states and rewards."""
    drawing = environment.drawing
    newer_grid = isinstance(drawing, Cells) and _NEWER_GRID_KEYS & _grid_table(drawing.grid).keys()
    return bool(
        environment.typed_freely
        or environment.action_names
        or environment.name in CONTROL_RECIPES
        or isinstance(drawing, NumberedCells | Arranged)
        or newer_grid
        or environment.name in BEYOND_TABLE_RECIPES
        or environment.start is not None
        or environment.is_off_policy
        or _policy_changes(environment)
    )


def _policy_changes(environment: Environment) -> dict[str, Any]:
    """The policy, in the states where the rest of the table does not give it."""
    if environment.policy is None or environment.actions is None:
        return {}
    if environment.name:
        implied = policy_of(environment.original or environment)
    elif isinstance(environment.drawing, Cells):
        implied = environment.drawing.grid.policy()
    else:
        implied = environment.actions.uniform()
    choices = choices_in(environment, implied)
    return {"policy": choices} if choices else {}


def _behaviour(environment: Environment) -> dict[str, Any]:
    """A blend, the states where it is not uniform, or the chances that came with the episodes."""
    if environment.blend is not None:
        return {"behaviour": environment.blend}
    if environment.behaviour is not None and environment.actions:
        uniform = environment.actions.uniform()
        return {"behaviour": choices_in(environment, uniform, environment.behaviour)}
    if environment.is_off_policy and (chances := environment.logged_chances) is not None:
        return {"behaviour": np.delete(chances, environment.given.bounds[:-1]).tolist()}
    usually = environment.name in BEYOND_TABLE_RECIPES and built_in(environment.name).is_off_policy
    return {"behaviour": ON_POLICY} if usually else {}


def _default_description(environment: Environment) -> str:
    """It is not saved, so that its counts follow any edits made in the file."""
    return of_tape(environment.title, environment.states, environment.given).description


def _grid_table(grid: Grid) -> dict[str, Any]:
    table = {
        "rows": grid.rows,
        "columns": grid.columns,
        "step-reward": grid.step_reward,
        "bump-reward": grid.bump_reward,
    }
    jumps = sorted(grid.jumps.items())
    optional = {
        "slip": grid.slip,
        "start": grid.start and cell_name(grid.start),
        "walls": [*map(cell_name, sorted(grid.walls))],
        "terminals": [*map(cell_name, sorted(grid.terminals))],
        "rewards": {cell_name(cell): reward for cell, reward in sorted(grid.rewards.items())},
        "arrows": {cell_name(cell): move for cell, move in sorted(grid.arrows.items())},
        "jumps": {cell_name(c): {"to": cell_name(to), "reward": r} for c, (to, r) in jumps},
        "cliffs": [*map(cell_name, sorted(grid.cliffs))],
        "wind": any(wind := [grid.wind.get(column, 0) for column in range(grid.columns)]) and wind,
        "gusty": grid.gusty,
        "moves": grid.moves != Grid.moves and grid.moves,
    }
    if grid.cliffs:
        table["cliff-reward"] = grid.cliff_reward
    return table | {key: value for key, value in optional.items() if value}
