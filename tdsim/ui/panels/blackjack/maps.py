"""A card game's states as maps of the player's sum against the dealer's card."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.model.environments import blackjack, easy21
from tdsim.model.processes.drawings import Cards
from tdsim.model.processes.environment import Environment
from tdsim.ui.plotting.cell_maps import Pixels
from tdsim.ui.plotting.charting import first_fitting, write
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import RIGHT, draw_pixels
from tdsim.ui.theme.theme import px

CARDS = 10  # that the dealer may show
_LINE, _LEFT = 18, 24  # room for the names around a map


class Hands(NamedTuple):
    """The states of one map. They are numbered by the player's sum, then by the dealer's card."""

    names: tuple[str, ...]
    first_state: int
    sums: range
    first_card: str

    @property
    def states(self) -> range:
        return range(self.first_state, self.first_state + len(self.sums) * CARDS)

    def rect_of(self, state: int, area: QRectF) -> QRectF:
        """Its cell, when the map fills `area`."""
        row, column = divmod(state - self.first_state, CARDS)
        width, height = area.width() / CARDS, area.height() / len(self.sums)
        x, y = area.left() + column * width, area.bottom() - (row + 1) * height
        return QRectF(x, y, width, height)

    def state_at(self, at: QPointF, area: QRectF) -> int | None:
        row = (area.bottom() - at.y()) / area.height() * len(self.sums)
        column = (at.x() - area.left()) / area.width() * CARDS
        inside = 0 <= row < len(self.sums) and 0 <= column < CARDS
        return self.first_state + int(row) * CARDS + int(column) if inside else None


HARD = Hands(("no usable ace", "hard"), 0, blackjack.TOTALS, "A")
SOFT = Hands(("usable ace", "soft"), HARD.states.stop, blackjack.TOTALS, "A")
_EASY21 = Hands(("player’s sum against dealer’s card", "sum v dealer"), 0, easy21.SUMS, "1")


def hands_of(environment: Environment) -> tuple[Hands, ...]:
    return (HARD, SOFT) if isinstance(environment.drawing, Cards) else (_EASY21,)


def neighbour_on_maps(environment: Environment, state: int, right: int, down: int) -> int:
    """Upwards, the map of hard hands leads on to that of soft ones."""
    (row, column), rows = divmod(state, CARDS), environment.end // CARDS
    return min(max(row - down, 0), rows - 1) * CARDS + min(max(column + right, 0), CARDS - 1)


class CardMaps:
    """Side by side in `box`, with their names."""

    def __init__(self, environment: Environment, box: QRectF) -> None:
        every = hands_of(environment)
        width = box.width() / len(every)
        inner = QRectF(box.left(), box.top(), width, box.height())
        inner.adjust(px(_LEFT), px(_LINE), -px(2), -px(_LINE))
        inner.setWidth(max(1, inner.width()))
        inner.setHeight(max(1, min(inner.height(), inner.width() * 2.5)))
        self.areas = {hands: inner.translated(i * width, 0) for i, hands in enumerate(every)}

    def rect_of(self, state: int) -> QRectF:
        hands, area = next(each for each in self.areas.items() if state in each[0].states)
        return hands.rect_of(state, area)

    def state_at(self, at: QPointF) -> int | None:
        found = (hands.state_at(at, area) for hands, area in self.areas.items())
        return next((state for state in found if state is not None), None)

    def paint(self, painter: QPainter, fills: Pixels) -> None:
        """`fills` has a colour for each state."""
        for hands, area in self.areas.items():
            draw_pixels(painter, area, fills[hands.states].reshape(-1, CARDS)[::-1])
            self._paint_names(painter, hands, area)

    def _paint_names(self, painter: QPainter, hands: Hands, area: QRectF) -> None:
        muted, rows = theme.palette().muted, len(hands.sums)
        title = first_fitting(area.width(), *hands.names)
        write(painter, QPointF(area.center().x(), area.top() - px(_LINE) / 2), title, muted)
        stride = int(px(theme.SMALL + 1) * rows / area.height()) + 1
        for row in range(rows - 1, -1, -stride):
            y = self.rect_of(hands.states[row * CARDS]).center().y()
            write(painter, QPointF(area.left() - px(4), y), str(hands.sums[row]), muted, RIGHT)
        for column in range(0, CARDS, 1 if area.width() / CARDS >= px(15) else 3):
            x = self.rect_of(hands.states[column]).center().x()
            at = QPointF(x, area.bottom() + px(_LINE) / 2 + 1)
            write(painter, at, str(column + 1) if column else hands.first_card, muted)
