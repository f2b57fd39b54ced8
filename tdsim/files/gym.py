"""Gymnasium's tabular environments, read from their table of transitions, `P`."""

import json
import warnings
from collections.abc import Mapping
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from tdsim.files.tables.process_table import process_of
from tdsim.model.documents.panels import FOR_GRIDS
from tdsim.model.environments import cliff
from tdsim.model.errors import InputError
from tdsim.model.learning.learner import Learner
from tdsim.model.limits import check_state_count
from tdsim.model.parameters import SEED
from tdsim.model.processes.drawings import Drawing, NumberedCells
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.grid import Cell, Grid
from tdsim.model.processes.listed import name_for_end
from tdsim.model.processes.moves import Move
from tdsim.model.processes.process import Outcome

ABSENT = "Gymnasium is not installed; it is tdsim's gym extra: pip install gymnasium"
TABULAR = ("FrozenLake", "FrozenLake8x8", "CliffWalking", "CliffWalkingSlippery", "Taxi")
_HARMLESS_WRAPPERS = (
    "TimeLimit",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "Record",
    "Render",
    "HumanRendering",
)
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def gym_installed() -> bool:
    return find_spec("gymnasium") is not None


def has_random_map(name: str, options: Mapping[str, object]) -> bool:
    """FrozenLake makes up a map if it is given neither a map nor a map's name."""
    given = {key.replace("-", "_"): _typed(value) for key, value in options.items()}
    return "FrozenLake" in name and given.get("map_name", "") is None and given.get("desc") is None


def from_gym(name: str, start: str | None, options: Mapping[str, object]) -> Environment:
    """`options` go to the environment's own constructor. Its time limit is ignored."""
    if not gym_installed():
        raise InputError(ABSENT)
    options, variant = dict(options), ""
    if has_random_map(name, options):
        seed = SEED.check(options.pop("seed", SEED.default))
        options["desc"], variant = _random_map(seed), f", random map {seed}"
    made = _make(name, options)
    return _from_made(made, made.spec.id + variant, start)


def from_gym_object(made: Any, start: str | None) -> Environment:
    """Most wrappers are refused, since `P` says nothing of what they change."""
    while made is not getattr(made, "unwrapped", made):
        if not type(made).__name__.startswith(_HARMLESS_WRAPPERS):
            raise InputError(
                f"the wrapper {type(made).__name__} may change what the table of transitions "
                "says; pass env.unwrapped to do without it"
            )
        made = made.env
    _require_table(made)
    spec = getattr(made, "spec", None)
    return _from_made(made, spec.id if spec else type(made).__name__, start)


def _from_made(made: Any, title: str, start: str | None) -> Environment:
    chances = getattr(made, "initial_state_distrib", getattr(made, "isd", None))
    if chances is None and start is None:
        raise InputError("it has no initial_state_distrib; give start")
    starts = {s: float(p) for s, p in enumerate(() if chances is None else chances) if p}
    environment, drawing = _from_transitions(title, made.P, starts, start), _drawing(made)
    panels = FOR_GRIDS if isinstance(drawing, NumberedCells) else environment.panels
    return replace(environment, drawing=drawing, panels=panels)


def from_gym_table(title: str, table: Any, start: str | None) -> Environment:
    """A bare `P` does not say where episodes start. All states are kept, and the first starts."""
    states = [state for state in table if not _is_terminal(state, table)]
    first = str(min(states, default=0))
    return _from_transitions(title, table, dict.fromkeys(states, 1.0), start or first)


def _from_transitions(
    title: str, table: Any, starts: Mapping[int, float], start: str | None
) -> Environment:
    """`table[state][action]` lists (probability, next state, reward, terminated)."""
    if start is not None:
        if not start.isdecimal() or len(start) > 9 or int(start) not in table:
            raise InputError(f"start must be a state from 0 to {len(table) - 1}, not {start!r:.40}")
        if _is_terminal(int(start), table):
            raise InputError(f"the start, {start}, is a terminal state")
    live = _occupied(table, {*starts, *([] if start is None else [int(start)])})
    check_state_count(len(live))
    end = name_for_end(())
    moves = [
        # Ending belongs to the transition: the state that it leads into may have moves of its own.
        Move(str(a), Outcome(str(s), float(p), float(r), end if ends and to in live else str(to)))
        for s in sorted(live)
        for a, transitions in table[s].items()
        for p, to, r, ends in transitions
        if p
    ]
    chances = {str(s): p for s, p in starts.items()}
    environment = process_of(title, moves, chances if start is None else str(int(start)))
    learners = Learner("td0", alpha=0.1), Learner("mc", alpha=0.01)
    return replace(environment, learners=learners)


def _drawing(made: Any) -> Drawing:
    def cells(marked: Any) -> frozenset[Cell]:
        return frozenset((row, column) for row, column in np.argwhere(marked).tolist())

    if type(made).__name__ == "FrozenLakeEnv":
        goals, starts = cells(made.desc == b"G"), cells(made.desc == b"S")
        grid = Grid(made.nrow, made.ncol, 0, 0, terminals=goals | cells(made.desc == b"H"))
        start = min(starts) if len(starts) == 1 else None
        lake = replace(grid, rewards=dict.fromkeys(sorted(goals), 1.0), start=start)
        return NumberedCells(lake, ("left", "down", "right", "up"))
    if type(made).__name__ == "CliffWalkingEnv":
        return NumberedCells(cliff.GRID, ("up", "right", "down", "left"))
    return Drawing()


def _random_map(seed: int) -> list[str]:
    """FrozenLake's constructor would draw one without a seed."""
    from gymnasium.envs.toy_text.frozen_lake import generate_random_map

    return generate_random_map(seed=seed)


def _make(name: str, options: Mapping[str, object]) -> Any:
    import gymnasium  # optional, and slow to import

    if ":" in name:  # Gymnasium would import the module before the colon
        raise InputError(f"{name!r} is not the name of a registered environment")
    try:
        with warnings.catch_warnings(action="ignore"):
            made = gymnasium.make(name, **{key: _typed(v) for key, v in options.items()}).unwrapped
    except Exception as error:  # a bad option can raise anything in a constructor
        raise InputError(f"Gymnasium could not make it: {error!s:.300}") from error
    made.close()
    _require_table(made)
    return made


def _require_table(made: Any) -> None:
    if not isinstance(getattr(made, "P", None), Mapping):
        raise InputError(f"it has no table of transitions; these do: {', '.join(TABULAR)}")
    if getattr(made, "fickle_passenger", False):
        raise InputError("a fickle passenger is not in Taxi's table of transitions")


def _typed(value: object) -> Any:
    """A setting's text as a value for Gymnasium, which would take "false" to be true."""
    if not isinstance(value, str):
        return value
    try:
        return _SWITCHES[value.lower()] if value.lower() in _SWITCHES else json.loads(value)
    except ValueError:
        return value


def _is_terminal(state: int, table: Any) -> bool:
    return all(ends and to == state for each in table[state].values() for _, to, _, ends in each)


def _occupied(table: Any, starts: set[int]) -> set[int]:
    """The states in which some policy could find itself with a move to make."""
    found, waiting = set(starts), list(starts)
    while waiting:
        for transitions in table[waiting.pop()].values():
            new = {int(to) for p, to, _, ends in transitions if p and not ends} - found
            found |= new
            waiting += new
    return found
