"""The `[environment]` table of a scene or a lesson. A user's own environment is in it whole."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tdsim.files.tables.process_table import write_table
from tdsim.files.tables.write_notation import notation_of
from tdsim.files.text import about
from tdsim.model.processes.drawings import Cells
from tdsim.model.processes.environment import Environment, of_tape
from tdsim.model.processes.grid import Grid, cell_name
from tdsim.model.processes.listed import chance_of, table_of


def embed(environment: Environment) -> dict[str, Any]:
    if environment.name:
        settings = {"settings": dict(environment.settings)} if environment.settings else {}
        return {"name": environment.name, **settings}
    table: dict[str, Any] = {"title": environment.title}
    if not environment.typed or environment.description != _counts(environment):
        table["description"] = environment.description
    if initial := environment.initial:
        table["initial"] = list(initial) if isinstance(initial, tuple) else initial
    if environment.data is not None:
        return table | {"episodes": notation_of(environment)}
    if isinstance(environment.drawing, Cells):
        return table | {"grid": _grid_table(environment.drawing.grid)}
    rows = table_of(environment)
    starts = {row.next_state: chance_of(row) for row in rows if row.state is None}
    start = next(iter(starts)) if len(starts) == 1 else starts
    return table | {"start": start, "process": write_table(rows)}


def needs_format_2(environment: Environment) -> bool:
    """Format 1's episodes are states and rewards between commas, and no more."""
    return environment.typed_freely or bool(environment.actions)


def restore(table: Mapping[str, Any]) -> Environment:
    """Reads no file and runs no code."""
    from tdsim.files.saved.environment_fields import checked  # pydantic is slow to import

    with about("environment"):
        fields = checked(table)
        environment = fields.environment()
    if fields.description is not None:
        environment = replace(environment, description=fields.description)
    return environment


def _counts(environment: Environment) -> str:
    """How episodes describe themselves. Left out of a file, it follows edits made there."""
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
    }
    return table | {key: value for key, value in optional.items() if value}
