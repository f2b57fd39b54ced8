"""A card game's policy as maps of hit and stick, beside maps of which is worth more."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.model.arrays import Floats
from tdsim.model.processes.environment import Environment
from tdsim.ui.panels.blackjack.maps import CardMaps, hands_of, neighbour_on_maps
from tdsim.ui.panels.policy.policy_map import PolicyMap
from tdsim.ui.plotting.axes import Span
from tdsim.ui.plotting.cell_maps import (
    KEY_WIDTH,
    TITLE_HEIGHT,
    draw_numbers,
    draw_title,
    draw_upright_key,
    fills_for,
    signed_scale,
)
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px

_STICK = 1  # its place among a state's two actions
_DEPTH = 0.6  # of the colour of a certain action
_TICKS = [(-1.0, "−1"), (-0.5, "hit"), (0.0, "0"), (0.5, "stick"), (1.0, "1")]


class CardPolicyMap(PolicyMap):
    hints = "Click or drag to switch between H, hit, and S, stick", "Click to hit or stick"

    def __init__(self, environment: Environment, box: QRectF) -> None:
        super().__init__(environment, box)
        first = box.adjusted(0, 0, -px(KEY_WIDTH + 8), 0)
        stacked = len(hands_of(environment)) > 1 and first.width() < 2.2 * first.height()
        step = QPointF(0, first.height() / 2) if stacked else QPointF(first.width() / 2, 0)
        first.adjust(0, px(TITLE_HEIGHT), -step.x(), -step.y())
        self._boxes = first, first.translated(step)
        self.maps = [CardMaps(environment, each) for each in self._boxes]

    def paint(self, painter: QPainter, policy: Floats, values: Floats, span: Span) -> None:
        scale, sticking = signed_scale(-1, 1), policy[_STICK::2]
        gaps = values[_STICK::2] - values[::2]
        titles = ("Hit or stick",), ("The better action: Q(stick) − Q(hit)", "Q(stick) − Q(hit)")
        shades = (2 * sticking - 1) * _DEPTH, gaps
        letters = (
            np.select(
                [sticking == 0, sticking == 1, sticking < 0.5, sticking > 0.5], [*"HShs"], "?"
            ),
            np.select([gaps < 0, gaps > 0], ["H", "S"], ""),
        )
        for i, (maps, box) in enumerate(zip(self.maps, self._boxes, strict=True)):
            draw_title(painter, box, *titles[i])
            maps.paint(painter, fills := fills_for(shades[i], scale))
            cell = maps.rect_of(0)
            side = min(cell.width(), cell.height()) / theme.current().scale
            if side >= theme.SMALL - 2:
                centres = (maps.rect_of(state).center() for state in range(len(fills)))
                marks = zip(centres, letters[i].tolist(), fills.tolist(), strict=True)
                draw_numbers(painter, theme.font(min(side * 0.85, theme.TITLE)), marks)
        draw_upright_key(painter, self._boxes[1], "", scale, (-1, 1), _TICKS)

    def rect_of(self, state: int) -> QRectF:
        return self.maps[0].rect_of(state)

    def _state_at(self, at: QPointF) -> int | None:
        found = (maps.state_at(at) for maps in self.maps)
        return next((state for state in found if state is not None), None)

    def pair_at(self, at: QPointF, policy: Floats) -> int | None:
        """Of the state's two actions, the less likely one, so that a click switches."""
        if (state := self._state_at(at)) is None:
            return None
        return min(self.actions.pairs_of(state), key=policy.item)

    def pairs_along(self, points: Sequence[QPointF], policy: Floats) -> list[int]:
        """Every state on the way gets the action that a click would have given the first."""
        pairs = super().pairs_along(points, policy)
        return [pair - pair % 2 + pairs[0] % 2 for pair in pairs]

    def neighbour(self, state: int, right: int, down: int) -> int:
        return neighbour_on_maps(self.environment, state, right, down)
