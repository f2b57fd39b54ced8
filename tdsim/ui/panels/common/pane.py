"""A second plot in a panel."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QBoxLayout

from tdsim.ui.panels.common.view import View
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.theme.painting import Line


@dataclass(frozen=True)
class Pane:
    """Gives a view's second plot its own painting and readouts."""

    view: View
    paint: Callable[[QPainter, QRectF], None]
    readout: Callable[[QPointF], Sequence[Line]]

    @property
    def has_picture(self) -> bool:
        return self.view.has_picture

    def press(self, at: QPointF) -> None:
        """There is nothing to click."""


def add_plot(pane: Pane, name: str, side: QBoxLayout.Direction) -> Plot:
    """As large as the view's surface, and after it in that direction."""
    view, plot, both = pane.view, Plot(pane), QBoxLayout(side)
    plot.setAccessibleName(name)
    view.body.removeWidget(view.surface)
    both.addWidget(view.surface, 1)
    both.addWidget(plot, 1)
    view.body.addLayout(both, 1)
    return plot
