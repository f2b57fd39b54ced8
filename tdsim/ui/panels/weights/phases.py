"""A drifting environment's phases, as named stripes along an axis of episodes."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from tdsim.model.arrays import Ints
from tdsim.model.processes.environment import Environment
from tdsim.ui.plotting.charting import first_fitting, write
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px

_MOST_PHASES = 100
_STRIPE_SHADE = 0.18
_ROW = 18


class Phases:
    def __init__(self, environment: Environment, episodes: int) -> None:
        process, last = environment.process, max(episodes, 1)
        self._drifts = process is not None and len(process.probability) > 1
        length = environment.phase_length if self._drifts else last
        starts = range(0, last, length) if last <= _MOST_PHASES * length else range(0)
        self.edges: Ints = np.array([*starts, last])
        # Between the edges; none if there are too many to draw.
        self.numbers: Ints = np.array([environment.phase_of(each) for each in starts], np.int64)

    @property
    def names_height(self) -> int:
        """The room that a plot keeps above its axes for the phases' names."""
        return px(_ROW) * self._drifts

    def add_stripes(self, plot: Plot) -> None:
        odd = np.flatnonzero(self.numbers % 2)
        starts, lengths = self.edges[odd], np.diff(self.edges)[odd]
        colour = theme.faint(theme.palette().axis, _STRIPE_SHADE)
        plot.bars(starts + lengths / 2, np.inf, lengths, colour, -np.inf)

    def paint_names(self, painter: QPainter, plot: Plot) -> None:
        if not self._drifts:
            return
        area, xs = plot.area, plot.x_of(self.edges).clip(*plot.across.pixels)
        for left, right, phase in zip(xs.tolist(), xs[1:].tolist(), self.numbers, strict=False):
            if text := first_fitting(right - left - 2, f"phase {phase + 1}"):
                at = QPointF((left + right) / 2, area.top() - px(_ROW) / 2)
                write(painter, at, text, theme.palette().muted)
