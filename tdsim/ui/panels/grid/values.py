"""Each learner's values painted on the grid, beside the truth."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.model.arrays import Floats
from tdsim.model.documents.scene import Scene
from tdsim.model.notation.formula import figure
from tdsim.model.processes.environment import Environment
from tdsim.ui.panels.common.state_maps import StateMapsView
from tdsim.ui.panels.grid.board import Board, within_names
from tdsim.ui.panels.grid.cells import grid_of
from tdsim.ui.panels.grid.experience import GRID_HEIGHT
from tdsim.ui.plotting.cell_maps import (
    KEY_WIDTH,
    TITLE_HEIGHT,
    draw_note,
    draw_numbers,
    draw_outline,
    draw_title,
    draw_upright_key,
    fills_for,
    fitting_font,
    key_ticks,
    signed_scale,
)
from tdsim.ui.plotting.value_ranges import value_range
from tdsim.ui.plotting.wording import NO_RETURNS, lacks_returns
from tdsim.ui.theme.painting import width_of
from tdsim.ui.theme.theme import px

_STRETCH = 1.7  # numbers are wider than they are high
_STRETCHED_SIDES = (14, 52)  # smaller cells hold no number anyway, and larger ones need no help


def _arranged(environment: Environment, box: QRectF, count: int, columns: int) -> list[Board]:
    rows = math.ceil(count / columns)
    width, height = box.width() / columns, box.height() / rows
    boards = []
    for i in range(count):
        tile = QRectF(i % columns * width, i // columns * height, width, height)
        room = within_names(grid_of(environment), tile).adjusted(0, px(TITLE_HEIGHT), -px(5), 0)
        square = Board.of(environment, room)
        helps = px(_STRETCHED_SIDES[0]) <= square.side < px(_STRETCHED_SIDES[1])
        boards.append(Board.of(environment, room, _STRETCH) if helps else square)
    return boards


def _maps_in(scene: Scene) -> int:
    return len(scene.learners) + 1 + scene.environment.is_off_policy


def _merit(boards: list[Board]) -> tuple[bool, float, float]:
    """Room for numbers comes first, and then size."""
    board = boards[0]
    numbered = fitting_font("−0.0", board.cell_width, board.cell_height) is not None
    return numbered, board.side, board.cell_width


class GridValuesView(StateMapsView):
    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        abreast = min(_maps_in(scene), 3)  # more maps take a second row
        return 0.5 * abreast, GRID_HEIGHT

    @property
    def boards(self) -> list[Board]:
        """One for each learner and then for each truth, in rows that make cells largest."""
        return self.kept_layout((self.scene.environment, _maps_in(self.scene)), self._make_boards)

    def _make_boards(self) -> list[Board]:
        count, box = _maps_in(self.scene), QRectF(self.surface.rect())
        box.adjust(0, 0, -px(KEY_WIDTH), 0)
        ways = (_arranged(self.scene.environment, box, count, n) for n in range(count, 0, -1))
        return max(ways, key=_merit)

    def redraw(self) -> None:
        idle = [number for number in self.frame.tracks if lacks_returns(self.frame, number)]
        wordings = (f"Monte-Carlo: {NO_RETURNS}", f"MC: {NO_RETURNS}", "MC: no returns")
        self.caption.set_text(*(wordings if idle else ("",)), learner=next(iter(idle), None))
        super().redraw()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        present = int(self.frame.episode.states[self.frame.step])
        self._paint_labels(painter)
        for board, shown in zip(self.boards, self.value_maps(), strict=True):
            if shown.values is None:
                draw_note(painter, board.rect, *shown.why_blank)
                continue
            self._paint_values(painter, board, shown.values)
            for state, colour in self.highlights(present):
                draw_outline(painter, board.rect_of(board.cells[state]), colour)

    def _paint_labels(self, painter: QPainter) -> None:
        boards, span = self.boards, value_range(self.scene)
        estimates = np.concatenate([track.values for track in self.frame.tracks.values()])
        whole = boards[0].rect
        for board, shown in zip(boards, self.value_maps(), strict=True):
            around = board.rect.adjusted(-px(12), -px(2), px(12), 0)
            draw_title(painter, around, *shown.names, learner=shown.learner)
            board.paint_names(painter)
            whole = whole.united(board.rect)
        whole.adjust(0, -px(TITLE_HEIGHT - 3), 0, px(7))
        ticks = key_ticks(span, whole.height() / px(36), estimates)
        draw_upright_key(painter, whole, "V(s)", signed_scale(*span), span, ticks)

    def _paint_values(self, painter: QPainter, board: Board, values: Floats) -> None:
        low, high = value_range(self.scene)
        fills = fills_for(values, signed_scale(low, high))
        board.paint_ground(painter, fills)
        reach = max(abs(low), abs(high))
        if self.scene.environment.decimals(0):  # tiny values, which take an exponent
            texts = [self.value_text(value, 1) for value in values.tolist()]
            sample = self.value_text(-0.99 * reach, 1)
            if font := fitting_font(sample, board.cell_width, board.cell_height):
                draw_numbers(painter, font, zip(board.centres, texts, fills.tolist(), strict=True))
            return
        whole_digits = len(str(int(reach * 0.999)))
        for decimals in range(max(0, 3 - whole_digits), -(reach >= 10), -1):
            sample = "−" * (low < 0) + f"{10**whole_digits - 1:.{decimals}f}"
            width = board.cell_width - px(3) * (
                decimals > 1
            )  # a second decimal only with room to spare
            if font := fitting_font(sample, width, board.cell_height):
                texts = [_number(value, decimals) for value in values.tolist()]
                for i, text in enumerate(texts):  # a value far off the scale
                    if len(text) > len(sample) and width_of(text, font) > board.cell_width:
                        texts[i] = "…"
                draw_numbers(painter, font, zip(board.centres, texts, fills.tolist(), strict=True))
                return

    def state_at(self, at: QPointF) -> int | None:
        found = (board.state_at(at) for board in self.boards)
        return next((state for state in found if state is not None), None)

    def neighbour(self, state: int, right: int, down: int) -> int:
        return self.boards[0].neighbour(state, right, down)


def _number(value: float, decimals: int) -> str:
    usual = abs(value) < 1e5
    return f"{value:z.{decimals}f}".replace("-", "−") if usual else figure(value)
