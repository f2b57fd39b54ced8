"""A gridworld, the decision process that it makes, and the policy that its arrows draw."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from tdsim.model.arrays import Floats
from tdsim.model.errors import InputError
from tdsim.model.limits import check_state_count
from tdsim.model.processes.decisions import DecisionProcess
from tdsim.model.processes.moves import Move, Moves
from tdsim.model.processes.process import Outcome, Process, start_in

Cell = tuple[int, int]  # row and column, from 0 at the top left

MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
DIAGONALS = {"up-right": (-1, 1), "down-right": (1, 1), "down-left": (1, -1), "up-left": (-1, -1)}
ALL_MOVES = {**MOVES, **DIAGONALS, "stay": (0, 0)}
GUSTS = {", weaker wind": -1, "": 0, ", stronger wind": 1}  # how an outcome's label ends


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
    arrows: Mapping[Cell, str] = field(default_factory=dict)  # elsewhere, all moves are as likely
    start: Cell | None = None  # None: any state, equally
    cliffs: frozenset[Cell] = frozenset()  # a fall leads back to the start, and the episode goes on
    cliff_reward: float = -100.0
    wind: Mapping[int, int] = field(default_factory=dict)  # cells upwards, by the column being left
    gusty: bool = False  # where there is wind, it is as often one weaker and one stronger
    moves: int = 4  # 8 adds the diagonals, and 9 staying

    @property
    def cells(self) -> list[Cell]:
        """Those that are states, in the states' order."""
        every = ((row, column) for row in range(self.rows) for column in range(self.columns))
        closed = self.walls | self.terminals | self.cliffs
        return [cell for cell in every if cell not in closed]

    @property
    def actions(self) -> list[str]:
        return list(ALL_MOVES)[: self.moves]

    def destination(self, cell: Cell, label: str) -> Cell:
        """Where the outcome with this label leads from `cell`, before any fall from a cliff."""
        if cell in self.jumps:
            return self.jumps[cell][0]
        move = label.partition(",")[0]
        to = cell[0] + ALL_MOVES[move][0], cell[1] + ALL_MOVES[move][1]
        row, column = cell if self._clipped(*to) in self.walls else to
        push = self.wind.get(cell[1], 0) + GUSTS[label.removeprefix(move)]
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

    def process(self) -> Process:
        return self.decisions().under(self.policy())

    def policy(self) -> Floats:
        """By pair."""
        for cell, move in self.arrows.items():
            if move not in self.actions:
                raise InputError(f"the arrow in {cell_name(cell)}, {move}, is not one of the moves")
        arrows = [self.arrows.get(cell) for cell in self.cells]
        taken = np.array([[arrow in (None, move) for move in self.actions] for arrow in arrows])
        policy: Floats = (taken / taken.sum(axis=1, keepdims=True)).ravel()
        return policy

    def decisions(self) -> DecisionProcess:
        """An outcome's label is the direction really taken, and its end's name is the cell's."""
        cells = self.cells
        check_state_count(len(cells))
        if not cells:
            raise InputError("the grid needs a cell that is neither a wall nor terminal")
        if self.start is not None and self.start not in cells:
            raise InputError(f"the start, {cell_name(self.start)}, is not an open cell")
        if self.cliffs and self.start is None:
            raise InputError("a fall from a cliff leads back to the start, so the grid needs one")
        starts = [self.start] if self.start else cells
        moves = [Move("", start_in(cell_name(cell), 1 / len(starts))) for cell in starts]
        moves += [move for cell in cells for move in self._moves_from(cell)]
        states = [cell_name(cell) for cell in cells]
        listed = Moves.of(moves)
        return DecisionProcess.of_moves(states, listed.ending_at(listed.absorbing()))

    def _moves_from(self, cell: Cell) -> Iterator[Move]:
        name = cell_name(cell)
        gusts = list(GUSTS) if self.gusty and self.wind.get(cell[1]) else [""]
        for action in self.actions:
            chances = {"jump": 1.0}
            if cell not in self.jumps:
                veers = self._veers(action).items()
                chances = {to + gust: chance / len(gusts) for to, chance in veers for gust in gusts}
            for label, chance in chances.items():
                reward, to = self._arrival(cell, label)
                yield Move(action, Outcome(name, chance, reward, cell_name(to), label))

    def _arrival(self, cell: Cell, label: str) -> tuple[float, Cell]:
        to = self.destination(cell, label)
        if to in self.cliffs and self.start:
            return self.cliff_reward, self.start
        if cell in self.jumps:
            return self.jumps[cell][1], to
        if to == cell:
            return self.step_reward if label.startswith("stay") else self.bump_reward, to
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
