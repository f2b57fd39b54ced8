"""The predicted total time along a trip, and the changes that each learner makes (Figure 6.1)."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.trip import Predictions, elapsed, predictions, total_range, totals_by
from tdsim.engine.simulation import Frame
from tdsim.model.documents.scene import Scene
from tdsim.model.notation.formula import brief, figure
from tdsim.ui.panels.common.view import Table
from tdsim.ui.panels.trip.road import stop_names
from tdsim.ui.panels.values.ordered import ValuesView, state_readout
from tdsim.ui.plotting.axes import Axis, named_axis
from tdsim.ui.plotting.legend import learner_lines, learner_names
from tdsim.ui.plotting.markers import draw_estimates, side_by_side
from tdsim.ui.plotting.scales import round_range
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import RIGHT, Line, draw_arrow, draw_text
from tdsim.ui.theme.theme import px

_PITCH = 0.13  # between learners, in stops


class TripValuesView(ValuesView):
    title = "Predicted total time"

    @staticmethod
    def prepare(frame: Frame) -> dict[int, Predictions]:
        return {number: predictions(frame, track) for number, track in frame.tracks.items()}

    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        return 1.8, 1.7

    def redraw(self) -> None:
        scene, frame, names = self.scene, self.frame, stop_names(self.scene.environment)
        initials = {learner.initial for learner in scene.learners.values()}
        extremes = np.array([total_range(scene.environment, scene.gamma, v) for v in initials])
        low, high = round_range(extremes.min(), extremes.max())
        margin = (high - low) * 0.04
        across = named_axis("place", names)
        self.plot.begin(across, Axis("elapsed + V (minutes)", low - margin, high + margin))
        self.draw_curves()
        self.plot.end()
        truth = [Line("True")] * (frame.shown_truth is not None)
        self.legend.set_lines(truth + learner_lines(frame))
        if self.picture.ghosts:
            self.caption.set_text("faint: before this change")
        else:
            self.caption.set_text("arrows: changes made on this trip", "arrows: changes")

    def draw_curves(self) -> None:
        frame, stops = self.frame, np.arange(self.frame.step + 1)
        if frame.shown_truth is not None:
            totals = totals_by(frame, frame.shown_truth)[: frame.episode.steps]
            self.draw_truth_marks(totals, 0.3)
        for number, shift in side_by_side(self.scene, _PITCH).items():
            pen = theme.pen(theme.faint(theme.learner_colour(number), 0.55), theme.MEDIUM)
            self.plot.curve(number, stops + shift, self.prepared[number].before, pen, 1)
        if frame.at_end:
            actual, pen = elapsed(frame)[[-1, -1]], theme.pen(theme.palette().muted, theme.THIN)
            self.plot.curve("actual", (-0.5, frame.step), actual, pen)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        up, shifts = self.plot.axes[1], side_by_side(self.scene, _PITCH)
        for number, track in self.picture.ghosts.items():
            colour = theme.faint(theme.learner_colour(number))
            totals = totals_by(self.frame, track.values)
            places = np.arange(len(totals)) + shifts.get(number, 0)
            draw_estimates(painter, self.plot, places, {number: totals}, theme.MARKER, colour)
        for number, shift in shifts.items():
            made, colour = self.prepared[number], theme.learner_colour(number)
            places = np.arange(len(made.before)) + shift
            draw_estimates(painter, self.plot, places, {number: made.before}, theme.MARKER - 1)
            for place, before, after in zip(places.tolist(), made.before, made.after, strict=True):
                if np.isfinite(before + after):
                    ends = np.clip((before, after), up.low, up.high)
                    start, end = (self.plot.to_pixels(place, y) for y in ends)
                    if abs(end.y() - start.y()) >= 1:
                        draw_arrow(painter, start, end, colour, theme.THICK)
        if self.frame.at_end:
            self._paint_actual(painter)

    def _paint_actual(self, painter: QPainter) -> None:
        actual, area = float(elapsed(self.frame)[-1]), self.plot.area
        y = self.plot.to_pixels(0, actual).y()
        y += px(17) * (1 if y - px(26) < area.top() else -1)
        text, font = f"actual: {brief(actual)}", theme.font(theme.BODY, bold=True)
        draw_text(painter, QPointF(area.right(), y), text, font, theme.palette().ink, RIGHT)

    def _about(self, stop: int) -> list[Line]:
        frame, environment = self.frame, self.scene.environment
        if stop > frame.step and stop < environment.end:
            heading, *values = state_readout(frame, stop)
            return [Line(f"{heading.text}, not reached yet. To go from there:"), *values]
        if stop > frame.step:
            return []
        minutes = elapsed(frame)[stop]
        lines = [Line(f"{stop_names(environment)[stop]}, at {brief(minutes)} min")]
        if stop == environment.end:
            return lines
        if frame.shown_truth is not None:
            lines.append(Line(f"True: {figure(frame.shown_truth[stop], 2)} to go"))
        for number, name in learner_names(self.scene).items():
            made, value = self.prepared[number], frame.tracks[number].values[stop]
            total = " → ".join(dict.fromkeys(figure(t[stop], 2) for t in (made.before, made.after)))
            lines.append(Line(f"{name}: {figure(value, 2)} to go, {total} in all", number))
        return lines

    def readout(self, at: QPointF) -> Sequence[Line]:
        stop = round(self.plot.from_pixels(at)[0])
        return self._about(stop) if self.plot.area.contains(at) and stop >= 0 else ()

    def describe(self) -> str:
        said = (self._about(stop) for stop in range(self.frame.step + 1))
        return " ".join("; ".join(line.text for line in lines) + "." for lines in said)

    def table(self) -> Table:
        """The plain values, followed by what is known of this trip."""
        columns = {"elapsed": elapsed(self.frame).tolist()}
        for number, made in self.prepared.items():
            columns[f"{number}: total before"] = made.before.tolist()
            columns[f"{number}: total after"] = made.after.tolist()
        header, *rows = super().table()
        known = [*zip(*columns.values(), strict=True), *[("",) * len(columns)] * len(rows)]
        return [(*header, *columns), *((*a, *b) for a, b in zip(rows, known, strict=False))]
