"""A drifting environment's phases, as named stripes along an axis of episodes."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from tdsim.model.arrays import Ints
from tdsim.model.processes.environment import Environment
from tdsim.ui.plotting.charting import first_fitting, write
from tdsim.ui.plotting.old_axes import Axes
from tdsim.ui.plotting.old_plot import Plot
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px

_MOST_PHASES = 100
_STRIPE_SHADE = 0.18
_NAMES_SHARE = 0.2  # of the upright axis


class Phases:
    def __init__(self, environment: Environment, episodes: int) -> None:
        process, last = environment.process, max(episodes, 1)
        self._drifts = process is not None and len(process.probability) > 1
        length = environment.phase_length if self._drifts else last
        starts = range(0, last, length) if last <= _MOST_PHASES * length else range(0)
        self.edges: Ints = np.array([*starts, last])
        # Between the edges; none if there are too many to draw.
        self.numbers: Ints = np.array([environment.phase_of(each) for each in starts], np.int64)

    def headroom(self, height: float) -> float:
        """What an axis of that height needs on top, for the names."""
        return height * _NAMES_SHARE * self._drifts

    def paint_stripes(self, painter: QPainter, axes: Axes) -> None:
        area, xs = axes.area, axes.x_of(self.edges).round().tolist()
        colour = QColor(theme.faint(theme.palette().axis, _STRIPE_SHADE))
        for i in np.flatnonzero(self.numbers % 2).tolist():
            painter.fillRect(QRectF(xs[i], area.top(), xs[i + 1] - xs[i], area.height()), colour)

    def paint_names(self, painter: QPainter, plot: Plot) -> None:
        if not self._drifts:
            return
        area, xs = plot.area, plot.x_of(self.edges)
        if not first_fitting(np.diff(xs).max(initial=0) - 2, "phase 1"):  # nor will any other
            return
        for left, right, phase in zip(xs.tolist(), xs[1:].tolist(), self.numbers, strict=False):
            if text := first_fitting(right - left - 2, f"phase {phase + 1}"):
                at = QPointF((left + right) / 2, area.top() + px(8))
                write(painter, at, text, theme.palette().muted)


phases_of = lru_cache(maxsize=4)(Phases)
