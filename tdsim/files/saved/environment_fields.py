"""Checks an `[environment]` table, and builds what it describes."""

# ruff: noqa: RUF012 (pydantic copies a field's default)

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, field_validator

from tdsim.files.off_policy import AT_RANDOM, ON_POLICY, behaving
from tdsim.files.saved.fields import Fields
from tdsim.files.tables.headers import require_sheet
from tdsim.files.tables.notation import parse_notation
from tdsim.files.tables.process_table import process_of, read_moves
from tdsim.files.tables.readings import LITERAL
from tdsim.files.text import about
from tdsim.model.documents.panels import FOR_GRIDS
from tdsim.model.environments import built_in
from tdsim.model.errors import InputError
from tdsim.model.limits import MAX_STATES, check_state_count
from tdsim.model.parameters import INITIAL, Choice
from tdsim.model.processes.behaviour import with_logged_behaviour
from tdsim.model.processes.drawings import Arranged, NumberedCells
from tdsim.model.processes.environment import Environment, of_grid
from tdsim.model.processes.grid import Cell, Grid
from tdsim.model.processes.listed import listed_states
from tdsim.model.processes.policies import policy_with, with_choices, with_start

_Chance = Annotated[float, Field(ge=0, le=1)]
_Side = Annotated[int, Field(ge=1, le=MAX_STATES)]
_OWN = {"title", "description", "initial"}
_KINDS = {  # the key that says what an environment is, and those that may go with only some kinds
    "name": {"settings", "start"},
    "episodes": _OWN,
    "process": _OWN | {"start", "map", "directions", "layout"},
    "grid": _OWN,
}


class _Jump(Fields):
    to: str
    reward: float


class _Grid(Fields):
    rows: _Side
    columns: _Side
    step_reward: float = Grid.step_reward
    bump_reward: float = Grid.bump_reward
    slip: _Chance = Grid.slip
    start: str | None = None
    walls: list[str] = []
    terminals: list[str] = []
    rewards: dict[str, float] = {}
    arrows: dict[str, str] = {}
    jumps: dict[str, _Jump] = {}
    cliffs: list[str] = []
    cliff_reward: float = Grid.cliff_reward
    wind: list[Annotated[int, Field(ge=0, le=MAX_STATES)]] = []
    gusty: bool = Grid.gusty
    moves: Literal[4, 8, 9] = 4

    def grid(self) -> Grid:
        check_state_count(
            self.rows * self.columns - len({*self.walls, *self.terminals, *self.cliffs})
        )
        if len(self.wind) not in (0, self.columns):
            raise InputError(f"wind: give a number for each of the {self.columns:,} columns")
        cell = self._cell
        grid = Grid(
            self.rows,
            self.columns,
            self.step_reward,
            self.bump_reward,
            self.slip,
            frozenset(cell(name, "walls") for name in self.walls),
            frozenset(cell(name, "terminals") for name in self.terminals),
            {cell(name, "rewards"): reward for name, reward in self.rewards.items()},
            {cell(at, "jumps"): (cell(j.to, "jumps"), j.reward) for at, j in self.jumps.items()},
            {cell(name, "arrows"): move for name, move in self.arrows.items()},
            None if self.start is None else cell(self.start, "start"),
            frozenset(cell(name, "cliffs") for name in self.cliffs),
            self.cliff_reward,
            {column: strength for column, strength in enumerate(self.wind) if strength},
            self.gusty,
            self.moves,
        )
        for name, move in self.arrows.items():
            Choice(f"arrows.{name}", "", tuple(grid.actions)).check(move)
        for name in sorted({*self.cliffs} & {*self.walls, *self.terminals}):
            raise InputError(f"cliffs: {name} is a wall or terminal too")
        for name, jump in self.jumps.items():
            if jump.to in self.walls:
                raise InputError(f"jumps: the one from {name} lands in a wall")
        for name in sorted({*self.walls} & {*self.terminals}):
            raise InputError(f"terminals: {name} is a wall too")
        return grid

    def _cell(self, name: str, field: str) -> Cell:
        match = re.fullmatch(r"r(0|[1-9]\d{0,3})c(0|[1-9]\d{0,3})", name)
        if not match or int(match[1]) >= self.rows or int(match[2]) >= self.columns:
            corner = f"r{self.rows - 1}c{self.columns - 1}"
            raise InputError(f"{field}: {name!r} is not a cell from r0c0 to {corner}")
        return int(match[1]), int(match[2])


