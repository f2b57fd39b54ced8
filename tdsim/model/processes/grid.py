"""A gridworld, the decision process that it makes, and the policy that its arrows draw."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from tdsim.model.arrays import Floats
from tdsim.model.errors import InputError
from tdsim.model.limits import check_state_count
from tdsim.model.processes.decisions import DecisionProcess
from tdsim.model.processes.moves import Move, Moves
from tdsim.model.processes.process import Outcome, start_in

Cell = tuple[int, int]  # row and column, from 0 at the top left

MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
DIAGONALS = {"up-right": (-1, 1), "down-right": (1, 1), "down-left": (1, -1), "up-left": (-1, -1)}
ALL_MOVES = {**MOVES, **DIAGONALS, "stay": (0, 0)}
_GUST_WORDS = {-1: ", weaker wind", 0: "", 1: ", stronger wind"}


class GridStep(NamedTuple):
    """The event of an outcome in a grid."""

    move: str  # the direction really taken, or "jump"
    landing: Cell  # after a fall, the cliff's cell and not the start


def cell_name(cell: Cell) -> str:
    return f"r{cell[0]}c{cell[1]}"


@dataclass(frozen=True)
class Grid:
    rows: int
    columns: int
    step_reward: float = -1.0
    bump_reward: float = -1.0  # for a move into a wall or the edge, which goes nowhere
    slip: float = 0.0  # the chance of veering off at a right angle, to either side equally
    walls: frozenset[Cell] = frozenset()
    terminals: frozenset[Cell] = frozenset()
    rewards: Mapping[Cell, float] = field(default_factory=dict)  # for entering, not `step_reward`
    jumps: Mapping[Cell, tuple[Cell, float]] = field(default_factory=dict)  # where to, and the pay
    arrows: Mapping[Cell, str] = field(default_factory=dict)  # the policy's move, where it has one
    start: Cell | None = None  # None: any state, equally
    cliffs: frozenset[Cell] = frozenset()  # a fall leads back to the start, and the episode goes on
    cliff_reward: float = -100.0
    wind: Mapping[int, int] = field(default_factory=dict)  # cells upwards, by the column being left
    gusty: bool = False  # where there is wind, it is as often one weaker and one stronger
    moves: int = 4  # 8 adds the diagonals, and 9 staying

    @property
    def cells(self) -> list[Cell]:
        """The cells that are states, in the states' order."""
        every = ((row, column) for row in range(self.rows) for column in range(self.columns))
        closed = self.walls | self.terminals | self.cliffs
        return [cell for cell in every if cell not in closed]

    @property
    def actions(self) -> list[str]:
        return list(ALL_MOVES)[: self.moves]

    def destination(self, cell: Cell, move: str, gust: int = 0) -> Cell:
        """Where this move leads from `cell`, before any fall from a cliff."""
        if cell in self.jumps:
            return self.jumps[cell][0]
        to = cell[0] + ALL_MOVES[move][0], cell[1] + ALL_MOVES[move][1]
        row, column = cell if self._clipped(*to) in self.walls else to
        push = self.wind.get(cell[1], 0) + gust
        while push > 0 and self._clipped(row - 1, column) not in self.walls:
            row, push = row - 1, push - 1
        return self._clipped(row, column)

    def restricted_to(self, kept: Callable[[Cell], bool]) -> "Grid":
        """The same grid, with every cell that is not `kept` made an ordinary open one."""
        return replace(
            self,
            walls=frozenset(filter(kept, self.walls)),
            terminals=frozenset(filter(kept, self.terminals)),
            cliffs=frozenset(filter(kept, self.cliffs)),
            rewards={cell: reward for cell, reward in self.rewards.items() if kept(cell)},
            jumps={cell: jump for cell, jump in self.jumps.items() if kept(cell) and kept(jump[0])},
            arrows={cell: move for cell, move in self.arrows.items() if kept(cell)},
            start=self.start if self.start and kept(self.start) else None,
        )

    def policy(self) -> Floats:
        """Each pair's chance: the arrow's move, or without an arrow all moves equally."""
        for cell, move in self.arrows.items():
            if move not in self.actions:
                raise InputError(f"the arrow in {cell_name(cell)}, {move}, is not one of the moves")
        arrows = [self.arrows.get(cell) for cell in self.cells]
        taken = np.array([[arrow in (None, move) for move in self.actions] for arrow in arrows])
        policy: Floats = (taken / taken.sum(axis=1, keepdims=True)).ravel()
        return policy

    def decisions(self) -> DecisionProcess:
        """Each step's event is a `GridStep`, and each end is named after its cell."""
        cells = self.cells
        check_state_count(len(cells))
        if not cells:
            raise InputError("the grid needs a cell that is neither a wall nor terminal")
        if self.start is not None and self.start not in cells:
            raise InputError(f"the start, {cell_name(self.start)}, is not an open cell")
        if self.cliffs and self.start is None:
            raise InputError("a fall from a cliff leads back to the start, so the grid needs one")
        starts = [self.start] if self.start else cells
        rows: list[tuple[Move, GridStep | None]] = [
            (Move("", start_in(cell_name(cell), 1 / len(starts))), None) for cell in starts
        ]
        rows += [row for cell in cells for row in self._moves_from(cell)]
        moves, events = zip(*rows, strict=True)
        states = [cell_name(cell) for cell in cells]
        listed = Moves.of(moves)
        return DecisionProcess.of_moves(states, listed.ending_at(listed.absorbing()), events)

    def _moves_from(self, cell: Cell) -> Iterator[tuple[Move, GridStep]]:
        name, jumps = cell_name(cell), cell in self.jumps
        gusts = list(_GUST_WORDS) if self.gusty and self.wind.get(cell[1]) and not jumps else [0]
        for action in self.actions:
            veers = {"jump": 1.0} if jumps else self._veers(action)
            for (move, chance), gust in product(veers.items(), gusts):
                step = GridStep(move, self.destination(cell, move, gust))
                (reward, to), label = self._arrival(cell, step), move + _GUST_WORDS[gust]
                outcome = Outcome(name, chance / len(gusts), reward, cell_name(to), label)
                yield Move(action, outcome), step

    def _arrival(self, cell: Cell, step: GridStep) -> tuple[float, Cell]:
        move, to = step
        if to in self.cliffs and self.start:
            return self.cliff_reward, self.start
        if cell in self.jumps:
            return self.jumps[cell][1], to
        if to == cell:
            return self.step_reward if move == "stay" else self.bump_reward, to
        return self.rewards.get(to, self.step_reward), to

    def _veers(self, action: str) -> dict[str, float]:
        """The chance of each direction really being taken. Zeros keep the directions in order."""
        if not self.slip or action == "stay":
            return {action: 1.0}
        names = list(MOVES if action in MOVES else DIAGONALS)
        by_turn = 1 - self.slip, self.slip / 2, 0.0, self.slip / 2
        return {name: by_turn[i - names.index(action)] for i, name in enumerate(names)}

    def _clipped(self, row: int, column: int) -> Cell:
        return min(max(row, 0), self.rows - 1), min(max(column, 0), self.columns - 1)
