"""Two plots with a column for each n: its return in the upper, and its weight in the lower."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMargins, QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.returns import Returns
from tdsim.model.arrays import Floats
from tdsim.model.notation.formula import figure
from tdsim.ui.panels.common.analysis import AnalysisView, Hotspot
from tdsim.ui.plotting.axes import Axis, Span
from tdsim.ui.plotting.charting import fill, first_fitting, label_width, write, write_tag
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.plotting.scales import round_up
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, RIGHT, ink_on
from tdsim.ui.theme.theme import px

AXIS_WIDTH = 70
_NAME_WIDTH = 92  # for the λ-return's, kept while that is unknown, so that the columns hold still
_COLUMN = 54  # the narrowest that holds a number
_BETWEEN_BARS = 0.28  # of a column's width
_FEWEST_SLOTS, _MOST_SLOTS = 5, 12
_MOST_DOTS = 25  # in a shared column; more are joined into a line


def weight_text(weight: float) -> str:
    """With a fourth decimal where that makes it exact, as for a sixteenth."""
    exact = abs(weight - round(weight, 4)) < 1e-12 < abs(weight - round(weight, 3))
    return figure(weight, 3 + exact)


def tag_height(marker: float, line: float, top: float) -> float:
    """Where a return's number goes: above its marker or else below, clear of the line."""
    above, below, clear = marker - px(17), marker + px(17), px(12)
    if marker >= top + px(14) and abs(above - line) >= clear:
        return above
    return below if abs(below - line) >= clear else line + clear


class Column(NamedTuple):
    """Holds one n, or several in a long episode. With none, it stands for returns to come."""

    ns: range
    left: int  # on the horizontal axis, where a single column is 1 wide
    width: int
    weight: float

    @property
    def middle(self) -> float:
        return self.left + self.width / 2