class _EnvironmentFields(Fields):
    name: str | None = None
    settings: dict[str, Any] = {}
    title: str = "Untitled"
    description: str | None = None
    initial: list[Annotated[float, Field(ge=INITIAL.low, le=INITIAL.high)]] = [0.0]
    episodes: str | None = None
    process: str | None = None
    start: dict[str, _Chance] = {}
    grid: _Grid | None = None
    policy: dict[str, Any] = {}
    behaviour: Any = None
    map: _Grid | None = None
    layout: dict[str, Annotated[list[_Chance], Field(min_length=2, max_length=2)]] = {}
    directions: list[Literal["up", "right", "down", "left"]] = []

    @field_validator("start", mode="before")
    @classmethod
    def _certain_start(cls, start: object) -> object:
        return {str(start): 1.0} if type(start) in (str, int) else start

    @field_validator("initial", mode="before")
    @classmethod
    def _one_for_all(cls, initial: object) -> object:
        return initial if isinstance(initial, list) else [initial]

    def environment(self) -> Environment:
        environment, behaviour = self._with_policy(), self.behaviour
        with about("behaviour"):
            if environment.data and isinstance(behaviour, list):
                return _logged(environment, behaviour)
            if environment.data and environment.policy is not None and behaviour is None:
                raise InputError("it is missing, and a policy cannot be evaluated without it")
            words = (None, ON_POLICY, AT_RANDOM)  # any other would name a file
            if behaviour not in words and type(behaviour) not in (dict, int, float):
                raise InputError("give none, uniform, a blend from 0 to 1, or a table by state")
            return behaving(environment, behaviour)

    def _with_policy(self) -> Environment:
        environment = self._without_policy()
        if self.layout:
            places = {name: (x, y) for name, (x, y) in self.layout.items()}
            environment = replace(environment, drawing=Arranged(places))
        if self.map is not None:
            with about("map"):
                environment = replace(
                    environment, drawing=self._numbered(environment, self.map), panels=FOR_GRIDS
                )
        if environment.data and (self.policy or self.behaviour is not None):
            with about("policy"):
                uniform = environment.require_actions("a policy").uniform()
                return replace(environment, policy=policy_with(environment, self.policy, uniform))
        if not self.policy:
            return environment
        with about("policy"):
            changed = with_choices(environment, self.policy)
        return changed if self.name else replace(changed, original=None)

    def _numbered(self, environment: Environment, fields: _Grid) -> NumberedCells:
        grid, actions = fields.grid(), environment.require_actions("it").names
        cells = grid.rows * grid.columns
        for names, count in ((environment.states, cells), (actions, len(self.directions))):
            if not set(names) <= set(map(str, range(count))):
                raise InputError("states must be its cells' numbers, and actions its directions'")
        return NumberedCells(grid, tuple(self.directions))

    def _without_policy(self) -> Environment:
        if self.name is not None:
            environment = built_in(self.name, self.settings)
            if list(self.start.values()) not in ([], [1]):
                raise InputError("start: a built-in environment takes a single state")
            return with_start(environment, *self.start) if self.start else environment
        own = self._own()
        if own.end < len(self.initial) == len(listed := listed_states(own)):  # absorbing ends too
            given = dict(zip(listed, self.initial, strict=True))
            return replace(own, initial=tuple(given[state] for state in own.states))
        if len(self.initial) not in (1, own.end):
            raise InputError(f"initial: give one number, or all {own.end:,}")
        return replace(own, initial=tuple(self.initial) if self.initial[1:] else self.initial[0])

    def _episodes(self, text: str) -> Environment:
        """Format 1 took every name literally, so that reading is tried if the usual one fails."""
        literally = partial(parse_notation, text, self.title, choices={"order": LITERAL})
        try:
            read = parse_notation(text, self.title)
        except InputError:
            with suppress(InputError):
                return literally()
            raise
        if len(self.initial) not in (1, read.end):
            with suppress(InputError):
                return literally()
        return read

    def _own(self) -> Environment:
        if self.episodes is not None:
            with about("episodes"):
                return self._episodes(self.episodes)
        if self.grid is not None:
            with about("grid"):
                return of_grid(self.title, self.grid.grid())
        with about("process"):
            moves = read_moves(require_sheet(self.process or ""), choices={"others": "ignored"})
        with about("start"):
            return process_of(self.title, moves, self.start)


def _logged(environment: Environment, chances: list[Any]) -> Environment:
    bounds = environment.given.bounds
    steps = environment.given.steps_before(len(bounds) - 1)
    if len(chances) != steps or not all(type(p) in (int, float) and 0 < p <= 1 for p in chances):
        raise InputError(f"give a chance above 0 for each of the {steps:,} steps")
    by_row = np.insert(np.array(chances, np.float64), bounds[:-1] - np.arange(len(bounds) - 1), 1)
    assert environment.policy is not None
    return with_logged_behaviour(replace(environment, logged_chances=by_row), environment.policy)


def restore(table: Mapping[str, Any]) -> Environment:
    """Reads no file and runs no code."""
    with about("environment"):
        fields = _EnvironmentFields.read(table)
        kinds = [kind for kind in _KINDS if kind in table]
        if len(kinds) != 1:
            raise InputError("give exactly one of name, episodes, process and grid")
        for key in sorted(set(table) - _KINDS[kinds[0]] - {kinds[0], "policy", "behaviour"}):
            raise InputError(f"{key}: this does not go with {kinds[0]}")
        environment = fields.environment()
    if fields.description is not None:
        environment = replace(environment, description=fields.description)
    return environment
