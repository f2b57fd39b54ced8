"""The predicted total time along a trip, and the changes that each learner makes (Figure 6.1)."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.trip import (
    Predictions,
    elapsed,
    first_totals,
    predictions,
    total_range,
    totals_by,
)
from tdsim.engine.simulation import Frame
from tdsim.model.notation.formula import brief, figure
from tdsim.ui.panels.common.readouts import spoken, state_readout
from tdsim.ui.panels.common.tables import with_columns
from tdsim.ui.panels.common.view import Table
from tdsim.ui.panels.trip.road import stop_names
from tdsim.ui.panels.values.ordered import ValuesView, side_by_side
from tdsim.ui.plotting.axes import Axis, named_axis
from tdsim.ui.plotting.scales import round_range
from tdsim.ui.plotting.wording import learner_names
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line, draw_arrow

_PITCH = 0.13  # between learners, in stops


class TripValuesView(ValuesView):
    title = "Predicted total time"
    usual_room = 1.8, 1.7
    parts = ("other-trips",)  # the room for them on the axis

    @staticmethod
    def prepare(frame: Frame) -> dict[int, Predictions]:
        return {number: predictions(frame, track) for number, track in frame.tracks.items()}

    def axes(self) -> tuple[Axis, Axis]:
        scene, names = self.scene, stop_names(self.scene.environment)
        initials = {learner.initial for learner in scene.learners.values()}
        extremes = np.array([total_range(scene.environment, scene.gamma, v) for v in initials])
        if self.hides("other-trips"):
            extremes = first_totals(self.frame)
        low, high = round_range(extremes.min(), extremes.max())
        margin = (high - low) * 0.04
        up = Axis("elapsed + V (minutes)", low - margin, high + margin)
        return named_axis("place", names), up

    def remarks(self) -> tuple[str, ...]:
        return "arrows: changes made on this trip", "arrows: changes"

    def draw(self) -> None:
        plot, frame, shifts = self.plot, self.frame, side_by_side(self.scene, _PITCH)
        if frame.shown_truth is not None:
            self.draw_truth_marks(totals_by(frame, frame.shown_truth)[: frame.episode.steps], 0.3)
        if frame.at_end:
            actual, pen = elapsed(frame)[-1], theme.pen(theme.palette().muted, theme.THIN)
            plot.curve((-0.5, frame.step), (actual, actual), pen, f"actual: {brief(actual)}")
        for number, track in self.picture.ghosts.items():
            colour = theme.faint(theme.learner_colour(number))
            totals = totals_by(frame, track.values)
            places = np.arange(len(totals)) + shifts.get(number, 0)
            plot.markers(places, {number: totals}, colour=colour)
            plot.name(places, totals, colour, "before")
        for number, shift in shifts.items():
            before, places = self.prepared[number].before, np.arange(frame.step + 1) + shift
            faint = theme.faint(theme.learner_colour(number), 0.55)
            plot.curve(places, before, theme.pen(faint, theme.MEDIUM))
            plot.markers(places, {number: before}, theme.MARKER - 1)
            self.name_learners(places, {number: before})

    def paint(self, painter: QPainter, box: QRectF) -> None:
        painter.setClipRect(self.plot.area)
        for number, shift in side_by_side(self.scene, _PITCH).items():
            made, colour = self.prepared[number], theme.learner_colour(number)
            for stop, totals in enumerate(zip(made.before, made.after, strict=True)):
                start, end = (self.plot.to_pixels(stop + shift, total) for total in totals)
                if abs(end.y() - start.y()) >= 1:
                    draw_arrow(painter, start, end, colour, theme.THICK)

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
        return " ".join(f"{spoken(lines)}." for lines in said)

    def table(self) -> Table:
        """The plain values, followed by what is known of this trip."""
        columns = {"elapsed": elapsed(self.frame)}
        for number, made in self.prepared.items():
            columns[f"{number}: total before"] = made.before
            columns[f"{number}: total after"] = made.after
        stops = self.scene.environment.end
        padded = {name: (each.tolist() + [""] * stops)[:stops] for name, each in columns.items()}
        return with_columns(super().table(), padded)
