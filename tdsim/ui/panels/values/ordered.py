"""Each learner's estimates against the truth, state by state."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.scene import Scene
from tdsim.model.notation.formula import figure
from tdsim.ui.panels.common.view import Table, View
from tdsim.ui.plotting.axes import Axis, named_axis
from tdsim.ui.plotting.legend import Legend, learner_lines, learner_names
from tdsim.ui.plotting.markers import draw_estimates
from tdsim.ui.plotting.plot import GHOSTS, Plot
from tdsim.ui.plotting.scales import value_range
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line

MOST_MARKERS = 60
_MOST_POINTS = 300
_MOST_DESCRIBED = 25


def state_readout(frame: Frame, state: int) -> list[Line]:
    lines = [Line(frame.scene.environment.states[state])]
    if frame.shown_truth is not None:
        lines.append(Line(f"True: {figure(frame.shown_truth[state])}"))
    for number, name in learner_names(frame.scene).items():
        lines.append(Line(f"{name}: {figure(frame.tracks[number].values[state])}", number))
    return lines


def value_table(frame: Frame) -> Table:
    names = learner_names(frame.scene)
    columns = {f"{n}: {names[n]}": track.values for n, track in frame.tracks.items()}
    if frame.shown_truth is not None:
        columns["true value"] = frame.shown_truth
    numbers = (column.tolist() for column in columns.values())
    return [("state", *columns), *zip(frame.scene.environment.states, *numbers, strict=True)]


def describe_values(frame: Frame) -> str:
    count = frame.scene.environment.end
    states = range(0, count, -(-count // _MOST_DESCRIBED))
    return " ".join("; ".join(line.text for line in state_readout(frame, s)) + "." for s in states)


class ValuesView(View):
    title = "Value estimates"

    def __init__(self, store: Store, panel: str, parent: QWidget) -> None:
        super().__init__(store, panel, parent)
        self.legend = Legend()
        self.body.insertWidget(1, self.legend)

    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        return 1.0, 1.6

    def make_surface(self) -> QWidget:
        self.plot = Plot(self)
        return self.plot

    def redraw(self) -> None:
        frame = self.frame
        low, high = value_range(self.scene)
        margin = (high - low) * 0.03  # room for a marker on the edge
        self.plot.begin(self.state_axis(), Axis("V(s)", low - margin, high + margin))
        self.draw_curves()
        self.plot.end()
        self.legend.set_lines(
            [Line("True")] * (frame.shown_truth is not None) + learner_lines(frame)
        )
        middle, reach = (low + high) / 2, (high - low) / 2 + margin
        strays = any((abs(each.values - middle) > reach).any() for each in frame.tracks.values())
        arrows = "arrows: off the scale" * (strays and self.scene.environment.end <= MOST_MARKERS)
        self.caption.set_text("faint: before this change" if self.picture.ghosts else arrows)

    def state_axis(self) -> Axis:
        return named_axis("state", self.scene.environment.states)

    def draw_curves(self) -> None:
        frame = self.frame
        if frame.shown_truth is not None:
            pen = theme.pen(theme.palette().ink, theme.MEDIUM, dashed=True)
            self.plot.curve("truth", *_thinned(frame.shown_truth), pen, 1)
        for number, track in self.picture.ghosts.items():
            pen = theme.pen(theme.faint(theme.learner_colour(number)), theme.THICK)
            self.plot.curve(("ghost", number), *_thinned(track.values), pen, GHOSTS)
        for number, track in frame.tracks.items():
            pen = theme.pen(theme.learner_colour(number), theme.THICK)
            self.plot.curve(number, *_thinned(track.values), pen, 2 + (number == self.scene.chosen))

    def draw_truth_marks(self, truth: Floats, half_width: float) -> None:
        """A dashed mark for each state, in place of a line through them."""
        x = (np.arange(len(truth))[:, None] + (-half_width, half_width, half_width)).ravel()
        pen = theme.pen(theme.palette().ink, theme.MEDIUM, dashed=True)
        self.plot.curve("truth", x, (truth[:, None] * (1, 1, np.nan)).ravel(), pen)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        count = self.scene.environment.end
        if count > MOST_MARKERS:
            return
        size = min(theme.MARKER, self.plot.area.width() / count / theme.current().scale * 0.7)
        values = {number: track.values for number, track in self.frame.tracks.items()}
        draw_estimates(painter, self.plot, np.arange(count), values, size)

    def readout(self, at: QPointF) -> Sequence[Line]:
        state = round(self.plot.from_pixels(at)[0])
        inside = self.plot.area.contains(at) and 0 <= state < self.scene.environment.end
        return state_readout(self.frame, state) if inside else ()

    def describe(self) -> str:
        return describe_values(self.frame)

    def table(self) -> Table:
        return value_table(self.frame)


def _thinned(values: Floats) -> tuple[Ints, Floats]:
    states = _spread_over(len(values))
    return states, values[states]


@lru_cache(maxsize=4)
def _spread_over(count: int) -> Ints:
    return np.linspace(0, count - 1, min(count, _MOST_POINTS)).round().astype(np.int64)
