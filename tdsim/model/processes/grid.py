"""A gridworld with a fixed policy, and the reward process that it makes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from tdsim.model.errors import InputError
from tdsim.model.limits import check_state_count
from tdsim.model.processes.process import Outcome, Process, absorbing_states, ending_at, start_in

Cell = tuple[int, int]  # row and column, from 0 at the top left

MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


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

    @property
    def cells(self) -> list[Cell]:
        """Those that are states, in the states' order."""
        every = ((row, column) for row in range(self.rows) for column in range(self.columns))
        return [cell for cell in every if cell not in self.walls and cell not in self.terminals]

    def destination(self, cell: Cell, move: str) -> Cell:
        """Where the outcome labelled `move` leads from `cell`."""
        if cell in self.jumps:
            return self.jumps[cell][0]
        row, column = cell[0] + MOVES[move][0], cell[1] + MOVES[move][1]
        inside = 0 <= row < self.rows and 0 <= column < self.columns
        return (row, column) if inside and (row, column) not in self.walls else cell

    def keeping(self, kept: Callable[[Cell], bool]) -> "Grid":
        """With nothing special about the other cells."""
        return replace(
            self,
            walls=frozenset(filter(kept, self.walls)),
            terminals=frozenset(filter(kept, self.terminals)),
            rewards={cell: reward for cell, reward in self.rewards.items() if kept(cell)},
            jumps={cell: jump for cell, jump in self.jumps.items() if kept(cell) and kept(jump[0])},
            arrows={cell: move for cell, move in self.arrows.items() if kept(cell)},
            start=self.start if self.start and kept(self.start) else None,
        )

    def process(self) -> Process:
        cells = self.cells
        check_state_count(len(cells))
        if not cells:
            raise InputError("the grid needs a cell that is neither a wall nor terminal")
        if self.start is not None and self.start not in cells:
            raise InputError(f"the start, {cell_name(self.start)}, is not an open cell")
        starts = [self.start] if self.start else cells
        outcomes = [start_in(cell_name(cell), 1 / len(starts)) for cell in starts]
        outcomes += [outcome for cell in cells for outcome in self._outcomes(cell)]
        return Process(
            [cell_name(cell) for cell in cells], ending_at(absorbing_states(outcomes), outcomes)
        )

    def _outcomes(self, cell: Cell) -> Iterator[Outcome]:
        for move, chance in ({"jump": 1.0} if cell in self.jumps else self._moves(cell)).items():
            to = self.destination(cell, move)
            if cell in self.jumps:
                reward = self.jumps[cell][1]
            else:
                reward = self.bump_reward if to == cell else self.rewards.get(to, self.step_reward)
            next_state = None if to in self.terminals else cell_name(to)
            yield Outcome(cell_name(cell), chance, reward, next_state, move)

    def _moves(self, cell: Cell) -> dict[str, float]:
        """The chance of each direction really being taken, after policy and slip."""
        names = list(MOVES)
        intended = [self.arrows[cell]] if cell in self.arrows else names
        chances: defaultdict[str, float] = defaultdict(float)
        for move in intended:
            for turn, share in ((0, 1 - self.slip), (1, self.slip / 2), (-1, self.slip / 2)):
                chances[names[(names.index(move) + turn) % 4]] += share / len(intended)
        return {move: chances[move] for move in names if chances[move] > 0}
