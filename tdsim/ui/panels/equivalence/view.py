"""Each state's total increment under the forward and the backward view, side by side."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QMargins, QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.equivalence import Case, Equivalence, equivalence_of
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.learning.online_lambda_return import LONGEST_EPISODE
from tdsim.model.notation.formula import brief, figure, signed
from tdsim.model.parameters import LAMBDA
from tdsim.ui.panels.common.analysis import AnalysisChart, Hotspot
from tdsim.ui.panels.common.tables import table_of
from tdsim.ui.panels.common.view import Table
from tdsim.ui.panels.equivalence.axis import FINE_REACH, reach_of
from tdsim.ui.plotting.axes import Axis, named_axis
from tdsim.ui.plotting.charting import fill, first_fitting, label_width, write, write_note
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, draw_message, draw_text, width_of
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Button
from tdsim.ui.widgets.layout import STRETCH, row

_MOST_PAIRS = 150  # of bars; with more states, one bar would hide the other
_BAR = 0.4  # its width, in states
_FOR_NUMBERS = 0.2  # of the bars' span
_FEW_STATES = 30  # of more, only those that the episode visits are shown
_UNDELIVERED = "The traces have yet to deliver later errors."


@dataclass(frozen=True, eq=False)
class _Scaled(Equivalence):
    reach: float  # of the axis


class EquivalenceView(AnalysisChart):
    title = "Forward against backward"
    usual_room = 1.5, 2.4
    parts = ("verdict", "spare-room")

    def build(self) -> None:
        super().build()
        self._cases = {
            case: Button(
                case.value.capitalize(),
                partial(self._switch, case),
                "tab",
                name=f"Compare {case.value}",
                tip=f"Make the chosen learner's updates {case.value}",
            ).checkable()
            for case in Case
        }
        self.body.insertLayout(1, row(None, *self._cases.values(), STRETCH, gap=4))
        self.add_header_slider(LAMBDA)

    @staticmethod
    def analyse(frame: Frame) -> _Scaled:
        shown = equivalence_of(frame)
        return _Scaled(**vars(shown), reach=reach_of(frame, shown))

    def settings(self) -> list[str]:
        return [*super().settings(), f"Compared: {Case.of(self.scene.learner).value}"]

    def _switch(self, case: Case) -> None:
        scene = self.store.scene
        self.store.edit(scene.with_learner(scene.chosen, case.applied_to(scene.learner)))
        self._tick(Case.of(self.store.scene.learner))  # a lesson's question may refuse the edit

    def _tick(self, ticked: Case) -> None:
        for case, button in self._cases.items():
            button.setChecked(case is ticked)

    def settings_used(self) -> str:
        alpha, lam = self.scene.learner.alpha, self.scene.learner.lam
        return f"α = {alpha if isinstance(alpha, str) else brief(alpha)}, λ = {brief(lam)}"

    def redraw(self) -> None:
        self._tick(Case.of(self.scene.learner))
        super().redraw()

    def _states(self) -> list[int]:
        count = self.scene.environment.end
        if count <= _FEW_STATES:
            return list(range(count))
        return list(map(int, np.flatnonzero(np.bincount(self.frame.episode.states[:-1]))))

    def _views(self, states: list[int]) -> list[tuple[Floats, float, str]]:
        """For each view that has an answer: its totals, its bars' offset and their colour."""
        forward, backward = self.prepared.forward, self.prepared.backward
        views = (forward, -_BAR / 2, theme.palette().ink), (backward, _BAR / 2, self.colour)
        return [
            (each[states], offset, colour) for each, offset, colour in views if each is not None
        ]

    def fill_plot(self, plot: Plot) -> None:
        states, reach = self._states(), self.prepared.reach
        names = [self.state_name(state) for state in states]
        low, high = -reach, reach
        bars = np.ravel([totals for totals, _, _ in self._views(states)])
        if self.hides("spare-room") and self.frame.at_end and bars.any():
            room = np.ptp(np.append(bars, 0)) * _FOR_NUMBERS
            low, high = min(bars.min(), 0) - room, max(bars.max(), 0) + room * (bars.max() > 0)
        below = 0 if self.hides("verdict") else px(44)
        plot.begin(
            named_axis("state", names, margin=max(0.5, 2.5 - len(names) / 2)),
            Axis("total increment", low, high),
            self.scene.environment,
            QMargins(px(92 if reach < FINE_REACH else 70), px(38), 0, below),
        )
        plot.horizontal(0, theme.pen(theme.palette().axis))
        for totals, offset, colour in reversed(self._views(states)):
            moved = np.flatnonzero(totals)
            if len(states) <= _MOST_PAIRS or offset > 0:
                plot.bars(moved + offset, totals[moved], _BAR, colour)
            else:
                plot.dots(moved, totals[moved], 4, colour)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        area, states = self.plot.area, self._states()
        views = self._views(states)
        if self.frame.step and not any(totals.any() for totals, _, _ in views):
            above_zero = area.adjusted(0, 0, 0, -area.height() / 2)
            draw_message(painter, above_zero, "Neither view has moved any value in this episode.")
        elif len(states) > _MOST_PAIRS:
            note = f"{len(states):,} states: dots stand for the forward view's bars"
            write(
                painter, area.topLeft() + QPointF(px(8), px(10)), note, theme.palette().muted, LEFT
            )
        self._number_bars(painter, views)
        self._draw_key(painter, QRectF(0, px(6), box.width(), px(22)))
        if not self.hides("verdict"):
            self._draw_verdict(painter, QRectF(0, box.bottom() - px(44), box.width(), px(44)))
        self.spots.append(Hotspot(area, partial(self._read, states)))

    def _number_bars(self, painter: QPainter, views: list[tuple[Floats, float, str]]) -> None:
        """Beyond each bar's tip; or stacked over the pair, if they are too wide for that."""
        plot, reach = self.plot, self.prepared.reach
        decimals = min(5, max(2, 2 - math.floor(math.log10(reach))))
        widest, pitch = label_width(signed(-reach * 0.99, decimals)), plot.x_of(1) - plot.x_of(0)
        if widest > pitch - px(4):
            return
        heights, tall = np.array([each[0] for each in views]), px(16) * len(views) + px(3)
        for i in np.flatnonzero(heights.any(axis=0)):
            most, least = heights[:, i].max(initial=0), heights[:, i].min(initial=0)
            above, below = plot.y_of(most) - tall, plot.y_of(least) + px(3)
            # Where the axis ends too soon, a stack goes on the other side of zero.
            upwards = (
                above >= plot.area.top() if most > -least else below + tall > plot.area.bottom()
            )
            for line, (totals, offset, colour) in enumerate(views):
                at = QPointF(plot.x_of(i), (above if upwards else below) + px(16) * (line + 0.5))
                if widest <= pitch * _BAR - 2:
                    at = plot.to_pixels(i + offset, totals[i])
                    at += QPointF(0, px(-11 if totals[i] > 0 else 11))
                if plot.area.adjusted(0, -px(8), 0, px(8)).contains(at):
                    write(painter, at, signed(totals[i], decimals), colour)

    def _draw_key(self, painter: QPainter, strip: QRectF) -> None:
        x, y, room = 0.0, strip.center().y(), strip.width() / 2 - px(34)
        for (view, method), colour in zip(
            self._names(), (theme.palette().ink, self.colour), strict=True
        ):
            text = first_fitting(room, f"{view}: {method}", view)
            fill(painter, [QRectF(x, y - px(7), px(14), px(14))], colour)
            write(painter, QPointF(x + px(20), y), text, theme.palette().ink, LEFT)
            x += label_width(text) + px(40)

    def _draw_verdict(self, painter: QPainter, strip: QRectF) -> None:
        font = theme.font(theme.TITLE, bold=True)
        colour = self.colour if self.prepared.agree else theme.palette().ink
        draw_text(painter, strip, self._gap(), font, colour, LEFT)
        indent = width_of("Largest gap 0.000000", font) + px(14)
        write_note(painter, strip.adjusted(indent, 0, 0, 0), self._verdict())

    def _names(self) -> tuple[tuple[str, str], ...]:
        shown: Equivalence = self.prepared
        if shown.case is Case.TRUE_ONLINE:
            return ("Forward", "online λ-return algorithm"), ("Backward", shown.learner.title)
        return (
            ("Forward", "λ-return, looking ahead to the end"),
            ("Backward", f"TD(λ), {shown.learner.trace} traces"),
        )

    def _gap(self) -> str:
        shown: Equivalence = self.prepared
        if shown.gap is None:
            return "No gap to measure"
        if shown.agree:
            return "Largest gap 0"
        text = figure(shown.gap, 4) if shown.gap >= 1e-4 else f"{shown.gap:.1e}".replace("-", "−")
        return f"Largest gap {text}"

    def _verdict(self) -> str:
        shown: Equivalence = self.prepared
        if shown.forward is None:
            return (
                f"Too long an episode: the online λ-return algorithm redoes it at every step, "
                f"and stops at {LONGEST_EPISODE} steps."
            )
        if self.frame.step == 0:
            return "Both views start from the same values." + self.start_hint
        if shown.case is Case.TRUE_ONLINE:
            return "True online TD(λ) equals the online λ-return algorithm at every step."
        if not self.frame.at_end:
            if shown.replacing:
                return "Replacing traces break the equality once a state is visited again."
            if shown.case is Case.OFFLINE:
                return f"{_UNDELIVERED} They meet at the episode's end."
            return f"{_UNDELIVERED} Online, a gap may remain at the end."
        if shown.agree:
            breaker = "replacing traces" if shown.replacing else "online updates"
            if shown.case is Case.OFFLINE and not shown.replacing:
                return "Offline, the two views meet exactly at the episode's end."
            return f"They meet in this episode, but {breaker} can part them when a state recurs."
        if shown.replacing:
            return (
                "Replacing traces break the equality: a revisit erases the earlier visits' credit."
            )
        return "Online they do not meet, as V moved during the episode. True online closes the gap."

    def _read(self, states: list[int], at: QPointF) -> list[str]:
        shown: Equivalence = self.prepared
        state = states[min(max(round(self.plot.from_pixels(at)[0]), 0), len(states) - 1)]
        lines = [self.state_name(state), f"Backward: {signed(shown.backward[state], 5)}"]
        if shown.forward is not None:
            lines.insert(1, f"Forward: {signed(shown.forward[state], 5)}")
            lines.append(f"Gap: {figure(abs(shown.forward[state] - shown.backward[state]), 5)}")
        return lines

    def summary(self) -> str:
        return f"After {self.frame.step:,} steps. {self._gap()}. {self._verdict()}"

    def numbers(self) -> Table:
        shown: Equivalence = self.prepared
        states = self.scene.environment.states
        forward = [None] * len(states) if shown.forward is None else shown.forward
        return table_of({"state": states, "forward": forward, "backward": shown.backward})
