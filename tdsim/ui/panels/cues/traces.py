"""Traces rising and decaying over time; and for cues, which one takes the blame."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from tdsim.engine.analysis.blame import Blame, blame_of, final_traces
from tdsim.engine.analysis.strip import Strip, colour_top, has_traces, strip_of
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.scene import Scene
from tdsim.model.notation.formula import figure
from tdsim.model.processes.drawings import Cues
from tdsim.ui.panels.common.pane import Pane, add_plot
from tdsim.ui.panels.common.view import Table, View
from tdsim.ui.panels.cues.blame_chart import BlameChart, draw_dot
from tdsim.ui.plotting.layer import Layer
from tdsim.ui.plotting.legend import learner_names
from tdsim.ui.plotting.old_axes import Axis
from tdsim.ui.plotting.old_plot import Plot
from tdsim.ui.plotting.wording import fitting_text
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import (
    LEFT,
    Line,
    draw_message,
    draw_text,
)
from tdsim.ui.theme.theme import px

_MOST_CURVES, _MOST_DOTTED_STEPS = 5, 16
_NAMES_SHARE = 0.3  # of the steps, kept free for the curves' names


@dataclass(frozen=True, eq=False)
class CueTraces:
    strip: Strip
    states: Ints  # the most eligible ones
    levels: Floats  # [state, step taken]
    decay: float
    blame: Blame | None = None
    at_event: Floats | None = None  # each cue's trace, at the present γλ


def _colour(place: int) -> str:
    """None of them is a learner's."""
    colours = theme.palette()
    return (colours.heat[3], colours.signed[0], colours.signed[4], colours.ink, colours.muted)[
        place
    ]


