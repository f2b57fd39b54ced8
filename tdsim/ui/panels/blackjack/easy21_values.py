"""Easy21's values as a heat map for each learner, beside the truth."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.hand import present_state
from tdsim.ui.panels.blackjack.maps import CardMaps, neighbour_on_maps
from tdsim.ui.panels.common.state_maps import StateMapsView
from tdsim.ui.plotting.cell_maps import (
    KEY_WIDTH,
    TITLE_HEIGHT,
    draw_note,
    draw_outline,
    draw_title,
    draw_upright_key,
    fills_for,
    signed_scale,
)
from tdsim.ui.plotting.scales import linear_ticks
from tdsim.ui.theme.theme import px

_SPAN = -1.0, 1.0


class Easy21ValuesView(StateMapsView):
    usual_room = 1.7, 2.4

    @property
    def _boxes(self) -> list[QRectF]:
        """One for each learner, and then for each truth."""
        count = len(self.value_maps())
        width = (self.surface.width() - px(KEY_WIDTH)) / count
        box = QRectF(0, px(TITLE_HEIGHT), width - px(4), self.surface.height() - px(TITLE_HEIGHT))
        return [box.translated(i * width, 0) for i in range(count)]

    def _maps_in(self, box: QRectF) -> CardMaps:
        return CardMaps(self.scene.environment, box)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        scale = signed_scale(*_SPAN)
        for tile, shown in zip(self._boxes, self.value_maps(), strict=True):
            draw_title(painter, tile, *shown.names, learner=shown.learner)
            if shown.values is None:
                draw_note(painter, tile, *shown.why_blank)
                continue
            (maps := self._maps_in(tile)).paint(painter, fills_for(shown.values, scale))
            for state, colour in self.highlights(present_state(self.frame)):
                draw_outline(painter, maps.rect_of(state), colour)
        draw_upright_key(painter, self._boxes[-1], "V(s)", scale, _SPAN, linear_ticks(*_SPAN, 4))

    def state_at(self, at: QPointF) -> int | None:
        return next((self._maps_in(b).state_at(at) for b in self._boxes if b.contains(at)), None)

    def neighbour(self, state: int, right: int, down: int) -> int:
        return neighbour_on_maps(self.scene.environment, state, right, down)
