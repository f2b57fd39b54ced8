"""A bare grid on screen: where its cells lie, and how its ground and markings are painted."""

import math
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath

from tdsim.model.arrays import Ints
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.grid import ALL_MOVES, Cell, Grid
from tdsim.model.processes.policies import policy_of
from tdsim.ui.panels.common.experience import reward_text
from tdsim.ui.panels.grid.cells import Arrows, arrows_of, cells_of, grid_of
from tdsim.ui.plotting.cell_maps import Pixels, pixel
from tdsim.ui.plotting.scales import round_up
from tdsim.ui.plotting.wording import fitting_text
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import (
    RIGHT,
    box_around,
    draw_arrow,
    draw_pixels,
    draw_rounded,
    draw_text,
    ink_on,
    width_of,
)
from tdsim.ui.theme.theme import px

_LARGEST_CELL = 220
_THINNEST = 30  # the cells of a long, narrow grid are stretched to make it this thick
_SMALLEST_RULED, _SMALLEST_ARROWED, _SMALLEST_LABELLED, _SMALLEST_DETAILED = 5, 8, 18, 26
_MOST_LABELLED_JUMPS = 12
_WALL, _TERMINAL, _CLIFF = -1, -2, -3  # they index colours that follow the states', from the end
_WIND_HEIGHT = 20  # of the line beneath a board that gives the wind's strength


