"""Each state's total increment under the forward and the backward view, side by side."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from tdsim.engine.analysis.equivalence import Case, Equivalence, equivalence_of
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.documents.scene import Scene
from tdsim.model.learning.online_lambda_return import LONGEST_EPISODE
from tdsim.model.notation.formula import brief, figure, signed
from tdsim.model.parameters import LAMBDA
from tdsim.ui.panels.common.analysis import AnalysisView, Spot
from tdsim.ui.panels.common.view import Table
from tdsim.ui.panels.equivalence.axis import FINE_REACH, reach_of
from tdsim.ui.plotting.charting import (
    AXIS_WIDTH,
    draw_upright_axis,
    fill,
    first_fitting,
    label_width,
    write,
    write_note,
)
from tdsim.ui.plotting.old_axes import names_in_a_row
from tdsim.ui.plotting.paired_bars import Bars, draw_paired_bars
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, draw_message, draw_text, width_of
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Button
from tdsim.ui.widgets.layout import STRETCH, row

_NARROWEST_PAIR = 7  # of bars
_FEW_STATES = 30  # of more, only those that the episode visits are shown
_UNDELIVERED = "The traces have yet to deliver later errors."


@dataclass(frozen=True, eq=False)
class _Scaled(Equivalence):
    reach: float  # of the axis


class EquivalenceView(AnalysisView):
    title = "Forward against backward"

    def __init__(self, store: Store, panel: str, parent: QWidget) -> None:
        super().__init__(store, panel, parent)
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
        self.add_spare(LAMBDA)

    @staticmethod
    def analyse(frame: Frame) -> _Scaled:
        shown = equivalence_of(frame)
        return _Scaled(**vars(shown), reach=reach_of(frame, shown))

    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        return 1.5, 2.4

    def _switch(self, case: Case) -> None:
        scene = self.store.scene
        self._tick(case)
        self.store.edit(scene.with_learner(scene.chosen, case.applied_to(scene.learner)))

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

    def draw(self, painter: QPainter, box: QRectF) -> None:
        shown: _Scaled = self.prepared
        colours, states, reach = theme.palette(), self._states(), shown.reach
        left = px(AXIS_WIDTH + 22 * (reach < FINE_REACH))
        area = box.adjusted(left, px(38), -px(4), -px(70))
        up = draw_upright_axis(painter, area, -reach, reach, "total increment")
        pairs = min(len(states), max(1, int(area.width() / px(_NARROWEST_PAIR))))
        pitch = area.width() / pairs
        width = min(pitch * 0.4, px(70))
        middles = area.left() + (np.arange(pairs) + 0.5) * pitch
        views = (
            (shown.forward, middles - width, colours.ink),
            (shown.backward, middles, self.colour),
        )
        bars = [
            Bars(_largest(totals[states], pairs), lefts, width, colour)
            for totals, lefts, colour in views
            if totals is not None
        ]
        draw_paired_bars(painter, bars, up, pitch)
        if self.frame.step and not any(each.heights.any() for each in bars):
            above_zero = area.adjusted(0, 0, 0, -area.height() / 2)
            draw_message(painter, above_zero, "Neither view has moved any value in this episode.")
        elif pairs < len(states):
            note = f"{len(states):,} states: a bar is the largest among neighbours"
            write(painter, area.topLeft() + QPointF(px(8), px(10)), note, colours.muted, LEFT)
        fill(painter, [QRectF(area.left(), up(0), area.width(), 1)], colours.axis)
        names = [self.state_name(state) for state in states]
        for place, name in names_in_a_row(names, max(area.width(), 1) / len(names)):
            x = area.left() + (place + 0.5) / len(states) * area.width()
            if x + label_width(name) / 2 <= box.right():
                write(painter, QPointF(x, area.bottom() + px(15)), name, colours.ink)
        write(painter, QPointF(0, area.bottom() + px(15)), "state", colours.muted, LEFT)
        self._draw_key(painter, QRectF(0, px(6), box.width(), px(22)))
        self._draw_verdict(painter, QRectF(0, box.bottom() - px(44), box.width(), px(44)))
        self.spots.append(Spot(area, partial(self._read, states, area)))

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
            return "Both views start from the same values. Press Step or Play."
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

    def _read(self, states: list[int], area: QRectF, at: QPointF) -> list[str]:
        shown: Equivalence = self.prepared
        place = int((at.x() - area.left()) / area.width() * len(states))
        state = states[min(place, len(states) - 1)]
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
        forward = [None] * len(states) if shown.forward is None else shown.forward.tolist()
        rows = zip(states, forward, shown.backward.tolist(), strict=True)
        return [("state", "forward", "backward"), *rows]


def _largest(totals: Floats, groups: int) -> Floats:
    """Of each run of neighbours, the total that is furthest from 0."""
    starts = np.arange(groups) * len(totals) // groups
    highs, lows = np.maximum.reduceat(totals, starts), np.minimum.reduceat(totals, starts)
    return np.where(highs > -lows, highs, lows)
