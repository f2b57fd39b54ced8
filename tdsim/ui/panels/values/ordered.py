"""Each learner's estimates against the truth, state by state."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QPointF

from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.scene import Scene
from tdsim.ui.panels.common.curves import (
    behaviour_pen,
    chosen_last,
    draw_ghost,
    truth_pen,
    value_axis,
)
from tdsim.ui.panels.common.readouts import (
    BEHAVIOURS,
    describe_values,
    learner_warnings,
    state_readout,
)
from tdsim.ui.panels.common.tables import state_values_table
from tdsim.ui.panels.common.view import PlotView, Table
from tdsim.ui.plotting.axes import Axis, named_axis
from tdsim.ui.plotting.value_ranges import value_range
from tdsim.ui.plotting.wording import learner_wordings
from tdsim.ui.state.pins import pins_for
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line

MOST_MARKERS = 60


def side_by_side(scene: Scene, pitch: float) -> dict[int, float]:
    """Along an axis of names: how far each learner stands from the middle of a category."""
    middle = (len(scene.learners) - 1) / 2
    return {number: (place - middle) * pitch for place, number in enumerate(scene.learners)}


class ValuesView(PlotView):
    title = "Value estimates"
    usual_room = 1.0, 1.6

    def redraw(self) -> None:
        self.plot.warns_above = True
        self.plot.begin(*self.axes(), self.scene.environment)
        self.draw()
        self.plot.warnings = learner_warnings(self.frame)
        self.plot.end()
        self.caption.set_text(*self.remarks())

    def axes(self) -> tuple[Axis, Axis]:
        return self.state_axis(), value_axis("V(s)", *value_range(self.scene))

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
            draw_ghost(plot, states, track.values, number, theme.THICK)
        if (behaviours := frame.shown_behaviour_truth) is not None:
            plot.curve(states, behaviours, behaviour_pen(), *BEHAVIOURS[1:])
        if frame.shown_truth is not None:
            plot.curve(states, frame.shown_truth, truth_pen(), "True")
        values = {number: track.values for number, track in frame.tracks.items()}
        for number in chosen_last(scene):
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
        return state_values_table(self.frame)
