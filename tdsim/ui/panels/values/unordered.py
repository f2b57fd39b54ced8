"""Estimates against the truth where states have no order, so that no line may join them."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from tdsim.model.arrays import Floats
from tdsim.ui.panels.values.ordered import MOST_MARKERS, ValuesView
from tdsim.ui.plotting.axes import Axis
from tdsim.ui.plotting.markers import draw_estimates, side_by_side
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import draw_specks
from tdsim.ui.theme.theme import px

_LARGEST_MARKER = theme.MARKER + 4


class UnorderedValuesView(ValuesView):
    def state_axis(self) -> Axis:
        """A few names out of very many would say nothing about the states between them."""
        if (count := self.scene.environment.end) <= MOST_MARKERS:
            return super().state_axis()
        return Axis("state number", -0.5, count - 0.5, whole=True)

    def draw_curves(self) -> None:
        self.legend.set_dotted(self.scene.environment.end > MOST_MARKERS)
        truth = self.frame.shown_truth
        if truth is not None and len(truth) <= MOST_MARKERS:
            self.draw_truth_marks(truth, 0.42 if len(truth) > 2 else 0.25)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        count, ghosts = self.scene.environment.end, self.picture.ghosts
        layers = [(n, t.values, theme.faint(theme.learner_colour(n))) for n, t in ghosts.items()]
        layers += [(n, t.values, theme.learner_colour(n)) for n, t in self.frame.tracks.items()]
        if count > MOST_MARKERS:
            if self.frame.shown_truth is not None:
                self._paint_dots(painter, self.frame.shown_truth, theme.palette().ink)
            # The chosen learner's lie on top; the others' are larger, to show around them.
            layers.sort(key=lambda layer: layer[0] == self.scene.chosen)
            for number, values, colour in layers:
                self._paint_dots(painter, values, colour, larger=number != self.scene.chosen)
            return
        each = max(self.plot.area.width(), 1) / count / theme.current().scale
        pitch = min(0.8 / len(self.scene.learners), (_LARGEST_MARKER + 5) / each)
        size, shifts = max(5, min(_LARGEST_MARKER, pitch * each)), side_by_side(self.scene, pitch)
        for number, values, colour in layers:
            places = np.arange(count) + shifts.get(number, 0)
            draw_estimates(painter, self.plot, places, {number: values}, size, colour)

    def _paint_dots(
        self, painter: QPainter, values: Floats, colour: str, *, larger: bool = False
    ) -> None:
        """Too many states for markers: a dot for each, on the edge if it is off the scale."""
        area, up = self.plot.area, self.plot.axes[1]
        known = np.flatnonzero(~np.isnan(values))
        shares = (np.clip(values[known], up.low, up.high) - up.low) / (up.high - up.low)
        size = px(5 if len(values) < 200 else 3 if len(values) < 800 else 2) + 2 * larger
        x = area.left() + area.width() * (known + 0.5) / len(values)
        draw_specks(painter, x, area.bottom() - area.height() * shares, size, colour)
