"""Where a walk's parts go: arcs above the states, and estimates beneath them."""

from PySide6.QtCore import QPointF, QRectF, QSize

from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import box_around, width_of
from tdsim.ui.theme.theme import px

_LARGEST_RADIUS, _SMALLEST_RADIUS = 40, 6
_VALUE_ROW, _ARC_ROOM, _FORMULA_ROW = 21, 30, 44
_LEAST_FOR_BARS = 95, 280  # pitch and height
_LEAST_FOR_ZOOM = 105, 370
_LOWEST_WITH_RULE = 325
_LARGEST_ZOOM = 2.4


class Geometry:
    """Places −1 and `count` are the exits."""

    def __init__(self, size: QSize, count: int, learners: int, alone: bool) -> None:
        """A walk that is `alone`, with no update panel beside it, writes the rule if it can.

        With no `learners` to show, the room beneath the states is for the episode's path.
        """
        width, height, self.count = size.width(), size.height(), count
        pitch = width / (count + 2)
        self.has_bars = pitch >= px(_LEAST_FOR_BARS[0]) and height >= px(_LEAST_FOR_BARS[1])
        room = min(pitch / px(_LEAST_FOR_ZOOM[0]), height / px(_LEAST_FOR_ZOOM[1]))
        self.zoom = round(min(max(room, 1), _LARGEST_ZOOM), 1)
        self._spread_across(width)
        self.row = px(_VALUE_ROW * self.zoom)
        tall_enough = height >= self.row * learners + px(_ARC_ROOM + 38)
        self.shows_values = self.pitch >= px(48) and tall_enough
        writes_rule = alone and height >= px(_LOWEST_WITH_RULE)
        self.formula = QRectF(0, 0, width, px(_FORMULA_ROW * self.zoom) * writes_rule)
        self.formula.moveBottom(height)
        if learners:
            self._spread_down(width, self.formula.top(), self.row * learners * self.shows_values)
        else:
            self._spread_for_path(width, height)

        self.shows_states, large = self.radius >= px(_SMALLEST_RADIUS) / 2, self.radius >= px(17)
        name_size = (theme.TITLE + 2) * self.zoom if large else theme.SMALL
        self.font = theme.font(name_size, bold=large)
        value_size = theme.TITLE if self.pitch > px(64) and not self.has_bars else theme.SMALL + 1
        self.value_font = theme.font(value_size * self.zoom, bold=True)
        # Between a small disc and its values, a change's badge would cover the state's name.
        self.shows_changes = self.holds("00") and (large or not self.shows_values)
        self.rim = theme.THIN if large else theme.HAIRLINE

    def _spread_across(self, width: float) -> None:
        count = self.count
        largest = px(_LARGEST_RADIUS * self.zoom)
        self.exit_size = min(largest, max(px(14), width / (count + 2) * 0.3))
        inset = self.exit_size + px(7)
        self.pitch = (width - 4 * inset) / count
        if self.pitch > 2 * inset:
            self.pitch = min((width - 2 * inset) / (count + 1), px(170 * self.zoom))
        beyond = 0 if self.pitch >= px(48) else 2 * inset
        self._exit_reach = min(width / 2 - inset, self.pitch * (count + 1) / 2 + beyond)

    def _spread_down(self, width: float, height: float, values: float) -> None:
        gap = px(13 * self.zoom)  # a change's label fits in it
        free = height - values - gap
        bars = free * 0.36 * self.has_bars
        arcs = max(px(_ARC_ROOM), free * 0.3)
        share = 0.29 if self.has_bars else 0.33 if self.pitch >= px(48) else 0.45
        largest = min(px(_LARGEST_RADIUS * self.zoom), self.pitch * share)
        self.radius = max(0.5, min(largest, (free - bars - arcs) / 2))
        self.exit_size = min(self.exit_size, max(self.radius * 0.9, px(14)))
        spare = free - bars - arcs - 2 * self.radius
        self._middle = QPointF(width / 2, arcs + spare / 2 + self.radius)
        self.bars = QRectF(0, self._middle.y() + self.radius + gap, width, bars)

    def _spread_for_path(self, width: float, height: float) -> None:
        self.radius = max(0.5, min(px(_LARGEST_RADIUS * self.zoom), self.pitch * 0.3, height / 6))
        self.exit_size = min(self.exit_size, max(self.radius * 0.9, px(14)))
        self._middle = QPointF(width / 2, self.radius + px(6))
        self.bars = QRectF(0, 0, width, height).adjusted(0, 2 * self.radius + px(24), 0, -px(12))

    def holds(self, name: str) -> bool:
        return width_of(name, self.font) <= 2 * self.radius - 2

    def centre(self, place: int) -> QPointF:
        if 0 <= place < self.count:
            return self._middle + QPointF(self.pitch * (place - (self.count - 1) / 2), 0)
        return self._middle + QPointF(self._exit_reach * (1 if place > 0 else -1), 0)

    def box(self, place: int) -> QRectF:
        return box_around(self.centre(place), 2 * self.reach(place), 2 * self.reach(place))

    def value_at(self, place: int, row: int) -> QPointF:
        return QPointF(self.centre(place).x(), self.bars.bottom() + self.row * (row + 0.55))

    def reach(self, place: int) -> float:
        return max(self.radius, px(_SMALLEST_RADIUS)) if 0 <= place < self.count else self.exit_size
