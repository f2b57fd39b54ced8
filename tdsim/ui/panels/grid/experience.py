"""A gridworld: the agent, the way that it came, and the traces that it left."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import atan2, degrees

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.strip import has_traces
from tdsim.engine.replay.history import RECENT_STEPS
from tdsim.model.arrays import Floats
from tdsim.model.notation.formula import brief, figure
from tdsim.model.processes.grid import ALL_MOVES, MOVES, Cell, Grid, GridStep, cell_name
from tdsim.ui.panels.common.experience import ExperienceView, reward_text
from tdsim.ui.panels.common.learning import Landmarks, StatePlace
from tdsim.ui.panels.common.readouts import state_readout
from tdsim.ui.panels.grid.board import Board, within_names
from tdsim.ui.panels.grid.cells import grid_of, grid_step
from tdsim.ui.plotting.cell_maps import (
    KEY_WIDTH,
    Pixels,
    draw_numbers,
    draw_upright_key,
    fitting_font,
)
from tdsim.ui.plotting.wording import fitting_text
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import ColourScale, Line, box_around, draw_arrow, draw_disc, draw_text
from tdsim.ui.theme.theme import px

GRID_HEIGHT = 2.1  # for `room`
_FRESH_STEPS = 8  # the end of the path, which is drawn boldly
_NAMES, _NOTE = 23, 18  # the heights of the rows beneath the board
_NOTES = ("lines: the path so far    red: bumped into a wall", "lines: path   red: bump", "")
_LINING = 2  # added to the width of a line, to set it off from the cells


def _bumps(grid: Grid, cell: Cell, move: str) -> bool:
    """Wind or ice can also leave the agent where it was."""
    return move in MOVES and replace(grid, wind={}).destination(cell, move) == cell


def draw_lined_arrow(
    painter: QPainter, tail: QPointF, tip: QPointF, width: float, bend: float
) -> None:
    """In ink with an even lining, so that it shows on a cell of any colour."""
    colours, along = theme.palette(), QLineF(tail, tip)
    heading = QLineF.fromPolar(1, along.angle() - degrees(atan2(4 * bend, along.length()))).p2()
    # A thicker arrow has a longer head. On the same tip, that would show as a second one.
    lead = heading * 1.5 * theme.pen(colours.card, _LINING).widthF()
    draw_arrow(painter, tail, tip + lead, colours.card, width + _LINING, bend)
    draw_arrow(painter, tail, tip, colours.ink, width, bend)


class GridView(ExperienceView):
    needs_trace_key = shows_estimates = False
    usual_room = 0.72, GRID_HEIGHT

    @property
    def board(self) -> Board:
        return self.kept_layout(self.scene.environment, self._make_board)

    def _make_board(self) -> Board:
        room = within_names(grid_of(self.scene.environment), QRectF(self.surface.rect()))
        return Board.of(self.scene.environment, room.adjusted(0, 0, -px(KEY_WIDTH), 0))

    def cell_after(self, step: int) -> Cell:
        """Where the agent is after so many steps: at the end, in a terminal cell."""
        states, board = self.frame.episode.states, self.board
        if states[step] < len(board.cells):
            return board.cells[int(states[step])]
        return self._step(step).landing

    def _step(self, step: int) -> GridStep:
        left = int(self.frame.episode.states[step - 1])
        return grid_step(self.scene.environment, left, int(self.frame.rows[step]))

    def paint(self, painter: QPainter, box: QRectF) -> None:
        board, (levels, scale) = self.board, self.trace_colours()
        fills = scale.pixels(levels)
        board.paint_ground(painter, fills)
        self._paint_path(painter, board)
        self._paint_markings(painter)
        if has_traces(self.frame):
            self._paint_key(painter, scale)
        self._paint_levels(painter, board, levels, fills)
        self._paint_step(painter, board)
        here = board.centre(self.cell_after(self.frame.step))
        agent = box_around(here, board.side / 2, board.side / 2)
        size = min(max(theme.SMALL, board.side / px(5)), theme.HEADLINE)
        corner = QPointF(0, box.bottom() * (agent.center().y() < box.center().y()))  # the farther
        self.paint_learning(painter, Landmarks(self._state_place, agent, None, corner, size))

    def _state_place(self, state: int) -> StatePlace | None:
        board = self.board
        if state == len(board.cells):
            return None
        centre = board.centres[state]
        amount_at = centre - QPointF(0, board.side * 0.38) if board.side >= px(40) else None
        return StatePlace(box_around(centre, board.side * 0.4, board.side * 0.4), amount_at)

    def _paint_markings(self, painter: QPainter) -> None:
        self.board.paint_markings(painter)
        self.board.paint_names(painter)
        below = QRectF(0, self.board.bottom + px(_NAMES), self.surface.width(), px(_NOTE))
        if below.bottom() <= self.surface.height():
            font = theme.font(theme.SMALL)
            note = fitting_text(font, below.width(), *_NOTES)
            draw_text(painter, below, note, font, theme.palette().muted)

    def _paint_key(self, painter: QPainter, scale: ColourScale) -> None:
        beside = QRectF(self.board.rect)
        beside.setHeight(min(max(beside.height(), px(90)), self.surface.height()))
        beside.moveCenter(self.board.rect.center())
        ticks = [(level, brief(level)) for level in (0, scale.high / 2, scale.high)]
        draw_upright_key(painter, beside, "E(s)", scale, (0, scale.high), ticks)

    def _paint_path(self, painter: QPainter, board: Board) -> None:
        """Jumps and falls are left out, since they have arrows of their own."""
        step, colours = self.frame.step, theme.palette()
        states = self.frame.episode.states[max(0, step - RECENT_STEPS) : step].tolist()
        moves, centres = list(pairwise(states)), board.centres
        if board.grid.cliffs:
            rewards = self.frame.episode.rewards[step - len(moves) : step].tolist()
            fall = board.grid.start, board.grid.cliff_reward
            paid = zip(moves, rewards, strict=True)
            moves = [(a, b) for (a, b), reward in paid if (board.cells[b], reward) != fall]
        roomy = board.side >= px(20)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        old, bold = (theme.THIN, theme.MEDIUM) if roomy else (theme.HAIRLINE, theme.THIN)
        for stretch, pen in (
            (moves[:-_FRESH_STEPS], theme.pen(colours.heat[3], old)),
            (moves[-_FRESH_STEPS:], theme.pen(colours.card, bold + _LINING * roomy)),
            (moves[-_FRESH_STEPS:], theme.pen(colours.ink, bold)),
        ):
            walked = {
                (min(a, b), max(a, b))
                for a, b in set(stretch)
                if a != b and board.cells[a] not in board.grid.jumps
            }
            painter.setPen(pen)
            painter.drawLines([QLineF(centres[a], centres[b]) for a, b in walked])
        painter.restore()

    def _paint_levels(self, painter: QPainter, board: Board, levels: Floats, fills: Pixels) -> None:
        """In the corner, clear of the path, if they fit there."""
        if not (font := fitting_font("0.00", board.side / 2, board.side * 0.3)):
            return
        inset = QPointF(font.pixelSize() * 1.35, font.pixelSize() * 0.75)
        corner = QPointF(board.cell_width, board.cell_height) / 2 - inset
        numbers = (
            (board.centres[s] + corner, figure(levels.item(s), 2), fills.item(s))
            for s in (levels >= 0.005).nonzero()[0].tolist()
        )
        draw_numbers(painter, font, numbers)

    def _paint_step(self, painter: QPainter, board: Board) -> None:
        step, colours = self.frame.step, theme.palette()
        start, end = (board.centre(self.cell_after(t)) for t in (max(0, step - 1), step))
        radius, progress = max(board.side * 0.2, px(4)), self.motion.glide
        at = start + (end - start) * progress
        width = theme.THICK if board.side >= px(30) else theme.THIN
        move, landing = self._step(step) if step else GridStep("stay", self.cell_after(0))
        if landing in board.grid.cliffs:
            edge = board.centre(landing)
            draw_lined_arrow(painter, start, edge, width, 0)
            draw_arrow(painter, edge, end, colours.warning, width, board.side * 0.3)
            at = start + (edge - start) * 2 * progress if progress < 0.5 else end
        elif start != end:
            along = (end - start) / QLineF(start, end).length()
            tip, bend = end - along * (radius + px(2)), move not in ALL_MOVES
            tail = start + along * board.side * 0.3 * bend  # a jump starts clear of its reward
            draw_lined_arrow(painter, tail, tip, width, board.side * 0.3 * bend)
        elif _bumps(board.grid, landing, move):  # it bounces back
            down, right = MOVES[move]
            ahead, aside = QPointF(right, down), QPointF(down, right) * board.side * 0.3
            edge = end + QPointF(right * board.cell_width, down * board.cell_height) / 2
            painter.setPen(theme.pen(colours.warning, width + 1.5))
            painter.drawLine(edge - aside, edge + aside)
            at += ahead * board.side * 0.3 * (1 - abs(2 * progress - 1))
        draw_disc(painter, at, radius, colours.ink, colours.card, theme.THIN)

    def readout(self, at: QPointF) -> Sequence[Line]:
        board, grid = self.board, self.board.grid
        if (cell := board.cell_at(at)) is None:
            return ()
        if cell in grid.walls:
            return [Line(f"{cell_name(cell)}: wall")]
        if cell in grid.cliffs:
            pay = reward_text(grid.cliff_reward)
            return [Line(f"{cell_name(cell)}: cliff"), Line(f"Pays {pay}, and leads to the start")]
        if (state := board.state_at(at)) is None:
            kind = "terminal" if cell in grid.terminals else "out of reach"
            lines = [Line(f"{cell_name(cell)}: {kind}")]
        else:
            lines = state_readout(self.frame, state)
            if has_traces(self.frame):
                trace = figure(self.trace_colours()[0][state])
                lines.append(Line(f"Trace: {trace}", self.scene.chosen))
        if cell in grid.rewards:
            lines.append(Line(f"Entering pays {reward_text(grid.rewards[cell])}"))
        if cell in grid.jumps:
            to, reward = grid.jumps[cell]
            lines.append(Line(f"Jumps to {cell_name(to)}, paying {reward_text(reward)}"))
        elif cell in board.arrows:
            lines.append(Line(f"Policy: {' or '.join(board.arrows[cell])}"))
        if grid.wind.get(cell[1]):
            lines.append(Line(f"Wind: {grid.wind[cell[1]]}{' ± 1' * grid.gusty} upwards"))
        return lines
