"""A grid's policy as arrows, over wedges that are coloured by the moves' values."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from tdsim.model.arrays import Floats
from tdsim.model.processes.environment import Environment
from tdsim.ui.panels.control.action_map import ActionMap
from tdsim.ui.panels.grid.board import heading, within_names
from tdsim.ui.panels.grid.cells import grid_of
from tdsim.ui.panels.policy.policy_map import PolicyMap
from tdsim.ui.plotting.axes import Span
from tdsim.ui.plotting.cell_maps import KEY_WIDTH, draw_upright_key, key_ticks, signed_scale
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px

_FAINTEST = 0.25  # of the ink, for an arrow that is hardly ever taken


class GridPolicyMap(PolicyMap):
    hints = "Click a cell’s side to turn its arrow, or drag a route", "Click or drag to turn arrows"

    def __init__(self, environment: Environment, box: QRectF) -> None:
        super().__init__(environment, box)
        room = within_names(grid_of(environment), box).adjusted(0, 0, -px(KEY_WIDTH + 14), 0)
        self._map = ActionMap(environment, room)
        self.board = self._map.board

    def paint(self, painter: QPainter, policy: Floats, values: Floats, span: Span) -> None:
        scale, board = signed_scale(*span), self.board
        self._map.paint_values(painter, values, scale)
        shares = policy / self.actions.largest(policy)[self.actions.state_of_pair]
        strengths = (_FAINTEST + (1 - _FAINTEST) * shares).round(1).tolist()
        inks = (theme.faint(theme.palette().ink, each) for each in strengths)
        self._map.paint_arrows(painter, policy > 0, inks, bold=True)
        board.paint_markings(painter, policy=False)
        board.paint_names(painter)
        ticks = key_ticks(span, board.rect.height() / px(45), values)
        draw_upright_key(painter, board.rect, "Q(s, a)", scale, span, ticks)

    def rect_of(self, state: int) -> QRectF:
        return self.board.rect_of(self.board.cells[state])

    def pair_at(self, at: QPointF, policy: Floats) -> int | None:
        if (state := self.board.state_at(at)) is None:
            return None
        wedges, pairs = self._map.wedges, self.actions.pairs_of(state)[::-1]  # staying lies on top
        return next(
            (p for p in pairs if wedges[p].containsPoint(at, Qt.FillRule.OddEvenFill)), None
        )

    def pairs_along(self, points: Sequence[QPointF], policy: Floats) -> list[int]:
        """Each cell that is left points to the next."""
        route = (cell for cell, _ in groupby(filter(None, map(self.board.cell_at, points))))
        return [
            self._pair_towards(state, self.board.centre(to) - self.board.centre(cell))
            for cell, to in pairwise(route)
            if (state := int(self.board.states[cell])) >= 0
        ]

    def neighbour(self, state: int, right: int, down: int) -> int:
        return self.board.neighbour(state, right, down)

    def _pair_towards(self, state: int, way: QPointF) -> int:
        moves, pairs = self._map.moves, self.actions.pairs_of(state)
        return max(pairs, key=lambda pair: QPointF.dotProduct(heading(moves[pair]), way))
