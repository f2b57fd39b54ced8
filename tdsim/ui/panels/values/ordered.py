"""Each learner's estimates against the truth, state by state."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPen

from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.scene import Scene
from tdsim.model.notation.formula import figure
from tdsim.ui.panels.common.view import PlotView, Table
from tdsim.ui.plotting.axes import Axis, named_axis
from tdsim.ui.plotting.legend import learner_names, trouble_of
from tdsim.ui.plotting.scales import value_range
from tdsim.ui.plotting.wording import learner_wordings
from tdsim.ui.state.pins import pins_for
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line

MOST_MARKERS = 60
BEHAVIOURS = "Behaviour’s true values", "Behaviour’s", "b’s"  # from long to short
_MOST_DESCRIBED = 25


def truth_pen() -> QPen:
    return theme.pen(theme.palette().ink, theme.MEDIUM, dashed=True)


def behaviour_pen() -> QPen:
    """For the true values of the policy that off-policy episodes follow."""
    pen = QPen(theme.pen(theme.palette().muted, theme.THICK))
    pen.setStyle(Qt.PenStyle.DotLine)
    return pen


def side_by_side(scene: Scene, pitch: float) -> dict[int, float]:
    """Along an axis of names: how far each learner stands from the middle of a category."""
    middle = (len(scene.learners) - 1) / 2
    return {number: (place - middle) * pitch for place, number in enumerate(scene.learners)}


def state_readout(frame: Frame, state: int) -> list[Line]:
    lines = [Line(frame.scene.environment.states[state])]
    decimals = frame.scene.environment.decimals()
    if frame.shown_truth is not None:
        lines.append(Line(f"True: {figure(frame.shown_truth[state], decimals)}"))
    if (behaviours := frame.shown_behaviour_truth) is not None:
        lines.append(Line(f"Behaviour’s: {figure(behaviours[state], decimals)}"))
    for number, name in learner_names(frame.scene).items():
        lines.append(
            Line(f"{name}: {figure(frame.tracks[number].values[state], decimals)}", number)
        )
    return lines


def value_table(frame: Frame) -> Table:
    names = learner_names(frame.scene)
    columns = {f"{n}: {names[n]}": track.values for n, track in frame.tracks.items()}
    if frame.shown_truth is not None:
        columns["true value"] = frame.shown_truth
    if (behaviours := frame.shown_behaviour_truth) is not None:
        columns["behaviour’s true value"] = behaviours
    numbers = (column.tolist() for column in columns.values())
    return [("state", *columns), *zip(frame.scene.environment.states, *numbers, strict=True)]


def describe_values(frame: Frame) -> str:
    count = frame.scene.environment.end
    states = range(0, count, -(-count // _MOST_DESCRIBED))
    return " ".join("; ".join(line.text for line in state_readout(frame, s)) + "." for s in states)


class ValuesView(PlotView):
    title = "Value estimates"
    usual_room = 1.0, 1.6

    def redraw(self) -> None:
        frame, (across, up) = self.frame, self.axes()
        self.plot.warns_above = True
        self.plot.begin(across, up, self.scene.environment)
        self.draw()
        names = learner_names(self.scene)
        troubles = ((number, trouble_of(frame, number)) for number in names)
        self.plot.warnings = [Line(names[n] + trouble, n) for n, trouble in troubles if trouble]
        self.plot.end()
        self.caption.set_text(*self.remarks())

    def axes(self) -> tuple[Axis, Axis]:
        low, high = value_range(self.scene)
        margin = (high - low) * 0.03  # room for a marker on the edge
        return self.state_axis(), Axis("V(s)", low - margin, high + margin)

    def state_axis(self) -> Axis:
        return named_axis("state", self.scene.environment.states, margin=0.3)

    def remarks(self) -> tuple[str, ...]:
        up, tracks = self.plot.axes[1], self.frame.tracks.values()
        strays = any(((each.values < up.low) | (each.values > up.high)).any() for each in tracks)
        return ("arrows: off the scale" * (strays and self.scene.environment.end <= MOST_MARKERS),)

    def draw(self) -> None:
        plot, frame, scene = self.plot, self.frame, self.scene
        states = np.arange(scene.environment.end)
        for pin in pins_for(scene, self.store.pins):
            pen = theme.pen(theme.pinned_colour(pin.scene.chosen), theme.MEDIUM)
            plot.curve(states, pin.values, pen, *pin.names(scene), notes=("pinned",))
        for number, track in self.ghosts.items():
            colour = theme.learner_colour(number)
            plot.curve(states, track.values, theme.pen(theme.faint(colour), theme.THICK))
            plot.name(states, track.values, theme.faint(colour, 0.7), "before")
        if (behaviours := frame.shown_behaviour_truth) is not None:
            plot.curve(states, behaviours, behaviour_pen(), *BEHAVIOURS[1:])
        if frame.shown_truth is not None:
            plot.curve(states, frame.shown_truth, truth_pen(), "True")
        values = {number: track.values for number, track in frame.tracks.items()}
        for number in sorted(values, key=lambda number: number == scene.chosen):
            pen = theme.pen(theme.learner_colour(number), theme.THICK)
            plot.curve(states, values[number], pen)
        self.name_learners(states, values)
        if len(states) <= MOST_MARKERS:
            plot.markers(states, values)

    def name_learners(self, places: Floats | Ints, values: Mapping[int, Floats]) -> None:
        for number, each in values.items():
            names = learner_wordings(self.scene, number)
            self.plot.name(places, each, theme.learner_colour(number), *names)

    def draw_truth_marks(self, truth: Floats, half_width: float) -> None:
        """A dashed mark for each state, in place of a line through them."""
        x = (np.arange(len(truth))[:, None] + (-half_width, half_width, half_width)).ravel()
        if (behaviours := self.frame.shown_behaviour_truth) is not None:
            heights = (behaviours[:, None] * (1, 1, np.nan)).ravel()
            self.plot.curve(x, heights, behaviour_pen(), *BEHAVIOURS[1:])
        self.plot.curve(x, (truth[:, None] * (1, 1, np.nan)).ravel(), truth_pen(), "True")

    def readout(self, at: QPointF) -> Sequence[Line]:
        state = round(self.plot.from_pixels(at)[0])
        inside = self.plot.area.contains(at) and 0 <= state < self.scene.environment.end
        return state_readout(self.frame, state) if inside else ()

    def describe(self) -> str:
        return describe_values(self.frame)

    def table(self) -> Table:
        return value_table(self.frame)
