"""The chosen learner's features, state by state, above their weights."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QBoxLayout

from tdsim.engine.analysis.features import weight_names
from tdsim.engine.control.history import ControlTrack
from tdsim.model.arrays import Indices
from tdsim.model.errors import sentence
from tdsim.model.features.basis import Basis
from tdsim.model.notation.formula import brief
from tdsim.model.processes.drawings import Chain
from tdsim.model.processes.environment import counted
from tdsim.ui.panels.common.pane import Pane, add_plot
from tdsim.ui.panels.common.readouts import MOST_DESCRIBED
from tdsim.ui.panels.common.tables import note_table, table_of
from tdsim.ui.panels.common.view import PlotView, Table
from tdsim.ui.plotting.axes import Axis, named_axis
from tdsim.ui.plotting.cell_maps import Pixels
from tdsim.ui.plotting.scales import round_up
from tdsim.ui.plotting.wording import learner_wordings
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import ColourScale, Line, cover_with_message, draw_message

_MOST_CURVES, _MOST_READ_OUT = 21, 6


@lru_cache(maxsize=2)
def _pixels(basis: Basis, colours: theme.Palette) -> Pixels:
    top = float(abs(basis.matrix).max())
    signed = basis.matrix.min() < 0
    scale = ColourScale(colours.signed, -top, top) if signed else ColourScale(colours.heat, 0, top)
    return scale.pixels(np.ascontiguousarray(basis.matrix.T))


class FeaturesView(PlotView):
    title = "Features and weights"
    usual_room = 1.0, 2.0

    def build(self) -> None:
        pane = Pane(self, self._paint_weights, self._read_weight)
        self.weights = add_plot(pane, "Weights of the features", QBoxLayout.Direction.TopToBottom)

    @property
    def _state(self) -> int:
        """The state that the latest step left; before any step, the first."""
        return int(self.frame.episode.states[max(0, self.frame.step - 1)])

    def _active(self) -> Indices:
        """The weights that make up that state's estimate; in control, that of the action taken."""
        track, place = self.frame.track, self._state
        assert track.features
        if isinstance(track, ControlTrack):
            if track.step == 0:
                return track.features.feature[:0]
            place = int(track.pairs[track.step - 1])
        return track.features.feature[slice(*track.features.first[place : place + 2])]

    def redraw(self) -> None:
        basis, chosen = self.frame.track.basis, self.scene.chosen
        self.weights.setVisible(basis is not None)
        names = learner_wordings(self.scene, chosen)
        self.caption.set_text(*names, learner=chosen)
        if basis:
            self._draw_features(basis)
            self._draw_weights()
        self.plot.end()

    def _draw_features(self, basis: Basis) -> None:
        plot, environment, colours = self.plot, self.scene.environment, theme.palette()
        across, count = named_axis("state", environment.states), len(basis.names)
        if isinstance(environment.drawing, Chain) and not basis.is_binary and count <= _MOST_CURVES:
            low, high = float(basis.matrix.min(initial=0)), float(basis.matrix.max(initial=0))
            plot.begin(across, Axis("x(s)", low * 1.05, high * 1.05), basis)
            scale = ColourScale((colours.heat[-1], colours.learners[0], colours.learners[2]), 0, 1)
            for i, name in enumerate(basis.names):
                pen = theme.pen(scale.colour(i / count), theme.THIN)
                plot.curve(np.arange(environment.end), basis.matrix[:, i], pen, name)
        else:
            plot.begin(across, named_axis("feature", basis.names), basis)
            plot.cells(_pixels(basis, colours), QRectF(-0.5, -0.5, environment.end, count))
        plot.vertical(self._state, theme.pen(self.colour, theme.MEDIUM))

    def _draw_weights(self) -> None:
        track, plot, colour = self.frame.track, self.weights, self.colour
        assert track.weights is not None
        largest = float(np.abs(track.weights[np.isfinite(track.weights)]).max(initial=0))
        top = round_up(min(largest, 1e300) or 1)
        names = weight_names(self.scene.environment, track)
        across = named_axis("feature; those in use now are strong", names)
        plot.begin(across, Axis("weight", -top, top), track.basis)
        plot.horizontal(0, theme.pen(theme.palette().axis))
        plot.bars(np.arange(len(names)), track.weights, 0.8, theme.faint(colour))
        plot.bars(active := self._active().astype(int), track.weights[active], 0.8, colour)
        plot.end()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        if self.frame.track.basis is None:
            cover_with_message(painter, box, self.describe())

    def _paint_weights(self, painter: QPainter, box: QRectF) -> None:
        if (track := self.frame.track).diverged_at:
            draw_message(painter, self.weights.area, f"Diverged at episode {track.diverged_at:,}.")

    def readout(self, at: QPointF) -> Sequence[Line]:
        basis, states = self.frame.track.basis, self.scene.environment.states
        if basis is None or not self.plot.area.contains(at):
            return ()
        state = min(max(round(self.plot.from_pixels(at)[0]), 0), len(states) - 1)
        used = np.flatnonzero(basis.matrix[state])
        said = (f"{basis.names[i]}: {brief(basis.matrix[state, i])}" for i in used[:_MOST_READ_OUT])
        return [Line(f"{states[state]} has {counted(len(used), 'feature')}"), *map(Line, said)]

    def _read_weight(self, at: QPointF) -> Sequence[Line]:
        weights, place = self.frame.track.weights, round(self.weights.from_pixels(at)[0])
        if weights is None or not (self.weights.area.contains(at) and 0 <= place < len(weights)):
            return ()
        return [Line(self._weight_text(place), self.scene.chosen)]

    def _weight_text(self, place: int) -> str:
        track = self.frame.track
        assert track.weights is not None
        name = weight_names(self.scene.environment, track)[place]
        return f"w({name}) = {self.value_text(track.weights[place])}"

    def describe(self) -> str:
        track = self.frame.track
        if track.basis is None or track.weights is None:
            table = f"{track.learner.title} has a table. Features are under its card’s More."
            return sentence(track.why_no_values) if track.why_no_values else table
        said = map(self._weight_text, range(min(len(track.weights), MOST_DESCRIBED)))
        return f"{counted(len(track.weights), 'weight')}: {', '.join(said)}."

    def table(self) -> Table:
        track = self.frame.track
        if track.basis is None or track.weights is None:
            return note_table(self.describe())
        names = weight_names(self.scene.environment, track)
        return table_of({"feature": names, "weight": track.weights})
