"""Traces rising and decaying over time and, for cues, which one takes the blame."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QMargins, QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QBoxLayout

from tdsim.engine.analysis.blame import Blame, blame_of, final_traces
from tdsim.engine.analysis.strip import Strip, colour_top, has_traces, strip_of
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Ints
from tdsim.model.notation.formula import figure
from tdsim.model.processes.drawings import Cues
from tdsim.ui.panels.common.pane import Pane, add_plot
from tdsim.ui.panels.common.readouts import spoken
from tdsim.ui.panels.common.view import PlotView, Table
from tdsim.ui.panels.cues.blame_chart import add_blame, paint_banners
from tdsim.ui.plotting.axes import Axis
from tdsim.ui.plotting.wording import learner_names
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line, draw_message
from tdsim.ui.theme.theme import px

_MOST_CURVES, _MOST_DOTTED_STEPS = 5, 16
_NAMES = 120  # the width kept for the curves' names, so that the axis holds still


@dataclass(frozen=True, eq=False)
class CueTraces:
    strip: Strip
    states: Ints  # the most eligible ones
    levels: Floats  # [state, step taken]
    decay: float
    blame: Blame | None = None
    at_event: Floats | None = None  # each cue's trace, at the present γλ


class CueTracesView(PlotView):
    title = "Traces over time"
    usual_room = 1.4, 1.75
    parts = ("blame",)

    def build(self) -> None:
        pane = Pane(self, self._paint_blame, self._read_blame)
        self.blame_plot = add_plot(
            pane, "Which cue takes the blame", QBoxLayout.Direction.LeftToRight
        )
        self._slots: dict[int, int] = {}  # by state: which of the colours it has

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

    def redraw(self) -> None:
        traces: CueTraces | None = self.prepared
        name = learner_names(self.scene)[self.scene.chosen]
        decay = f"γλ = {traces.decay:.3g}" if traces else ""
        self.caption.set_text(f"{name}   {decay}".strip(), decay, learner=self.scene.chosen)
        self.blame_plot.setVisible(bool(traces and traces.blame) and not self.hides("blame"))
        if traces is None:
            self.plot.begin(Axis("step", 0, 4, whole=True), Axis("E(s)", 0, 1))
        else:
            self._keep_colours(traces.states.tolist())
            self._draw_traces(traces)
        self.plot.end()
        if traces and traces.blame and traces.at_event is not None:
            plot, up = self.blame_plot, Axis(f"E(s) at the {self._event}", 0, self._top)
            plot.begin(Axis("γλ", 0, 1), up, self.scene.environment, QMargins(0, px(20), 0, 0))
            add_blame(plot, self.scene, traces.blame, self._colours)
            levels = traces.at_event[traces.states]
            plot.dots([traces.decay] * len(levels), levels, 11, [*self._colours.values()])
            plot.end()

    def _keep_colours(self, states: list[int]) -> None:
        """A curve keeps its colour for as long as it is shown."""
        kept = {state: slot for state, slot in self._slots.items() if state in states}
        if len(states) == self.scene.environment.end:
            kept = {}
        free = (slot for slot in range(_MOST_CURVES) if slot not in kept.values())
        self._slots = {state: kept[state] if state in kept else next(free) for state in states}

    @property
    def _colours(self) -> dict[int, str]:
        """By state. None of them is a learner's."""
        palette = theme.palette()
        colours = palette.heat[3], palette.signed[0], palette.signed[4], palette.ink, palette.muted
        return {state: colours[slot] for state, slot in self._slots.items()}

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
        plot, environment = self.plot, self.scene.environment
        across = Axis("step", first - 1, first - 1 + span, whole=True)
        plot.begin(across, Axis("E(s)", 0, self._top), environment, QMargins(0, 0, px(_NAMES), 0))
        if not taken:
            return
        few, steps = span <= _MOST_DOTTED_STEPS, first + np.arange(taken)
        between = np.linspace(0, 1, 7 if few else 2)
        x = (steps[:, None] + between).ravel()[: 1 - len(between)]
        lead = 2 * (first == 1)  # points that show the trace at 0 before the first step
        for (state, colour), levels in zip(self._colours.items(), traces.levels, strict=True):
            y = (levels[:, None] * traces.decay**between).ravel()[: len(x)]
            pen = theme.pen(colour, theme.THICK if few else theme.THIN)
            name = environment.states[state]
            names = f"{name}: {figure(levels[-1], 2)}", name
            plot.curve(np.r_[:lead, x], np.r_[np.zeros(lead), y], pen, *names)
        dotted = traces.levels[:, 0 if traces.blame else -1 :]
        colours = [colour for colour in self._colours.values() for _ in dotted.T]
        plot.dots(np.tile(steps[-dotted.shape[1] :], len(dotted)), dotted.ravel(), 11, colours)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        if self.prepared is None or not self.prepared.levels.size:
            draw_message(painter, self.plot.area, self._why_empty())

    def _paint_blame(self, painter: QPainter, box: QRectF) -> None:
        if self.prepared and self.prepared.blame:
            paint_banners(painter, self.blame_plot, self.scene, self.prepared.blame, self._colours)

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
            return f"{title} keeps no traces." + self.hint(" Choose a TD(λ) learner to see them.")
        if self.prepared is None:
            return f"{title} has diverged, so it has no traces to show."
        return "Every trace starts at 0." + self.hint(" Take a step.")

    def describe(self) -> str:
        traces: CueTraces | None = self.prepared
        if traces is None:
            return self._why_empty()
        said, names = self._why_empty(), self.scene.environment.states
        if traces.levels.size:
            lines = self._levels(f"Step {self.frame.step:,}", traces.levels[:, -1])
            said = spoken(lines) + "."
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
