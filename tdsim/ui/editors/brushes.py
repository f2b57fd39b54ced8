"""What each of the grid editor's tools does to a cell."""

from dataclasses import replace
from typing import NamedTuple

from tdsim.model.processes.grid import MOVES, Cell, Grid


class Brush(NamedTuple):
    tool: str  # wall, terminal, reward, start, erase, or one of the moves
    reward: float = 0.0

    def has_painted(self, grid: Grid, cell: Cell) -> bool:
        return {
            "wall": cell in grid.walls,
            "terminal": cell in grid.terminals,
            "reward": grid.rewards.get(cell) == self.reward,
            "start": grid.start == cell,
        }.get(self.tool, grid.arrows.get(cell) == self.tool)

    def paint(self, grid: Grid, cell: Cell) -> Grid:
        """Also removes whatever cannot share the cell with what is painted."""
        if self.tool in ("wall", "erase"):
            bare = grid.restricted_to(lambda other: other != cell)
            return replace(bare, walls=bare.walls | {cell}) if self.tool == "wall" else bare
        grid = replace(grid, walls=grid.walls - {cell})
        if self.tool == "reward":
            return replace(grid, rewards={**grid.rewards, cell: self.reward})
        jumps = {at: jump for at, jump in grid.jumps.items() if at != cell}
        if self.tool == "terminal":
            grid = Brush("start").lift(Brush("up").lift(grid, cell), cell)
            return replace(grid, terminals=grid.terminals | {cell}, jumps=jumps)
        grid = replace(grid, terminals=grid.terminals - {cell})
        if self.tool in MOVES:
            return replace(grid, arrows={**grid.arrows, cell: self.tool}, jumps=jumps)
        return replace(grid, start=cell)

    def lift(self, grid: Grid, cell: Cell) -> Grid:
        """Removes from the cell what this brush paints."""
        bare = grid.restricted_to(lambda other: other != cell)
        field = {"wall": "walls", "terminal": "terminals", "reward": "rewards", "start": "start"}
        name = field.get(self.tool, "arrows")
        return replace(grid, **{name: getattr(bare, name)})


def within_bounds(grid: Grid) -> Grid:
    """Drops cells beyond the edges. A shrunken draft keeps them, in case it grows again."""
    return grid.restricted_to(lambda cell: cell[0] < grid.rows and cell[1] < grid.columns)


def describe(grid: Grid, cell: Cell) -> str:
    contents = {
        "wall": cell in grid.walls,
        "terminal": cell in grid.terminals,
        "start": cell == grid.start,
        f"reward {grid.rewards.get(cell, 0):g}": cell in grid.rewards,
        f"moves {grid.arrows.get(cell)}": cell in grid.arrows,
        "jumps": cell in grid.jumps,
    }
    return ", ".join(name for name, present in contents.items() if present) or "open"
