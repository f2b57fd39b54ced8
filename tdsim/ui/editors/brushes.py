"""What each of the grid editor's tools does to a cell."""

from dataclasses import replace
from typing import NamedTuple

from tdsim.model.processes.grid import ALL_MOVES, Cell, Grid

_FIELDS = {
    "wall": "walls",
    "terminal": "terminals",
    "cliff": "cliffs",
    "reward": "rewards",
    "start": "start",
}


class Brush(NamedTuple):
    tool: str  # wall, terminal, cliff, wind, reward, start, erase, or one of the moves
    reward: float = 0.0
    wind: int = 1

    def has_painted(self, grid: Grid, cell: Cell) -> bool:
        return {
            "wall": cell in grid.walls,
            "terminal": cell in grid.terminals,
            "cliff": cell in grid.cliffs,
            "wind": grid.wind.get(cell[1]) == self.wind,
            "reward": grid.rewards.get(cell) == self.reward,
            "start": grid.start == cell,
        }.get(self.tool, grid.arrows.get(cell) == self.tool)

    def paint(self, grid: Grid, cell: Cell) -> Grid:
        """Also removes whatever cannot share the cell with what is painted."""
        if self.tool == "wind":
            return replace(grid, wind={**grid.wind, cell[1]: self.wind})
        if self.tool in ("wall", "cliff", "erase"):
            bare = grid.restricted_to(lambda other: other != cell)
            if self.tool == "cliff":
                return replace(bare, cliffs=bare.cliffs | {cell})
            return replace(bare, walls=bare.walls | {cell}) if self.tool == "wall" else bare
        grid = replace(grid, walls=grid.walls - {cell}, cliffs=grid.cliffs - {cell})
        if self.tool == "reward":
            return replace(grid, rewards={**grid.rewards, cell: self.reward})
        jumps = {at: jump for at, jump in grid.jumps.items() if at != cell}
        if self.tool == "terminal":
            grid = Brush("start").lift(Brush("up").lift(grid, cell), cell)
            return replace(grid, terminals=grid.terminals | {cell}, jumps=jumps)
        grid = replace(grid, terminals=grid.terminals - {cell})
        if self.tool in ALL_MOVES:
            return replace(grid, arrows={**grid.arrows, cell: self.tool}, jumps=jumps)
        return replace(grid, start=cell)

    def lift(self, grid: Grid, cell: Cell) -> Grid:
        """Removes from the cell what this brush paints; wind, from the whole column."""
        if self.tool == "wind":
            return replace(grid, wind={at: wind for at, wind in grid.wind.items() if at != cell[1]})
        bare = grid.restricted_to(lambda other: other != cell)
        name = _FIELDS.get(self.tool, "arrows")
        return replace(grid, **{name: getattr(bare, name)})


def within_bounds(grid: Grid) -> Grid:
    """Drops cells beyond the edges. A shrunken draft keeps them, in case it grows again."""
    wind = {column: strength for column, strength in grid.wind.items() if column < grid.columns}
    arrows = {cell: move for cell, move in grid.arrows.items() if move in grid.actions}
    grid = replace(grid, wind=wind, arrows=arrows)
    return grid.restricted_to(lambda cell: cell[0] < grid.rows and cell[1] < grid.columns)


def describe(grid: Grid, cell: Cell) -> str:
    contents = {
        "wall": cell in grid.walls,
        "terminal": cell in grid.terminals,
        "cliff": cell in grid.cliffs,
        f"wind {grid.wind.get(cell[1])}": cell[1] in grid.wind,
        "start": cell == grid.start,
        f"reward {grid.rewards.get(cell, 0):g}": cell in grid.rewards,
        f"moves {grid.arrows.get(cell)}": cell in grid.arrows,
        "jumps": cell in grid.jumps,
    }
    return ", ".join(name for name, present in contents.items() if present) or "open"
