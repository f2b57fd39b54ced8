"""Paints a column for each n: its return above, its weight below, and the weights end to end."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.returns import Returns
from tdsim.model.notation.formula import figure
from tdsim.ui.panels.common.analysis import AnalysisView, Spot
from tdsim.ui.plotting.charting import (
    Ruler,
    draw_upright_axis,
    fill,
    first_fitting,
    label_width,
    stroke,
    write,
    write_tag,
)
from tdsim.ui.plotting.scales import round_up
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, RIGHT, draw_marker, ink_on
from tdsim.ui.theme.theme import px

_COLUMN = 54  # the narrowest that holds a number
_FEWEST_SLOTS, _MOST_SLOTS = 5, 12
_MOST_POINTS = 80  # of a shared column's line


def weight_text(weight: float) -> str:
    """With a fourth decimal where that makes it exact, as for a sixteenth."""
    exact = abs(weight - round(weight, 4)) < 1e-12 < abs(weight - round(weight, 3))
    return figure(weight, 3 + exact)


def tag_height(marker: float, line: float, top: float) -> float:
    """Above the marker, or else below it; and in either case off the line."""
    above, below, clear = marker - px(17), marker + px(17), px(12)
    if marker >= top + px(14) and abs(above - line) >= clear:
        return above
    return below if abs(below - line) >= clear else line + clear


class Column(NamedTuple):
    """For one n; or for many that share it; or, with none, for those still to come."""

    ns: range
    left: float
    width: float
    weight: float

    @property
    def middle(self) -> float:
        return self.left + self.width / 2


class ReturnsChart:
    """Lives for one painting."""

    def __init__(
        self, painter: QPainter, view: AnalysisView, area: QRectF, shown: Returns, usual: float
    ) -> None:
        self._painter, self._view, self._area, self._shown = painter, view, area, shown
        self._usual = usual
        # Room for a usual episode. It doubles when outgrown, so that the columns seldom move.
        slots = max(_FEWEST_SLOTS, math.ceil(usual - 1e-9))
        while slots < len(shown.returns) + (not shown.complete):
            slots *= 2
        named = label_width(max(view.scene.environment.states, key=len)) + px(8)
        narrowest = max(px(_COLUMN), named)
        slots = max(_FEWEST_SLOTS, min(slots, _MOST_SLOTS, int(area.width() / narrowest)))
        self._pitch = area.width() / slots
        self._columns = self._laid_out(slots)

    def _laid_out(self, slots: int) -> list[Column]:
        """Past the room that there is, the returns before the last column share a wide one."""
        shown, count = self._shown, len(self._shown.returns)
        before_last = count - shown.complete
        shared = max(2, slots // 5) if before_last >= slots else 0
        singles = slots - 1 - shared if shared else before_last
        groups = [(range(n, n + 1), 1) for n in range(1, singles + 1)]
        groups += [(range(singles + 1, before_last + 1), shared)] * bool(shared)
        groups.append((range(before_last + 1, count + 1), 1))
        columns, left = [], self._area.left()
        for ns, width in groups:
            weight = float(shown.weights[ns.start - 1 : ns.stop - 1].sum()) if ns else shown.unknown
            columns.append(Column(ns, left, width * self._pitch, weight))
            left += width * self._pitch
        return columns

    def draw(self, span: tuple[float, float]) -> None:
        area = self._area
        charts = max(px(60), area.height() - px(20 + 48 + 44 + 24))
        upper = QRectF(area.left(), area.top() + px(20), area.width(), charts * 0.55)
        lower = QRectF(area.left(), upper.bottom() + px(48), area.width(), charts * 0.45)
        self._draw_returns(upper, span)
        self._draw_weights(lower)
        self._draw_names(lower.bottom())
        self._draw_total(QRectF(area.left(), lower.bottom() + px(44), area.width(), px(22)))
        for column in self._columns:
            box = QRectF(column.left, area.top(), column.width, lower.bottom() - area.top())
            self._view.spots.append(Spot(box, partial(self._read, column)))

    def _is_last(self, column: Column) -> bool:
        """Whether it takes all the weight that remains."""
        return self._shown.complete and column is self._columns[-1]

    def _colour(self, column: Column) -> str:
        if not column.ns:
            return theme.palette().border
        if self._is_last(column):
            return theme.palette().ink
        return theme.faint(self._view.colour, 0.55) if len(column.ns) > 1 else self._view.colour

    def _draw_returns(self, area: QRectF, span: tuple[float, float]) -> None:
        painter, shown, view, colours = self._painter, self._shown, self._view, theme.palette()
        name = first_fitting(area.height() + px(24), "n-step return") or "return"
        up = draw_upright_axis(painter, area, *span, name)
        source = first_fitting(area.width() - px(190), "with V as the episode began")
        write(painter, QPointF(area.left(), area.top() - px(19)), source, colours.muted, LEFT)
        if shown.lambda_return is None:
            note = "The rest of the episode is still unknown, and so is the λ-return."
            note = first_fitting(area.width() - px(200), note, "The rest is still unknown.")
            write(painter, QPointF(area.right(), area.top() - px(19)), note, colours.muted, RIGHT)
        else:
            y, text = (
                up(shown.lambda_return),
                f"λ-return {self._view.value_text(shown.lambda_return)}",
            )
            at = QPointF(area.right(), area.top() - px(19))
            sample = QRectF(
                at.x() - label_width(text, bold=True) - px(32), at.y() - 2, px(26), px(4)
            )
            line = QRectF(area.left(), y - px(2), area.width(), px(4))
            fill(painter, [line, sample], theme.faint(view.colour, 0.45))
            write(painter, at, text, view.colour, RIGHT, bold=True)
        for column in self._columns:
            returns = shown.returns[column.ns.start - 1 : column.ns.stop - 1]
            if len(returns) > 1:
                self._draw_many(column, up)
            elif len(returns):
                at = QPointF(column.middle, up(float(returns[0])))
                draw_marker(painter, at, view.scene.chosen, colour=self._colour(column))
                level = up(shown.known_part) if shown.complete else math.inf
                at.setY(tag_height(at.y(), level, area.top()))
                text = first_fitting(
                    column.width, *(self._view.value_text(returns[0], d) for d in (2, 1))
                )
                write_tag(painter, at, text, colours.ink)
            else:
                write(painter, QPointF(column.middle, area.center().y()), "?", colours.muted)

    def _draw_many(self, column: Column, up: Ruler) -> None:
        """Each sliver reaches from the least to the greatest of the returns that fall in it."""
        returns = self._shown.returns[column.ns.start - 1 : column.ns.stop - 1]
        count = min(len(returns), _MOST_POINTS)
        starts = np.arange(count) * len(returns) // count
        nexts = returns[np.append(starts[1:], -1)]  # taken in, so that the slivers join up
        tops, bottoms = (
            up(pick(pick.reduceat(returns, starts), nexts)) for pick in (np.maximum, np.minimum)
        )
        pitch, thick = column.width / count, px(1.5)
        if pitch > px(7):  # few enough to be dots
            tops, bottoms, thick = up(returns), up(returns), px(3)
        width = min(2 * thick, max(pitch, thick))
        slivers = [
            QRectF(column.left + (i + 0.5) * pitch - width / 2, top - thick, width, height)
            for i, (top, height) in enumerate(zip(tops, bottoms - tops + 2 * thick, strict=True))
        ]
        fill(self._painter, slivers, self._view.colour)

    def _draw_weights(self, area: QRectF) -> None:
        """The axis suits a usual episode. A bar that is too tall for it is drawn broken."""
        painter, lam, colours = self._painter, self._shown.lam, theme.palette()
        usual_remainder = lam ** max(0.0, self._usual - 1)
        top = min(1.0, round_up(1.2 * max(1 - lam, usual_remainder), (1, 1.5, 2, 3, 4, 5, 6, 8)))
        up = draw_upright_axis(painter, area, 0, top, "weight")
        self._draw_half_life(area, up)
        for column in self._columns:
            inset, y = self._pitch * 0.14, up(column.weight)
            bar = QRectF(column.left + inset, y, column.width - 2 * inset, area.bottom() - y)
            fill(painter, [bar], self._colour(column))
            if column.weight > top * (1 + 1e-9):
                cut = QLineF(bar.left(), y + px(14), bar.right(), y + px(8))
                stroke(painter, [cut], colours.card, theme.THICK)
            text = weight_text(column.weight)
            wordings = [f"{text} in all"] * (len(column.ns) > 1)
            wordings += [f"the rest: {text}", f"rest {text}"] * self._is_last(column)
            text = first_fitting(column.width, *wordings, text, figure(column.weight, 2))
            write_tag(painter, QPointF(column.middle, y - px(10)), text, colours.ink)
        fill(painter, [QRectF(area.left(), area.bottom(), area.width(), 1)], colours.axis)

    def _draw_half_life(self, area: QRectF, up: Ruler) -> None:
        """At the n whose weight would be half the first's. It stops above any bar's number."""
        half_life, colours = self._shown.half_life, theme.palette()
        text = f"half-life {figure(half_life, 1 + (half_life < 10))} steps"
        x = area.left() + (half_life + 0.5) * self._pitch
        shared = next((each for each in self._columns if len(each.ns) > 1), None)
        if shared and x > shared.left:
            share = (half_life + 1.5 - shared.ns.start) / len(shared.ns)
            x = shared.left + share * shared.width if share <= 1 else math.inf
        y = area.top() - px(28)
        if x > area.right() or not half_life:
            text = "no half-life: nothing fades" if math.isinf(half_life) else text
            write(self._painter, QPointF(area.right(), y), text, colours.muted, RIGHT)
            return
        under = (each for each in self._columns if each.left <= x <= each.left + each.width)
        first = y - px(6)
        last = min((up(each.weight) - px(21) for each in under), default=area.bottom())
        fill(self._painter, [QRectF(x - 1, first, px(2), last - first)], colours.axis)
        text += ", from n = 1"
        fits = x + px(8) + label_width(text) < area.right()
        at = QPointF(x + px(7 if fits else -7), y)
        write(self._painter, at, text, colours.muted, LEFT if fits else RIGHT)

    def _draw_names(self, top: float) -> None:
        """Under each column, its n and the state whose estimate ends that return."""
        painter, colours, left = self._painter, theme.palette(), self._area.left() - px(6)
        write(painter, QPointF(left - px(26), top + px(12)), "n", colours.muted, RIGHT)
        write(painter, QPointF(left, top + px(30)), "stops at", colours.muted, RIGHT)
        for column in self._columns:
            ns, room = column.ns, column.width - 2
            text = "later" if not ns else f"{ns[0]} … {ns[-1]}" if len(ns) > 1 else f"{ns[0]}"
            if self._is_last(column) and not self._view.frame.cut_off:
                text = first_fitting(room, f"{text}: full return", f"{text}: full") or text
            write(painter, QPointF(column.middle, top + px(12)), text, colours.ink, room=room)
            if len(ns) == 1:
                at = QPointF(column.middle, top + px(30))
                write(painter, at, self._stop(ns[0]), colours.muted, room=room)

    def _draw_total(self, bar: QRectF) -> None:
        painter, x = self._painter, bar.left()
        at = QPointF(x - px(6), bar.center().y())
        write(painter, at, "sum = 1", theme.palette().ink, RIGHT, bold=True)
        for column in self._columns:
            width, colour = column.weight * bar.width(), self._colour(column)
            part = QRectF(x, bar.top(), width - 2 * (width > 5), bar.height())
            fill(painter, [part], colour)
            weight, kind = weight_text(column.weight), self._kind(column)
            if width > px(30) and (
                text := first_fitting(width - px(6), f"{kind} {weight}", f"weight {weight}", weight)
            ):
                write(painter, part.center(), text, ink_on(colour))
            self._view.spots.append(Spot(part, partial(self._read, column)))
            x += width

    def _kind(self, column: Column) -> str:
        if not column.ns:
            return "still unknown:"
        if self._is_last(column):
            cut_off = self._view.frame.cut_off
            return "the rest, up to the cut:" if cut_off else "full return’s weight:"
        return f"n = {column.ns[0]}{f' … {column.ns[-1]}' * (len(column.ns) > 1)}:"

    def _stop(self, n: int) -> str:
        return self._view.state_name(int(self._view.frame.episode.states[self._shown.moment + n]))

    def _read(self, column: Column, at: QPointF) -> list[str]:
        shown, ns = self._shown, column.ns
        if not ns:
            return ["Returns still to come", f"Weight: {figure(column.weight, 4)}"]
        n = ns[min(len(ns) - 1, max(0, int((at.x() - column.left) / column.width * len(ns))))]
        rest = ", all that remains" * (shown.complete and n == len(shown.returns))
        return [
            f"{n:,}-step return: {self._view.value_text(shown.returns[n - 1])}",
            f"Stops at: {self._stop(n)}",
            f"Weight: {figure(shown.weights[n - 1], 4)}{rest}",
        ]
