"""Action values and arrows on a grid: each move has the wedge of its cell that it points to."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from tdsim.model.arrays import Flags, Floats
from tdsim.model.notation.formula import figure
from tdsim.model.processes.drawings import Cells
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.grid import ALL_MOVES, Cell, cell_name
from tdsim.ui.panels.common.actions import move_names, preferred
from tdsim.ui.panels.grid.board import Board
from tdsim.ui.plotting.cell_maps import draw_numbers, fills_for
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import ColourScale, ink_on, width_of
from tdsim.ui.theme.theme import px

_SMALLEST_SPLIT, _SMALLEST_ARROWED, _SMALLEST_BOLD = 15, 9, 30  # sides of a cell
_MOST_ARROWS = 3


class ActionMap:
    """Like its board, it is worth keeping until the environment, the box or the theme changes."""

    def __init__(self, environment: Environment, box: QRectF) -> None:
        self.board = Board.of(environment, box)
        grid, drawing = self.board.grid, environment.drawing
        self.actions, self.moves = environment.require_actions("a map"), move_names(environment)
        every = [(row, column) for row in range(grid.rows) for column in range(grid.columns)]
        names = map(cell_name, every) if isinstance(drawing, Cells) else map(str, range(len(every)))
        self.cell_named: dict[str | None, Cell] = dict(zip(names, every, strict=True))
        self._pairs = range(self.actions.pairs)

    def cell_of(self, pair: int) -> Cell:
        return self.board.cells[int(self.actions.state_of_pair[pair])]

    def paint_values(self, painter: QPainter, values: Floats, scale: ColourScale) -> None:
        """`values` are by pair. A cell too small to split takes its best action's colour."""
        self.board.paint_ground(painter, fills_for(self.actions.largest(values), scale))
        if self.board.side < px(_SMALLEST_SPLIT):
            return
        fills = fills_for(values, scale).tolist()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        for pair in self._pairs:
            painter.setBrush(theme.brush(fills[pair]))
            painter.drawConvexPolygon(self.wedges[pair])
        painter.setPen(theme.pen(theme.faint(theme.palette().axis, 0.6)))
        painter.drawLines(self.board.ruling)
        painter.restore()
        font = theme.font(theme.SMALL)
        if len(set(self.moves)) == 4 and self.board.side >= 2.7 * width_of("−88.8", font):
            decimals = 2 if scale.high < 10 else 1
            texts = (_number(value, decimals) for value in values.tolist())
            places = (self._towards(pair, 0.66) for pair in self._pairs)
            draw_numbers(painter, font, zip(places, texts, fills, strict=True))

    def paint_arrows(
        self, painter: QPainter, taken: Flags, inks: Iterable[str] = (), *, bold: bool = False
    ) -> None:
        """An arrow for each pair that is `taken`, in its ink if those are given by pair."""
        if self.board.side < px(_SMALLEST_ARROWED):
            return
        colours = list(inks) or [theme.palette().ink] * len(taken)
        alone = np.bincount(self.actions.state_of_pair, taken)[self.actions.state_of_pair] == 1
        lines: dict[str, list[QLineF]] = {}
        for pair in np.flatnonzero(taken).tolist():
            lines.setdefault(colours[pair], []).extend(self._arrows[pair][bool(alone[pair])])
        widths = (theme.THIN, theme.MEDIUM) if bold else (theme.HAIRLINE, theme.THIN)
        width = widths[self.board.side >= px(_SMALLEST_BOLD)]
        width = max(width, self.board.side / px(36))
        if bold:  # a lining, so that one ink shows on every colour
            painter.setPen(theme.pen(theme.palette().card, width + 2.2))
            painter.drawLines([line for own in lines.values() for line in own])
        for colour, own in lines.items():
            painter.setPen(theme.pen(colour, width))
            painter.drawLines(own)

    def paint_greedy(self, painter: QPainter, values: Floats, scale: ColourScale) -> None:
        """Over `paint_values`. A state has no arrow if all its actions tie, or too many to draw."""
        best, states = preferred(self.actions, values), self.actions.state_of_pair
        few = np.bincount(states, best)[states] <= _MOST_ARROWS
        self.paint_arrows(painter, best & few, map(ink_on, fills_for(values, scale).tolist()))

    @cached_property
    def wedges(self) -> dict[int, QPolygonF]:
        """By pair."""
        shapes = {move: _wedge(move, len(set(self.moves)) > 4) for move in set(self.moves)}
        across, down = self.board.cell_width / 2, self.board.cell_height / 2
        scaled = {
            move: QPolygonF([QPointF(x * across, y * down) for x, y in corners])
            for move, corners in shapes.items()
        }
        return {p: scaled[self.moves[p]].translated(self._towards(p, 0)) for p in self._pairs}

    @cached_property
    def _arrows(self) -> dict[int, tuple[list[QLineF], list[QLineF]]]:
        """By pair: from the centre, as one of several; and through it, when it is alone."""
        arrows = {}
        reach = min(0.52, 2 * px(17) / self.board.side)
        for pair in self._pairs:
            centre, tip = self._towards(pair, 0), self._towards(pair, reach)
            if self.moves[pair] == "stay":
                arm = self.board.side * 0.08
                ring = [centre + QPointF(x, y) * arm for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))]
                arrows[pair] = (lines := [QLineF(ring[i - 1], ring[i]) for i in range(4)], lines)
                continue
            back = (centre - tip) * 0.5
            side = QPointF(back.y(), -back.x()) * 0.7
            small, large = (
                [QLineF(tip, tip + (back + each) * size) for each in (side, -side)]
                for size in (0.6, 1)
            )
            arrows[pair] = [*small, QLineF(centre, tip)], [*large, QLineF(centre * 2 - tip, tip)]
        return arrows

    def _towards(self, pair: int, share: float) -> QPointF:
        """That share of the way from its cell's centre to the edge."""
        down, across = ALL_MOVES[self.moves[pair]]
        offset = QPointF(across, down) * (share * self.board.side / 2)
        return self.board.centre(self.cell_of(pair)) + offset


def _number(value: float, decimals: int) -> str:
    """At most five characters, or none."""
    texts = (figure(value, places) for places in range(decimals, -1, -1))
    return "" if np.isnan(value) else next((text for text in texts if len(text) <= 5), "")


def _wedge(move: str, with_diagonals: bool) -> list[tuple[float, float]]:
    """Its corners, in a cell that reaches from −1 to 1."""
    y, x = ALL_MOVES[move]
    half = 0.41 if with_diagonals else 1  # of the edge that a straight move takes
    if x and y:
        return [(0, 0), (x, y * half), (x, y), (x * half, y)]
    if x or y:
        return [(0, 0), (x - y * half, y - x * half), (x + y * half, y + x * half)]
    return [(-half, -half), (half, -half), (half, half), (-half, half)]
