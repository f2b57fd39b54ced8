"""A view box that keeps the user's zoom for as long as its axes mean the same."""

import numpy as np
import pyqtgraph as pg

from tdsim.ui.plotting.axes import Axis

_REACH = 2  # axis lengths beyond either end, up to which one can pan or zoom out
_MOST_ZOOM = 1000
_FEWEST_COUNTED = 2  # states or episodes on show


class ZoomBox(pg.ViewBox):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.disableAutoRange()
        self.zoomed = False
        self._whole = [(0.0, 1.0), (0.0, 1.0)]
        self._meaning: object = None
        self.sigRangeChangedManually.connect(self._note_zoom)

    def set_axes(self, across: Axis, up: Axis, subject: object) -> None:
        """A zoom outlasts a change of their ranges, but not of their labels, kinds or subject."""
        meaning = subject, [(axis.label, axis.log, axis.names) for axis in (across, up)]
        if (meaning, [across.span, up.span]) == (self._meaning, self._whole):
            return
        self.zoomed &= meaning == self._meaning
        self._meaning, self._whole = meaning, [across.span, up.span]
        self.setMouseEnabled(across.zooms, up.zooms)
        (left, right, narrowest), (bottom, top, lowest) = _limits(across), _limits(up)
        self.setLimits(
            xMin=left, xMax=right, minXRange=narrowest, yMin=bottom, yMax=top, minYRange=lowest
        )
        held = zip((across, up), self.viewRange(), strict=True)
        x, y = (shown if self.zoomed and axis.zooms else axis.span for axis, shown in held)
        self.setRange(xRange=x, yRange=y, padding=0)

    def reset(self) -> None:
        self.setRange(xRange=self._whole[0], yRange=self._whole[1], padding=0)
        self.sigRangeChangedManually.emit([True, True])

    def follow(self, leader: "ZoomBox") -> None:
        def catch_up() -> None:
            self.setXRange(*leader.viewRange()[0], padding=0)
            self._note_zoom()

        leader.sigRangeChangedManually.connect(catch_up)

    def _note_zoom(self) -> None:
        moved = abs(np.subtract(self.viewRange(), self._whole)) / np.diff(self._whole)
        self.zoomed = bool(moved.max() > 1e-6)


def _limits(axis: Axis) -> tuple[float, float, float]:
    """The least and the greatest place that may be on show, and the shortest stretch."""
    low, high = axis.span
    length, counts = high - low, (axis.whole or axis.names) and not axis.log
    shortest = min(_FEWEST_COUNTED, length) if counts else length / _MOST_ZOOM
    return low - _REACH * length, high + _REACH * length, shortest