class ReturnsChart:
    """The columns for one picture, when the plots are `width` pixels wide."""

    def __init__(self, view: AnalysisView, width: int, shown: Returns, usual: float) -> None:
        self._view, self._shown, self._usual = view, shown, usual
        # Room for a usual episode. It doubles when outgrown, so that the columns seldom move.
        slots = max(_FEWEST_SLOTS, math.ceil(usual - 1e-9))
        while slots < len(shown.returns) + (not shown.complete):
            slots *= 2
        named = label_width(max(view.scene.environment.states, key=len)) + px(8)
        fitting = int((width - px(AXIS_WIDTH + _NAME_WIDTH)) / max(px(_COLUMN), named))
        self._slots = max(_FEWEST_SLOTS, min(slots, _MOST_SLOTS, fitting))
        self._columns = self._laid_out(self._slots)

    def _laid_out(self, slots: int) -> list[Column]:
        """If there are too many returns for a column each, the later ones share a wide column."""
        shown, count = self._shown, len(self._shown.returns)
        before_last = count - shown.complete
        shared = max(2, slots // 5) if before_last >= slots else 0
        singles = slots - 1 - shared if shared else before_last
        groups = [(range(n, n + 1), 1) for n in range(1, singles + 1)]
        groups += [(range(singles + 1, before_last + 1), shared)] * bool(shared)
        groups.append((range(before_last + 1, count + 1), 1))
        columns, left = [], 0
        for ns, width in groups:
            weight = float(shown.weights[ns.start - 1 : ns.stop - 1].sum()) if ns else shown.unknown
            columns.append(Column(ns, left, width, weight))
            left += width
        return columns

    def _is_last(self, column: Column) -> bool:
        """Whether it takes all the weight that remains."""
        return self._shown.complete and column is self._columns[-1]

    def _colour(self, column: Column) -> str:
        if not column.ns:
            return theme.palette().border
        if self._is_last(column):
            return theme.palette().ink
        return theme.faint(self._view.colour, 0.55) if len(column.ns) > 1 else self._view.colour

    def _begin(self, plot: Plot, ticks: list[tuple[float, str]], up: Axis, room: QMargins) -> None:
        across = Axis("", 0, self._slots, own_ticks=ticks)
        plot.begin(across, up, (self._view.scene.environment, self._slots), room)

    def _returns_in(self, column: Column) -> Floats:
        return self._shown.returns[column.ns.start - 1 : column.ns.stop - 1]

    def add_returns(self, plot: Plot, span: Span, top: int) -> None:
        """Its axis names the state whose estimate ends each return."""
        view, shown = self._view, self._shown
        stops = [(c.middle, self._stop(c.ns[0])) for c in self._columns if len(c.ns) == 1]
        name = "n-step return" if plot.height() - top > px(120) else "return"
        margins = QMargins(px(AXIS_WIDTH), top, px(_NAME_WIDTH), 0)
        self._begin(plot, stops, Axis(name, *span), margins)
        if (level := shown.lambda_return) is not None:
            plot.horizontal(level, theme.pen(theme.faint(view.colour, 0.45), 4))
            notes = (view.value_text(level),)
            plot.name((0, self._slots), (level, level), view.colour, "λ-return", notes=notes)
        singles = [each for each in self._columns if len(each.ns) == 1]
        for colour, alike in groupby(singles, self._colour):
            x, y = np.transpose([(each.middle, self._returns_in(each)[0]) for each in alike])
            plot.markers(x, {view.scene.chosen: y}, colour=colour)
        for column in self._columns:
            if (count := len(column.ns)) > 1:
                x = column.left + (np.arange(count) + 0.5) / count * column.width
                if count > _MOST_DOTS:
                    plot.curve(x, self._returns_in(column), theme.pen(view.colour, theme.MEDIUM))
                else:
                    plot.dots(x, self._returns_in(column), 6, view.colour)

    def label_returns(self, painter: QPainter, plot: Plot) -> None:
        view, shown, area, colours = self._view, self._shown, plot.area, theme.palette()
        above = QPointF(0, -px(19))
        source = first_fitting(area.width() - px(190), "with V as the episode began")
        write(painter, area.topLeft() + above, source, colours.muted, LEFT)
        _name_axis(painter, plot, "stops at")
        if not shown.complete:
            note = "The rest of the episode is still unknown, and so is the λ-return."
            note = first_fitting(area.width() - px(200), note, "The rest is still unknown.")
            write(painter, area.topRight() + above, note, colours.muted, RIGHT)
        line = plot.y_of(shown.known_part) if shown.complete else math.inf
        for column, x, room in self._on_show(plot):
            lane = QRectF(x - room / 2, area.top(), room, area.height())
            view.spots.append(Hotspot(lane, partial(self.read, plot)))
            returns = self._returns_in(column)
            if not len(returns):
                write(painter, QPointF(x, area.center().y()), "?", colours.muted)
            elif len(returns) == 1 and plot.up.shows(returns[0]):
                at = QPointF(x, tag_height(plot.y_of(returns[0]), line, area.top()))
                text = first_fitting(room, *(view.value_text(returns[0], d) for d in (2, 1)))
                write_tag(painter, at, text, colours.ink)

    def _on_show(self, plot: Plot) -> list[tuple[Column, float, float]]:
        """Each column, with its middle and its width in pixels."""
        pitch = plot.x_of(1) - plot.x_of(0)
        placed = ((each, plot.x_of(each.middle), each.width * pitch) for each in self._columns)
        return [each for each in placed if plot.area.left() <= each[1] <= plot.area.right()]

    def add_weights(self, plot: Plot, left: int, right: int, bottom: int) -> None:
        """Within these margins. The axis suits a usual episode."""
        lam, room = self._shown.lam, (plot.width() - left - right) / self._slots - px(10)
        usual_remainder = lam ** max(0.0, self._usual - 1)
        top = min(1.0, round_up(1.2 * max(1 - lam, usual_remainder), (1, 1.5, 2, 3, 4, 5, 6, 8)))
        ticks = [(each.middle, self._heading(each, room)) for each in self._columns]
        above = px(20 if self._view.hides("half-life") else 36)
        self._begin(plot, ticks, Axis("weight", 0, top), QMargins(left, above, right, bottom))
        for colour, alike in groupby(self._columns, self._colour):
            x, tips, widths = np.transpose([(c.middle, c.weight, c.width) for c in alike])
            plot.capped_bars(x, tips, widths - _BETWEEN_BARS, colour)

    def _heading(self, column: Column, room: float) -> str:
        ns = column.ns
        text = "later" if not ns else f"{ns[0]} … {ns[-1]}" if len(ns) > 1 else f"{ns[0]}"
        if self._is_last(column) and not self._view.frame.cut_off:
            return first_fitting(room, f"{text}: full return", f"{text}: full") or text
        return text

    def label_weights(self, painter: QPainter, plot: Plot) -> None:
        _name_axis(painter, plot, "n")
        if not self._view.hides("half-life"):
            self._draw_half_life(painter, plot)
        for column, x, room in self._on_show(plot):
            text = weight_text(column.weight)
            wordings = [f"{text} in all"] * (len(column.ns) > 1)
            wordings += [f"the rest: {text}", f"rest {text}"] * self._is_last(column)
            text = first_fitting(room, *wordings, text, figure(column.weight, 2))
            write_tag(painter, QPointF(x, _tip(plot, column) - px(10)), text, theme.palette().ink)
        if not self._view.hides("total"):
            self._draw_total(painter, plot)

    def _draw_half_life(self, painter: QPainter, plot: Plot) -> None:
        """At the n whose weight would be half the first's. It stops above any bar's number."""
        half_life, colours, area = self._shown.half_life, theme.palette(), plot.area
        text = f"half-life {figure(half_life, 1 + (half_life < 10))} steps"
        place, y = half_life + 0.5, area.top() - px(28)
        shared = next((each for each in self._columns if len(each.ns) > 1), None)
        if shared and place > shared.left:
            share = (half_life + 1.5 - shared.ns.start) / len(shared.ns)
            place = shared.left + share * shared.width if share <= 1 else math.inf
        if not (half_life and plot.across.shows(place)):
            text = "no half-life: nothing fades" if math.isinf(half_life) else text
            write(painter, QPointF(area.right(), y), text, colours.muted, RIGHT)
            return
        x, under = plot.x_of(place), self._column_at(place)
        first, last = y - px(6), _tip(plot, under) - px(21) if under else area.bottom()
        fill(painter, [QRectF(x - 1, first, px(2), last - first)], colours.axis)
        text += ", from n = 1"
        fits = x + px(8) + label_width(text) < area.right()
        at = QPointF(x + px(7 if fits else -7), y)
        write(painter, at, text, colours.muted, LEFT if fits else RIGHT)

    def _parts_of_total(self, plot: Plot) -> Iterator[tuple[Column, QRectF]]:
        """The weights end to end, in a bar beneath the axis."""
        x = plot.area.left()
        for column in () if self._view.hides("total") else self._columns:
            width = column.weight * plot.area.width()
            yield column, QRectF(x, plot.area.bottom() + px(27), width, px(22))
            x += width

    def _draw_total(self, painter: QPainter, plot: Plot) -> None:
        at = plot.area.bottomLeft() + QPointF(-px(6), px(38))
        write(painter, at, "sum = 1", theme.palette().ink, RIGHT, bold=True)
        for column, part in self._parts_of_total(plot):
            colour, weight = self._colour(column), weight_text(column.weight)
            fill(painter, [part.adjusted(0, 0, -2 * (part.width() > 5), 0)], colour)
            wordings = f"{self._kind(column)} {weight}", f"weight {weight}", weight
            text = first_fitting(part.width() - px(6), *wordings)
            write(painter, part.center(), text, ink_on(colour))

    def _kind(self, column: Column) -> str:
        if not column.ns:
            return "still unknown:"
        if self._is_last(column):
            cut_off = self._view.frame.cut_off
            return "the rest, up to the cut:" if cut_off else "full return’s weight:"
        return f"n = {column.ns[0]}{f' … {column.ns[-1]}' * (len(column.ns) > 1)}:"

    def _stop(self, n: int) -> str:
        return self._view.state_name(int(self._view.frame.episode.states[self._shown.moment + n]))

    def _column_at(self, place: float) -> Column | None:
        return next((c for c in self._columns if c.left <= place < c.left + c.width), None)

    def read(self, plot: Plot, at: QPointF) -> list[str]:
        """What the pointer is over in either plot, or in the bar of the total."""
        for column, part in self._parts_of_total(plot):
            if part.contains(at):
                return self._read(column, (at.x() - part.left()) / part.width())
        place = plot.from_pixels(at)[0]
        pointed = self._column_at(place) if plot.area.contains(at) else None
        return self._read(pointed, (place - pointed.left) / pointed.width) if pointed else []

    def _read(self, column: Column, share: float) -> list[str]:
        shown, ns = self._shown, column.ns
        if not ns:
            return ["Returns still to come", f"Weight: {figure(column.weight, 4)}"]
        n = ns[min(len(ns) - 1, int(share * len(ns)))]
        rest = ", all that remains" * (shown.complete and n == len(shown.returns))
        return [
            f"{n:,}-step return: {self._view.value_text(shown.returns[n - 1])}",
            f"Stops at: {self._stop(n)}",
            f"Weight: {figure(shown.weights[n - 1], 4)}{rest}",
        ]


def _tip(plot: Plot, column: Column) -> float:
    return float(plot.y_of(column.weight).clip(plot.area.top(), plot.area.bottom()))


def _name_axis(painter: QPainter, plot: Plot, name: str) -> None:
    """Before its first tick, which saves a row."""
    at = plot.area.bottomLeft() + QPointF(-px(6), px(16))
    write(painter, at, name, theme.palette().muted, RIGHT)
