"""Total steps as the book's Example 6.5 draws them: episodes finished, against steps taken."""

from PySide6.QtCore import QPointF

from tdsim.engine.study.charts import Curve, Point
from tdsim.model.arrays import Floats
from tdsim.ui.plotting.axes import Axis
from tdsim.ui.study.line_chart import LineChart


class StepsChart(LineChart):
    """A line chart with its axes exchanged, so that a curve steepens as episodes get shorter."""

    def axes(self) -> tuple[Axis, Axis]:
        last = max(float(curve.x[-1]) for curve in self.chart.curves)
        across = Axis("time steps", *self.span, whole=True)
        return across, Axis("episodes finished", 0, last, whole=True)

    def coordinates(self, curve: Curve) -> tuple[Floats, Floats]:
        return curve.y, curve.x

    def add_bands(self) -> None:
        """They would lie on their sides. The readout gives the spread."""

    def place_of(self, point: Point) -> QPointF:
        steps = point.y if point.y <= self.span[1] else self.span[1]  # or it has no value
        return self.plot.to_pixels(steps, point.x)
