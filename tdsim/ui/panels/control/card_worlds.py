"""A card game's learned policies beside the optimal one, as maps of where to hit and to stick."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.model.arrays import Floats
from tdsim.ui.panels.blackjack.maps import CardMaps, hands_of
from tdsim.ui.panels.control.worlds import OPTIMAL, WorldsView
from tdsim.ui.plotting.cell_maps import draw_note, draw_outline, signed_scale, why_no_truth
from tdsim.ui.plotting.charting import fill, first_fitting, label_width, stroke, write
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import RIGHT, ink_on
from tdsim.ui.theme.theme import px

_PALEST, _DEEPEST = 0.4, 0.85  # shares of the colour scale, for gaps in value from 0 to 1


def _shades(action_values: Floats) -> Floats:
    """By state: negative to hit, positive to stick, and the further from 0 the clearer the case."""
    gaps = np.nan_to_num(action_values[1::2] - action_values[::2])
    shades: Floats = np.sign(gaps) * np.interp(abs(gaps), (0, 1), (_PALEST, _DEEPEST))
    return shades


class CardWorldsView(WorldsView):
    title = "Greedy policies"
    usual_room = 1.7, 1.15

    def aspect_ratio(self) -> float:
        return 0.7 * len(hands_of(self.scene.environment))

    def tile_numbers(self) -> list[int]:
        return [*super().tile_numbers(), OPTIMAL]

    def state_at(self, at: QPointF, box: QRectF, number: int) -> int | None:
        return CardMaps(self.scene.environment, box).state_at(at)

    def paint_world(self, painter: QPainter, box: QRectF, number: int) -> None:
        optimum, track = self.prepared.optimum, self.prepared.tracks.get(number)
        if not (source := track or optimum):
            draw_note(painter, box, *why_no_truth(self.frame))
            return
        shades, scale = _shades(source.action_values), signed_scale(-1, 1)
        wrong = np.zeros(len(shades), np.bool_)
        if optimum:
            wrong = np.where(shades < 0, ~optimum.best[::2], (shades > 0) & ~optimum.best[1::2])
        maps = CardMaps(self.scene.environment, box)
        maps.paint(painter, scale.pixels(shades))
        for state in np.flatnonzero(wrong).tolist():
            _paint_cross(painter, maps.rect_of(state), ink_on(scale.colour(shades[state])))
        if track and not self.hides("agent"):  # once the hand is over, its last decision
            present = track.episode.states[min(track.step, track.episode.steps - 1)]
            draw_outline(painter, maps.rect_of(int(present)), theme.palette().ink)

    def paint_key(self, painter: QPainter, box: QRectF) -> None:
        colours, scale, x, y = theme.palette(), signed_scale(-1, 1), box.right(), box.center().y()
        entries: list[tuple[str, float | None]] = [("hit", -0.6), ("stick", 0.6), ("tie", 0)]
        entries += [("not optimal", None)] * bool(self.prepared.optimum)
        for text, shade in reversed(entries):
            write(painter, QPointF(x, y), text, colours.muted, RIGHT)
            swatch = QRectF(x - label_width(text) - px(19), y - px(7), px(14), px(14))
            if shade is None:
                _paint_cross(painter, swatch, colours.ink)
            else:
                fill(painter, [swatch], scale.colour(shade))
            x = swatch.left() - px(12)
        note = first_fitting(x - box.left(), "deeper: a wider gap in Q")
        write(painter, QPointF(x, y), note, colours.muted, RIGHT)


def _paint_cross(painter: QPainter, cell: QRectF, colour: str) -> None:
    across, down = min(cell.width() * 0.26, px(6)), min(cell.height() * 0.36, cell.width() * 0.26)
    arms = (QPointF(min(across, 2 * down), down * sign) for sign in (1, -1))
    stroke(
        painter, [QLineF(cell.center() - a, cell.center() + a) for a in arms], colour, theme.THIN
    )
