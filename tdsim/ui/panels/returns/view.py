"""One moment's n-step returns, their weights, and the λ-return that they make."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QBoxLayout

from tdsim.engine.analysis.estimates import starting_values
from tdsim.engine.analysis.returns import Returns, n_step_returns, returns_of
from tdsim.engine.simulation import Frame
from tdsim.model.exact.truth import mean_length
from tdsim.model.notation.formula import brief, figure, term
from tdsim.model.parameters import LAMBDA
from tdsim.ui.panels.common.analysis import AnalysisChart, Hotspot
from tdsim.ui.panels.common.buttons import arrow_buttons
from tdsim.ui.panels.common.pane import Pane, add_plot
from tdsim.ui.panels.common.tables import table_of
from tdsim.ui.panels.common.view import Table
from tdsim.ui.panels.returns.chart import AXIS_WIDTH, ReturnsChart, weight_text
from tdsim.ui.plotting.charting import fill, label_width, write
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.plotting.scales import round_range
from tdsim.ui.plotting.value_ranges import value_range
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import CENTRE, LEFT, Line, ink_on
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.theme.theme import px
from tdsim.ui.theme.typesetting import draw_formula, formula_width
from tdsim.ui.widgets.basics import Caption
from tdsim.ui.widgets.slider import Slider

_MOST_TERMS = 6


class Shown(NamedTuple):
    returns: Returns
    span: tuple[float, float]  # of the axis: the same all through the episode
    usual_steps: float


class ReturnsView(AnalysisChart):
    title = "Returns"
    usual_room = 1.5, 2.8
    parts = ("episode", "returns", "half-life", "total")

    def build(self) -> None:
        super().build()
        self._time, self._slider = Caption(CENTRE), Slider("Moment")
        self._slider.valueChanged.connect(self._choose)
        self._slider.sliderReleased.connect(self.store.end_gesture)
        earlier, later = arrow_buttons(self._move, "Earlier moment", "Later moment")
        for place, widget in enumerate((earlier, self._time, later, self._slider), start=1):
            self.header.insertWidget(place, widget)
        self.header.setStretchFactor(self._slider, 1)
        self.header.setStretchFactor(self.caption, 2)
        follow_theme(self._time, lambda: self._time.setFixedWidth(px(64)))
        follow_theme(self._slider, lambda: self._slider.setMaximumWidth(px(180)))
        self.add_header_slider(LAMBDA)
        pane = Pane(self, self._paint_weights, self._read_weights)
        self.weight_plot = add_plot(pane, "The returns' weights", QBoxLayout.Direction.TopToBottom)
        self.weight_plot.follow_zoom(self.plot)
        self.plot.follow_zoom(self.weight_plot)
        self.weight_plot.resized.connect(self._refill)

    @staticmethod
    def analyse(frame: Frame) -> Shown:
        scene, episode, returns = frame.scene, frame.episode, returns_of(frame)
        values = starting_values(frame)
        every = n_step_returns(episode, values, scene.gamma, returns.moment, episode.steps)
        low, high = value_range(scene)
        least, most = float(every.min(initial=low)), float(every.max(initial=high))
        span = (low, high) if (least, most) == (low, high) else round_range(least, most)
        return Shown(returns, span, mean_length(scene.environment))

    @property
    def returns(self) -> Returns:
        shown: Shown = self.prepared
        return shown.returns

    def settings_used(self) -> str:
        return f"λ = {brief(self.scene.learner.lam)}"

    def redraw(self) -> None:
        moment = 0 if self.why_empty else self.returns.moment
        self._time.set_text(f"t = {moment:,}", f"{moment}")
        self._slider.show_value(moment, max(0, self.frame.step - 1))
        self._slider.set_spoken(self._time.text())
        self.weight_plot.setVisible(not self.why_empty)
        self.plot.setVisible(bool(self.why_empty) or not self.hides("returns"))
        super().redraw()

    def _move(self, offset: int) -> None:
        self._choose(min(self.store.scene.moment, self._slider.maximum()) + offset)

    def _choose(self, moment: int) -> None:
        moment = max(0, min(moment, self.frame.step - 1))
        self.store.edit(replace(self.store.scene, moment=moment), "moment")

    def fill_plot(self, plot: Plot) -> None:
        shown: Shown = self.prepared
        width = (self.weight_plot if self.hides("returns") else plot).width()
        self._chart = ReturnsChart(self, width, shown.returns, shown.usual_steps)
        self._chart.add_returns(plot, shown.span, top=px(30 if self.hides("episode") else 68))
        plot.end()  # so that the weights can line up with it
        left, right = round(plot.area.left()), round(plot.width() - plot.area.right())
        if self.hides("returns"):
            left, right = px(AXIS_WIDTH), 0
        bottom = px(36 if self.hides("total") else 62)
        self._chart.add_weights(self.weight_plot, left, right, bottom)
        self.weight_plot.end()

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if not self.hides("episode"):
            self._draw_episode(painter, QRectF(0, px(3), box.width(), px(26)))
        self._chart.label_returns(painter, self.plot)

    def _read_weights(self, at: QPointF) -> list[Line]:
        return [Line(text) for text in self._chart.read(self.weight_plot, at)]

    def _paint_weights(self, painter: QPainter, box: QRectF) -> None:
        self._chart.label_weights(painter, self.weight_plot)
        size = px(theme.FORMULA if box.width() > px(640) else theme.TITLE)
        sums = (self._sum(terms) for terms in range(_MOST_TERMS, -1, -1))
        formula = next((f for f in sums if formula_width(f, size) < box.width()), self._sum(0))
        draw_formula(painter, QPointF(2, box.bottom() - px(10)), formula, size, self.colour)

    def _draw_episode(self, painter: QPainter, strip: QRectF) -> None:
        """The states so far, or as many around the moment as fit. Each can be clicked."""
        colours, frame, moment = theme.palette(), self.frame, self.returns.moment
        write(painter, QPointF(0, strip.center().y()), "start at", colours.muted, LEFT)
        # It is a control, and must not be read as the headings of the columns below.
        fill(painter, [QRectF(0, strip.bottom() + px(4), strip.width(), 1)], colours.border)
        longest = max(self.scene.environment.states, key=len)
        width = min(px(130), max(px(38), label_width(longest, bold=True) + px(14)))
        pitch, left = width + px(4), px(AXIS_WIDTH)
        fitting = max(2, int((strip.width() - left - px(16)) / pitch))
        first = max(0, min(moment - fitting // 3, frame.step + 1 - fitting))
        times = range(first, min(frame.step + 1, first + fitting))
        for time in times:
            cell = QRectF(left + (time - first) * pitch, strip.top(), width, strip.height())
            inside = theme.faint(self.colour, 0.16) if time > moment else colours.grid
            inside = self.colour if time == moment else inside
            name = self.state_name(int(frame.episode.states[time]))
            fill(painter, [cell], inside)
            write(painter, cell.center(), name, ink_on(inside), room=width - px(6), bold=True)
            self.spots.append(Hotspot(cell, partial(self._visit, time), partial(self._pick, time)))
        ellipses = ((first > 0, left - px(8)), (times[-1] < frame.step, cell.right() + px(11)))
        for x in (x for more, x in ellipses if more):
            write(painter, QPointF(x, strip.center().y()), "…", colours.muted)

    def _pick(self, time: int, _: QPointF) -> None:
        self._choose(time)

    def _visit(self, time: int, _: QPointF) -> list[str]:
        states, rewards = self.frame.episode
        lines = [f"t = {time:,}: {self.state_name(int(states[time]))}"]
        if time < self.frame.step:
            lines += [f"Then a reward of {brief(rewards[time + 1])}", "Click for its returns"]
        return lines

    def _sum(self, most: int) -> str:
        """The λ-return as a sum, with at most so many of its products written out."""
        shown = self.returns
        count, name = len(shown.returns), f"G^{{λ}}_{{{shown.moment}}}"
        if not count:
            return f"{name} = ?"

        def product(i: int) -> str:
            return f"{weight_text(shown.weights[i])} × {term(self.value_text(shown.returns[i]))}"

        products = [product(i) for i in range(min(count, most))]
        if count > most > 1:
            products[-1:] = ["…", product(count - 1)]
        rest = "" if shown.complete else f" + {weight_text(shown.unknown)} × ?"
        sides = [" + ".join(products) + rest] * (most > 1) + [
            self.value_text(shown.known_part) + rest
        ]
        return " = ".join([name, *sides])

    def summary(self) -> str:
        shown = self.returns
        state = self.state_name(int(self.frame.episode.states[shown.moment]))
        known = f"From {state} at t = {shown.moment}, {len(shown.returns):,} returns are known."
        if shown.lambda_return is None:
            return f"{known} The rest, with weight {figure(shown.unknown)}, is still unknown."
        value = self.value_text(shown.lambda_return)
        return f"{known} At λ = {brief(shown.lam)} the λ-return is {value}."

    def numbers(self) -> Table:
        shown = self.returns
        ns = range(1, len(shown.returns) + 1)
        return table_of({"n": ns, "n-step return": shown.returns, "weight": shown.weights})
