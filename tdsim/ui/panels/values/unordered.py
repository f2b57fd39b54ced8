"""Estimates against the truth where states have no order, so that no line may join them."""

import numpy as np

from tdsim.ui.panels.common.readouts import BEHAVIOURS
from tdsim.ui.panels.values.ordered import MOST_MARKERS, ValuesView, side_by_side
from tdsim.ui.plotting.axes import Axis, named_axis
from tdsim.ui.state.pins import pins_for
from tdsim.ui.theme import theme

_LARGEST_MARKER, _LARGEST_IF_ALONE = theme.MARKER + 4, 2 * theme.MARKER
_MARKERS_IN_ALL = 200  # the most that their sizes add up to


class UnorderedValuesView(ValuesView):
    def state_axis(self) -> Axis:
        """A few names out of very many would say nothing about the states between them."""
        if (count := self.scene.environment.end) <= MOST_MARKERS:
            return named_axis("state", self.scene.environment.states)
        return Axis("state number", -0.5, count - 0.5, whole=True)

    def draw(self) -> None:
        plot, scene, truth = self.plot, self.scene, self.frame.shown_truth
        states, ghosts = np.arange(scene.environment.end), self.ghosts
        values = {number: track.values for number, track in self.frame.tracks.items()}
        layers = [(n, t.values, theme.faint(theme.learner_colour(n))) for n, t in ghosts.items()]
        for _, before, colour in layers:
            plot.name(states, before, colour, "before")
        for pin in pins_for(scene, self.store.pins):
            layers.append((pin.scene.chosen, pin.values, theme.pinned_colour(pin.scene.chosen)))
            plot.name(states, pin.values, layers[-1][2], *pin.names(scene), notes=("pinned",))
        layers += [(n, each, theme.learner_colour(n)) for n, each in values.items()]
        if len(states) > MOST_MARKERS:
            size: float = 5 if len(states) < 200 else 3 if len(states) < 800 else 2
            if (behaviours := self.frame.shown_behaviour_truth) is not None:
                plot.dots(states, behaviours, size, theme.palette().axis)
                plot.name(states, behaviours, theme.palette().muted, *BEHAVIOURS[1:])
            if truth is not None:
                plot.dots(states, truth, size, theme.palette().ink)
                plot.name(states, truth, theme.palette().ink, "True")
            # The chosen learner's lie on top; the others' are larger, to show around them.
            for number, each, colour in sorted(layers, key=lambda layer: layer[0] == scene.chosen):
                plot.dots(states, each, size + 2 * (number != scene.chosen), colour)
            self.name_learners(states, values)
            return
        if truth is not None:
            self.draw_truth_marks(truth, 0.42 if len(truth) > 2 else 0.25)
        shifts = side_by_side(scene, min(0.8 / len(values), 0.06 * len(states)))
        largest = _LARGEST_IF_ALONE if scene.visible_panels == ((self.panel,),) else _LARGEST_MARKER
        size = min(largest, _MARKERS_IN_ALL / len(states) / len(values))
        for number, each, colour in layers:
            plot.markers(states + shifts.get(number, 0), {number: each}, size, colour)
        for number, shift in shifts.items():
            self.name_learners(states + shift, {number: values[number]})
