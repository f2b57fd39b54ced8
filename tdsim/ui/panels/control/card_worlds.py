"""A card game's learned policies beside the optimal one, as maps of where to hit and to stick."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.model.arrays import Floats
from tdsim.model.environments import blackjack, easy21
from tdsim.model.processes.drawings import Cards
from tdsim.ui.panels.control.worlds import OPTIMAL, WorldsView
from tdsim.ui.plotting.cell_maps import draw_note, draw_outline, signed_scale, why_no_truth
from tdsim.ui.plotting.charting import fill, first_fitting, label_width, stroke, write
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import RIGHT, ink_on
from tdsim.ui.theme.theme import px

_CARDS = 10  # that the dealer may show
_LINE, _LEFT = 18, 24  # room for the names around a map
_PALEST, _DEEPEST = 0.4, 0.85  # shares of the colour scale, for gaps in value from 0 to 1


class Sheet(NamedTuple):
    """A map of states that are numbered by the player's sum, and then by the dealer's card."""

    names: tuple[str, ...]
    first_state: int
    sums: range
    first_card: str

    @property
    def states(self) -> slice:
        return slice(self.first_state, self.first_state + len(self.sums) * _CARDS)


_BLACKJACK = (
    Sheet(("no usable ace", "hard"), 0, blackjack.TOTALS, "A"),
    Sheet(("usable ace", "soft"), len(blackjack.TOTALS) * _CARDS, blackjack.TOTALS, "A"),
)
_EASY21 = (Sheet(("player’s sum against dealer’s card", "sum v dealer"), 0, easy21.SUMS, "1"),)


def _shades(action_values: Floats) -> Floats:
    """By state: negative to hit, positive to stick, and the further from 0 the clearer the case."""
    gaps = np.nan_to_num(action_values[1::2] - action_values[::2])
    shades: Floats = np.sign(gaps) * np.interp(abs(gaps), (0, 1), (_PALEST, _DEEPEST))
    return shades


class CardWorldsView(WorldsView):
    title = "Greedy policies"
    usual_room = 1.7, 1.15

    @property
    def _sheets(self) -> tuple[Sheet, ...]:
        return _BLACKJACK if isinstance(self.scene.environment.drawing, Cards) else _EASY21

    def shape(self) -> float:
        return 0.7 * len(self._sheets)

    def numbers(self) -> list[int]:
        return [*super().numbers(), OPTIMAL]

    def _boxes(self, box: QRectF) -> list[tuple[Sheet, QRectF]]:
        width = box.width() / len(self._sheets)
        inner = QRectF(box.left(), box.top(), width, box.height())
        inner.adjust(px(_LEFT), px(_LINE), -px(2), -px(_LINE))
        inner.setHeight(max(1, min(inner.height(), inner.width() * 2.5)))
        return [(sheet, inner.translated(i * width, 0)) for i, sheet in enumerate(self._sheets)]

    def state_at(self, at: QPointF, box: QRectF, number: int) -> int | None:
        for sheet, area in self._boxes(box):
            row = (area.bottom() - at.y()) / area.height() * len(sheet.sums)
            column = (at.x() - area.left()) / max(area.width(), 1) * _CARDS
            if 0 <= row < len(sheet.sums) and 0 <= column < _CARDS:
                return sheet.first_state + int(row) * _CARDS + int(column)
        return None

    def paint_world(self, painter: QPainter, box: QRectF, number: int) -> None:
        optimum, track = self.prepared.optimum, self.prepared.tracks.get(number)
        if not (source := track or optimum):
            draw_note(painter, box, *why_no_truth(self.frame))
            return
        shades, scale = _shades(source.action_values), signed_scale(-1, 1)
        wrong = np.zeros(len(shades), np.bool_)
        if optimum:
            wrong = np.where(shades < 0, ~optimum.best[::2], (shades > 0) & ~optimum.best[1::2])
        for sheet, area in self._boxes(box):
            scale.draw_cells(painter, area, shades[sheet.states].reshape(-1, _CARDS)[::-1])
            _paint_names(painter, sheet, area)
            for place in np.flatnonzero(wrong[sheet.states]).tolist():
                ink = ink_on(scale.colour(shades[sheet.first_state + place]))
                _paint_cross(painter, _cell(sheet, area, place), ink)
            if track:  # once the hand is over, where it made its last decision
                state = track.episode.states[min(track.step, track.episode.steps - 1)]
                if sheet.states.start <= state < sheet.states.stop:
                    cell = _cell(sheet, area, int(state) - sheet.first_state)
                    draw_outline(painter, cell, theme.palette().ink)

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


def _cell(sheet: Sheet, area: QRectF, place: int) -> QRectF:
    row, column = divmod(place, _CARDS)
    width, height = area.width() / _CARDS, area.height() / len(sheet.sums)
    return QRectF(area.left() + column * width, area.bottom() - (row + 1) * height, width, height)


def _paint_cross(painter: QPainter, cell: QRectF, colour: str) -> None:
    across, down = min(cell.width() * 0.26, px(6)), min(cell.height() * 0.36, cell.width() * 0.26)
    arms = (QPointF(min(across, 2 * down), down * sign) for sign in (1, -1))
    stroke(
        painter, [QLineF(cell.center() - a, cell.center() + a) for a in arms], colour, theme.THIN
    )


def _paint_names(painter: QPainter, sheet: Sheet, area: QRectF) -> None:
    muted, rows = theme.palette().muted, len(sheet.sums)
    title = first_fitting(area.width(), *sheet.names)
    write(painter, QPointF(area.center().x(), area.top() - px(_LINE) / 2), title, muted)
    stride = int(px(theme.SMALL + 1) * rows / area.height()) + 1
    for row in range(rows - 1, -1, -stride):
        at = QPointF(area.left() - px(4), _cell(sheet, area, row * _CARDS).center().y())
        write(painter, at, str(sheet.sums[row]), muted, RIGHT)
    for column in range(0, _CARDS, 1 if area.width() / _CARDS >= px(15) else 3):
        at = QPointF(_cell(sheet, area, column).center().x(), area.bottom() + px(_LINE) / 2 + 1)
        write(painter, at, str(column + 1) if column else sheet.first_card, muted)