class CueTracesView(View):
    title = "Traces over time"

    def __init__(self, store: Store, panel: str, parent: QWidget) -> None:
        super().__init__(store, panel, parent)
        pane = Pane(self, self._paint_blame, self._read_blame)
        self.blame_plot = add_plot(pane, "Which cue takes the blame")
        self._blame_marks = Layer()
        self._colours: dict[int, int] = {}

    @staticmethod
    def prepare(frame: Frame) -> CueTraces | None:
        if not has_traces(frame) or (strip := strip_of(frame)) is None:
            return None
        environment, learner = frame.scene.environment, frame.scene.learner
        decay, levels = frame.scene.gamma * learner.lam, strip.cells[:, : len(strip.visits)]
        # What is most eligible now comes first; the past only breaks ties.
        rows = np.lexsort((-levels.sum(axis=1), -levels[:, -1:].sum(axis=1)))[:_MOST_CURVES]
        if environment.end > _MOST_CURVES:
            rows = rows[levels[rows].any(axis=1)]
        rows = np.sort(rows)
        if not isinstance(environment.drawing, Cues):
            return CueTraces(strip, strip.states[rows], levels[rows], decay)
        blame, now = blame_of(environment, learner), final_traces(environment, learner, decay)
        return CueTraces(strip, strip.states[rows], levels[rows], decay, blame, now)

    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        return 1.4, 1.75

    def make_surface(self) -> QWidget:
        self.plot = Plot(self)
        return self.plot

    def redraw(self) -> None:
        traces: CueTraces | None = self.prepared
        name = learner_names(self.scene)[self.scene.chosen]
        decay = f"γλ = {traces.decay:.3g}" if traces else ""
        self.caption.set_text(f"{name}   {decay}".strip(), decay, learner=self.scene.chosen)
        self.blame_plot.setVisible(bool(traces and traces.blame))
        if traces is None:
            self.plot.begin(Axis("step", 0, 4, whole=True), Axis("E(s)", 0, 1))
            self.plot.end()
            return
        self._keep_colours(traces.states.tolist())
        self._draw_traces(traces)
        if chart := self._blame_chart():
            up = Axis(f"E(s) at the {self._event}", 0, self._top)
            self.blame_plot.begin(Axis("γλ", 0, 1), up)
            chart.draw_curves()
            self.blame_plot.end()

    def _blame_chart(self) -> BlameChart | None:
        traces: CueTraces | None = self.prepared
        if traces is None or traces.blame is None or traces.at_event is None:
            return None
        colours = {state: self._colour_of(state) for state in self._colours}
        return BlameChart(self.blame_plot, self.scene, traces.blame, traces.at_event, colours)

    def _keep_colours(self, states: list[int]) -> None:
        """A curve keeps its colour for as long as it is shown."""
        kept = {state: place for state, place in self._colours.items() if state in states}
        if len(states) == self.scene.environment.end:
            kept = {}
        free = (place for place in range(_MOST_CURVES) if place not in kept.values())
        self._colours = {state: kept[state] if state in kept else next(free) for state in states}

    def _colour_of(self, state: int) -> str:
        return _colour(self._colours[state])

    @property
    def _event(self) -> str:
        drawing = self.scene.environment.drawing
        assert isinstance(drawing, Cues)
        return drawing.event

    @property
    def _top(self) -> float:
        traces: CueTraces = self.prepared
        if traces.blame:
            return float(np.ceil(traces.blame.traces.max())) + 0.5
        return max(colour_top(self.frame), traces.levels.max(initial=0)) * 1.06

    def _draw_traces(self, traces: CueTraces) -> None:
        """Between steps a trace is shown decaying, so that a visit is an upright jump."""
        first, taken = traces.strip.first_step, traces.levels.shape[1]
        span = self.frame.episode.steps if traces.blame else traces.strip.cells.shape[1]
        across = Axis("step", first - 1, first - 1 + span * (1 + _NAMES_SHARE), whole=True)
        self.plot.begin(across, Axis("E(s)", 0, self._top))
        dotted = span <= _MOST_DOTTED_STEPS
        between = np.linspace(0, 1, 7 if dotted else 2)
        x = (first + np.arange(taken)[:, None] + between).ravel()[: 1 - len(between)]
        for state, levels in zip(traces.states.tolist(), traces.levels, strict=True):
            y = (levels[:, None] * traces.decay**between).ravel()[: len(x)]
            lead = [0.0, 0.0] if first == 1 and taken else []
            pen = theme.pen(self._colour_of(state), theme.THICK if dotted else theme.THIN)
            steps = np.append([0, 1][: len(lead)], x)
            self.plot.curve(self._colours[state], steps, np.append(lead, y), pen)
        self.plot.end()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        traces: CueTraces | None = self.prepared
        if traces is None or not traces.levels.size:
            draw_message(painter, self.plot.area, self._why_empty())
            return
        first, taken = traces.strip.first_step, traces.levels.shape[1]
        dotted = range(taken) if traces.blame else [taken - 1]
        ends = {}
        for state, levels in zip(traces.states.tolist(), traces.levels.tolist(), strict=True):
            for column in dotted:
                ends[state] = self.plot.to_pixels(first + column, levels[column])
                draw_dot(painter, ends[state], self._colour_of(state))
        self._paint_names(painter, ends, dict(zip(ends, traces.levels[:, -1], strict=True)))

    def _paint_names(
        self, painter: QPainter, ends: dict[int, QPointF], levels: dict[int, float]
    ) -> None:
        """Beside their dots, and moved apart where those are close."""
        font, area = theme.font(theme.BODY, bold=True), self.plot.area
        floor, ceiling = area.bottom() - px(11), area.top() + px(19) * (len(ends) - 1)
        for state in sorted(ends, key=lambda state: -ends[state].y()):
            x, y = ends[state].x() + px(11), min(max(ends[state].y(), ceiling), floor)
            name, room = self.scene.environment.states[state], self.plot.width() - x
            text = fitting_text(font, room, f"{name}: {figure(levels[state], 2)}", name)
            draw_text(painter, QPointF(x, y), text, font, self._colour_of(state), LEFT)
            floor, ceiling = y - px(19), ceiling - px(19)

    def _paint_blame(self, painter: QPainter, box: QRectF) -> None:
        if chart := self._blame_chart():
            scene = self.scene
            key = (scene.environment, scene.gamma, scene.learner, scene.chosen, chart.plot.area)
            self._blame_marks.paint(painter, box, key, chart.paint)

    def _levels(self, heading: str, levels: Floats) -> list[Line]:
        names = (self.scene.environment.states[state] for state in self.prepared.states)
        said = (f"E({name}) = {figure(level)}" for name, level in zip(names, levels, strict=True))
        return [Line(heading), *map(Line, said)]

    def readout(self, at: QPointF) -> Sequence[Line]:
        traces: CueTraces | None = self.prepared
        step = round(self.plot.from_pixels(at)[0])
        if traces is None or not traces.strip.first_step <= step <= self.frame.step:
            return ()
        return self._levels(f"Step {step:,}", traces.levels[:, step - traces.strip.first_step])

    def _read_blame(self, at: QPointF) -> Sequence[Line]:
        traces: CueTraces | None = self.prepared
        if traces is None or traces.blame is None or not self.blame_plot.area.contains(at):
            return ()
        nearest = abs(traces.blame.decays - self.blame_plot.from_pixels(at)[0]).argmin()
        heading = f"γλ = {traces.blame.decays[nearest]:.3g}"
        return self._levels(heading, traces.blame.traces[nearest, traces.states])

    def _why_empty(self) -> str:
        title = self.scene.learner.title
        if not has_traces(self.frame):
            return f"{title} keeps no traces. Choose a TD(λ) learner to see them."
        if self.prepared is None:
            return f"{title} has diverged, so it has no traces to show."
        return "Every trace starts at 0. Take a step."

    def describe(self) -> str:
        traces: CueTraces | None = self.prepared
        if traces is None:
            return self._why_empty()
        said, names = self._why_empty(), self.scene.environment.states
        if traces.levels.size:
            lines = self._levels(f"Step {self.frame.step:,}", traces.levels[:, -1])
            said = "; ".join(line.text for line in lines) + "."
        if blame := traces.blame:
            said += f" The {names[blame.before]} takes the blame for the {self._event}"
            if blame.crossing is None:
                return f"{said} at every γλ below 1."
            said += f" up to γλ = {blame.crossing:.3f}, and the {names[blame.after]} beyond."
        return said

    def table(self) -> Table:
        traces: CueTraces | None = self.prepared
        if traces is None:
            return [("step",)]
        names = [self.scene.environment.states[state] for state in traces.states]
        steps = enumerate(traces.levels.T.tolist(), start=traces.strip.first_step)
        rows = [(step, traces.decay, *levels) for step, levels in steps]
        if blame := traces.blame:
            swept = zip(blame.decays.tolist(), blame.traces[:, traces.states].tolist(), strict=True)
            rows += [(self.frame.episode.steps, decay, *levels) for decay, levels in swept]
        return [("step", "γλ", *names), *rows]
