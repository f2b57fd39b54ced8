"""A second plot in a panel."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.ui.panels.common.view import View
from tdsim.ui.plotting.old_plot import Plot
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line
from tdsim.ui.widgets.layout import row


@dataclass(frozen=True)
class Pane:
    """Stands in for the view, as what a further `Plot` asks for its painting and readouts."""

    view: View
    painted_by: Callable[[QPainter, QRectF], None]
    read_by: Callable[[QPointF], Sequence[Line]]

    @property
    def has_picture(self) -> bool:
        return self.view.has_picture

    def paint(self, painter: QPainter, box: QRectF) -> None:
        self.painted_by(painter, box)

    def readout(self, at: QPointF) -> Sequence[Line]:
        return self.read_by(at)

    def press(self, at: QPointF) -> None:
        """There is nothing to click."""


def add_plot(pane: Pane, name: str, *, on_left: bool = False) -> Plot:
    """Beside the view's surface, and as wide."""
    view, plot = pane.view, Plot(pane)
    plot.setAccessibleName(name)
    view.body.removeWidget(view.surface)
    both = row(None, (view.surface, 1), gap=theme.GAP)
    both.insertWidget(0 if on_left else 1, plot, 1)
    view.body.addLayout(both, 1)
    return plot
