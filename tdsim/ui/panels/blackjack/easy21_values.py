"""Easy21's values as a heat map for each learner, beside the truth."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.hand import present_state
from tdsim.ui.panels.blackjack.maps import CardMaps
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
    why_blank,
)
from tdsim.ui.plotting.scales import linear_ticks
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px

_SPAN = -1.0, 1.0


class Easy21ValuesView(StateMapsView):
    usual_room = 1.7, 2.4

    @property
    def _boxes(self) -> list[QRectF]:
        """One for each learner, and then for each truth."""
        count = len(self.titles())
        width = (self.surface.width() - px(KEY_WIDTH)) / count
        box = QRectF(0, px(TITLE_HEIGHT), width - px(4), self.surface.height() - px(TITLE_HEIGHT))
        return [box.translated(i * width, 0) for i in range(count)]

    def _maps_in(self, box: QRectF) -> CardMaps:
        return CardMaps(self.scene.environment, box)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        frame, scale, colours = self.frame, signed_scale(*_SPAN), theme.palette()
        every = [*(track.values for track in frame.tracks.values()), *(v for _, v in self.truths())]
        for tile, (number, names), values in zip(self._boxes, self.titles(), every, strict=True):
            above = QRectF(tile.left(), 0, tile.width(), tile.top())
            draw_title(painter, above, *names, learner=number)
            if values is None:
                draw_note(painter, tile, *self.why_no_truth())
            elif number and (why := why_blank(frame.tracks[number])):
                draw_note(painter, tile, *why)
            else:
                (maps := self._maps_in(tile)).paint(painter, fills_for(values, scale))
                if self.chosen_state is not None:
                    draw_outline(painter, maps.rect_of(self.chosen_state), colours.accent)
                draw_outline(painter, maps.rect_of(present_state(frame)), colours.ink)
        draw_upright_key(painter, self._boxes[-1], "V(s)", scale, _SPAN, linear_ticks(*_SPAN, 4))

    def state_at(self, at: QPointF) -> int | None:
        return next((self._maps_in(b).state_at(at) for b in self._boxes if b.contains(at)), None)

    def neighbour(self, state: int, right: int, down: int) -> int:
        return self._maps_in(self._boxes[0]).neighbour(state, right, down)