class Board:
    """A grid in the middle of `box`. Its cells are square, or up to `stretch` times as wide.

    The grid need not be a valid one. A board remembers what it works out, so it is worth keeping
    until the grid, the box or the theme changes.
    """

    def __init__(self, grid: Grid, box: QRectF, stretch: float = 1) -> None:
        self.grid = grid
        self.cells = grid.cells  # by state
        self.arrows: Arrows = {cell: [move] for cell, move in grid.arrows.items()}
        across, down = max(box.width(), 1) / grid.columns, max(box.height(), 1) / grid.rows
        side = min(across, down, px(_LARGEST_CELL))
        self.cell_width = _crisp(min(across, max(side * stretch, px(_THINNEST) / grid.columns)))
        self.cell_height = _crisp(min(down, max(side, px(_THINNEST) / grid.rows)))
        self.side = min(self.cell_width, self.cell_height)
        width, height = self.cell_width * grid.columns, self.cell_height * grid.rows
        corner = box.center() - QPointF(width, height) / 2
        self.rect = QRectF(round(corner.x()), round(corner.y()), width, height)

    @classmethod
    def of(cls, environment: Environment, box: QRectF, stretch: float = 1) -> "Board":
        """With the environment's own states and policy."""
        board = cls(grid_of(environment), box, stretch)
        board.cells = cells_of(environment)
        board.arrows = arrows_of(environment, policy_of(environment))
        return board

    @property
    def bottom(self) -> float:
        """Beneath the wind's strengths, if there are any."""
        return self.rect.bottom() + wind_room(self.grid)

    def rect_of(self, cell: Cell) -> QRectF:
        x = self.rect.left() + cell[1] * self.cell_width
        y = self.rect.top() + cell[0] * self.cell_height
        return QRectF(x, y, self.cell_width, self.cell_height)

    def centre(self, cell: Cell) -> QPointF:
        return self.rect_of(cell).center()

    def cell_at(self, at: QPointF) -> Cell | None:
        offset = at - self.rect.topLeft()
        row, column = int(offset.y() // self.cell_height), int(offset.x() // self.cell_width)
        inside = 0 <= row < self.grid.rows and 0 <= column < self.grid.columns
        return (row, column) if inside else None

    @cached_property
    def centres(self) -> list[QPointF]:
        """Of each state's cell."""
        return [self.centre(cell) for cell in self.cells]

    @cached_property
    def states(self) -> Ints:
        """[row, column]: the state's number, or a negative one where there is no state."""
        states = np.full((self.grid.rows, self.grid.columns), _WALL)
        for cell in self.grid.cliffs - self.grid.walls:
            states[cell] = _CLIFF
        for cell in self.grid.terminals - self.grid.walls:
            states[cell] = _TERMINAL
        for state, cell in enumerate(self.cells):
            states[cell] = state
        return states

    def state_at(self, at: QPointF) -> int | None:
        cell = self.cell_at(at)
        return int(self.states[cell]) if cell and self.states[cell] >= 0 else None

    def neighbour(self, state: int, right: int, down: int) -> int:
        """The next state in that direction; at the edge, the same one."""
        row, column = self.cells[state]
        line = self.states[row] if right else self.states[:, column]
        ahead = line[column if right else row :: right or down][1:]
        return int(next(iter(ahead[ahead >= 0]), state))

    def paint(self, painter: QPainter, fills: Pixels | None = None) -> None:
        self.paint_ground(painter, fills)
        self.paint_markings(painter)
        self.paint_wind(painter)

    def paint_ground(self, painter: QPainter, fills: Pixels | None = None) -> None:
        """Walls, terminal cells and the ruling. `fills` has a colour for each state."""
        colours = theme.palette()
        if fills is None:
            fills = np.full(len(self.cells), pixel(colours.heat[0]))
        every = np.append(
            fills, [pixel(each) for each in (colours.cliff, colours.border, colours.muted)]
        )
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        draw_pixels(painter, self.rect, every[self.states])
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self.side >= px(_SMALLEST_RULED):
            painter.setPen(theme.pen(colours.axis if self._detailed else colours.border))
            painter.drawLines(self.ruling)
        painter.setPen(theme.pen(colours.ink))
        inset = round(self.side * 0.07)
        for cell in self.grid.terminals - self.grid.walls:
            painter.drawRect(self.rect_of(cell).adjusted(inset, inset, -inset, -inset))
        painter.setPen(theme.pen(colours.muted))
        painter.drawRect(self.rect)
        painter.restore()

    def paint_markings(self, painter: QPainter, *, policy: bool = True) -> None:
        """The policy's arrows, cliffs, rewards, the start and jumps."""
        colours = theme.palette()
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self._detailed)
        bold = self._detailed and len(self.arrows) <= 100  # thick strokes are slow
        colour = colours.muted if self.side >= px(16) else colours.axis
        painter.setPen(theme.pen(colour, theme.THIN if bold else theme.HAIRLINE))
        if policy:
            painter.drawPath(self._arrows)
        painter.restore()
        self._paint_cliffs(painter)
        self._paint_rewards(painter)
        if self.grid.start:
            self._paint_start(painter, self.grid.start)
        for cell, (to, reward) in self.grid.jumps.items():
            self._paint_jump(painter, cell, to, reward)

    def paint_wind(self, painter: QPainter) -> None:
        """Each column's strength, in the `wind_room` beneath the board."""
        font, y = theme.font(theme.SMALL, bold=True), self.rect.bottom() + px(_WIND_HEIGHT) / 2 + 1
        for column, strength in self.grid.wind.items():
            wordings = (f"↑{strength}{'±1' * self.grid.gusty}", f"↑{strength}", str(strength), "")
            text = fitting_text(font, self.cell_width, *wordings) * bool(strength)
            at = QPointF(self.centre((0, column)).x(), y)
            draw_text(painter, at, text, font, theme.palette().accent)

    def paint_names(self, painter: QPainter) -> None:
        """Rows' names to the left and columns' beneath, in the room that `within_names` leaves."""
        self.paint_wind(painter)
        font, colour = theme.font(theme.SMALL), theme.palette().muted
        rows, columns = self.grid.rows, self.grid.columns
        for row in range(0, rows, _stride(px(18), self.cell_height)):
            at = QPointF(self.rect.left() - px(4), self.centre((row, 0)).y())
            draw_text(painter, at, f"r{row}", font, colour, RIGHT)
        widest = width_of(f"c{columns - 1}", font) + px(6)
        for column in range(0, columns, _stride(widest, self.cell_width)):
            at = QPointF(self.centre((0, column)).x(), self.bottom + px(11))
            draw_text(painter, at, f"c{column}", font, colour)

    @property
    def _detailed(self) -> bool:
        return self.side >= px(_SMALLEST_DETAILED)

    @property
    def _font(self) -> QFont:
        return theme.font(theme.TITLE if self.side >= px(56) else theme.SMALL, bold=True)

    @cached_property
    def ruling(self) -> list[QLineF]:
        box = self.rect
        xs = (box.left() + i * self.cell_width for i in range(1, self.grid.columns))
        ys = (box.top() + i * self.cell_height for i in range(1, self.grid.rows))
        upright = [QLineF(x, box.top(), x, box.bottom()) for x in xs]
        return upright + [QLineF(box.left(), y, box.right(), y) for y in ys]

    @cached_property
    def _arrows(self) -> QPainterPath:
        """Where a cell also has a reward to show, only the arrow's head, at the cell's edge."""
        path, size = QPainterPath(), self.side
        if size < px(_SMALLEST_ARROWED):
            return path
        for cell, moves in self.arrows.items():
            if self.states[cell] < 0 or cell in self.grid.jumps:
                continue
            centre, crowded, alone = self.centre(cell), cell in self.grid.rewards, len(moves) == 1
            for move in moves:
                if move == "stay":
                    path.addEllipse(centre, size * 0.1, size * 0.1)
                    continue
                ahead = heading(move) * size
                aside = QPointF(-ahead.y(), ahead.x())
                tip = centre + ahead * (0.45 if crowded else 0.22 if alone else 0.34)
                barb = (0.13 if alone else 0.09) * (1 if self._detailed else 2)
                path.moveTo(tip - (ahead + aside) * barb)
                path.lineTo(tip)
                path.lineTo(tip - (ahead - aside) * barb)
                if self._detailed and not crowded:
                    path.moveTo(tip)
                    path.lineTo(centre - ahead * 0.22 * alone)
        return path

    @cached_property
    def _cliffs(self) -> list[QRectF]:
        """Each stretch along a row."""
        stretches: list[QRectF] = []
        for row, column in sorted(cells := self.grid.cliffs - self.grid.walls):
            cell = self.rect_of((row, column))
            stretches.append(stretches.pop() | cell if (row, column - 1) in cells else cell)
        return stretches

    def _paint_cliffs(self, painter: QPainter) -> None:
        font, cost = theme.font(theme.SMALL), reward_text(self.grid.cliff_reward)
        wordings = f"the cliff: {cost}, and back to the start", f"cliff: {cost}", cost, ""
        colour = theme.palette().cliff
        for stretch in self._cliffs:
            painter.fillRect(stretch, QColor(colour))
            if stretch.height() >= px(theme.SMALL):
                text = fitting_text(font, stretch.width() - 2, *wordings)
                draw_text(painter, stretch, text, font, ink_on(colour))

    def _paint_rewards(self, painter: QPainter) -> None:
        """As numbers; or where they do not fit, as signs."""
        colours = theme.palette()
        for cell, reward in self.grid.rewards.items():
            if cell in self.grid.walls:
                continue
            text, centre = reward_text(reward), self.centre(cell)
            colour = colours.signed[-1 if reward > 0 else 0] if reward else colours.ink
            if self.side >= px(16) and width_of(text, self._font) <= self.cell_width - 2:
                self._paint_label(painter, cell, text, colour)
            elif reward:
                bar = QRectF(-0.35, -0.11, 0.7, 0.22)
                for each in (bar, QRectF(-0.11, -0.35, 0.22, 0.7))[: 1 + (reward > 0)]:
                    scaled = QRectF(each.topLeft() * self.side, each.size() * self.side)
                    painter.fillRect(scaled.translated(centre), QColor(colour))

    def _paint_start(self, painter: QPainter, cell: Cell) -> None:
        accent, box = theme.palette().accent, self.rect_of(cell)
        painter.setPen(theme.pen(accent, theme.MEDIUM if self._detailed else theme.THIN))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box.adjusted(1, 1, -1, -1))
        if self.side >= px(34):
            corner = box.topLeft() + QPointF(px(9), px(11))
            draw_text(painter, corner, "S", theme.font(theme.SMALL, bold=True), accent)

    def _paint_jump(self, painter: QPainter, cell: Cell, to: Cell, reward: float) -> None:
        colours, start, end = theme.palette(), self.centre(cell), self.centre(to)
        labelled = (
            self.side >= px(_SMALLEST_LABELLED) and len(self.grid.jumps) <= _MOST_LABELLED_JUMPS
        )
        if cell != to:
            along = (end - start) / QLineF(start, end).length() * self.side
            width = theme.MEDIUM if labelled else theme.THIN
            tail = start + along * 0.3 * labelled
            draw_arrow(painter, tail, end - along * 0.1, colours.signed[-1], width, self.side * 0.3)
        if labelled:
            self._paint_label(painter, cell, reward_text(reward), colours.signed[-1])

    def _paint_label(self, painter: QPainter, cell: Cell, text: str, colour: str) -> None:
        """On a plate, where the cell beneath may be any colour."""
        width, height = width_of(text, self._font) + px(4), self._font.pixelSize() + px(2)
        plate = box_around(self.centre(cell), width, height)
        if cell not in self.grid.terminals:
            draw_rounded(painter, plate, px(4), theme.palette().heat[0])
        draw_text(painter, plate, text, self._font, colour)


def wind_room(grid: Grid) -> int:
    return px(_WIND_HEIGHT) * bool(grid.wind)


def heading(move: str) -> QPointF:
    """A direction on screen, of length 1; or of none, for staying."""
    down, right = ALL_MOVES[move]
    return QPointF(right, down) / (math.hypot(down, right) or 1)


def within_names(grid: Grid, box: QRectF) -> QRectF:
    """What is left of `box` for a board whose rows and columns are named."""
    left = width_of(f"r{grid.rows - 1}", theme.font(theme.SMALL)) + px(6)
    return box.adjusted(left, px(3), -px(3), -px(21) - wind_room(grid))


def _stride(needed: float, pitch: float) -> int:
    return max(1, int(round_up(needed / pitch)))


def _crisp(length: float) -> float:
    """Whole pixels keep the ruling even; tiny cells cannot spare the fraction."""
    return float(int(length)) if length >= 8 else length
