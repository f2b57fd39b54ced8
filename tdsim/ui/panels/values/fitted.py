"""Estimates made of features, beside the best that those allow and where TD settles."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF

from tdsim.engine.analysis.features import Fits, fits_of, lambda_of
from tdsim.engine.analysis.lift import lift_of
from tdsim.model.arrays import Floats
from tdsim.model.parameters import LAMBDA
from tdsim.ui.panels.common.tables import with_columns
from tdsim.ui.panels.common.view import Table
from tdsim.ui.panels.values.ordered import MOST_MARKERS, ValuesView
from tdsim.ui.panels.values.unordered import UnorderedValuesView
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line

_VISITS_HEIGHT = 0.3  # of the plot, for the state that is visited most


class FittedValuesView(ValuesView):
    usual_room = 1.5, 2.0
    parts = ("fits", "visits")
    prepared: Fits
    prepare = staticmethod(fits_of)

    def draw(self) -> None:
        plot, fits = self.plot, self.prepared
        if not self.hides("visits"):
            self._draw_visits()
        self.draw_lift()
        super().draw()
        if self.hides("fits"):
            fits = fits._replace(best=None, fixed_points={})
        if fits.best is not None:
            self.draw_reference(fits.best, theme.palette().ink, "Best fit")
        for number, values in fits.fixed_points.items():
            names = "TD fixed point", "Fixed point"
            self.draw_reference(values, theme.learner_colour(number), *names, learner=number)
        if (state := self._updated_state()) is not None:
            plot.markers([state], {self.scene.chosen: self.frame.track.values[state : state + 1]})

    def _draw_visits(self) -> None:
        """The shares of visits have no axis; the readout gives each state's."""
        up, visits, colour = self.plot.axes[1], self.prepared.visits, theme.palette().muted
        heights = up.low + visits / visits.max() * _VISITS_HEIGHT * (up.high - up.low)
        states = np.arange(len(visits))
        if len(visits) <= MOST_MARKERS:
            self.plot.bars(states, heights, 0.5, theme.faint(colour, 0.18), up.low)
        else:
            self.plot.band(states, np.full(len(visits), up.low), heights, colour)
            peak = int(visits.argmax())  # one state's spike would be lost in the band
            self.plot.bars([peak], heights[peak], 1, theme.faint(colour), up.low)
        self.plot.name(states, heights, colour, "Visits μ", "μ")

    def draw_lift(self) -> None:
        """The chosen learner's estimates before this step, and the gap to those after it."""
        after, lift = self.frame.track.values, np.nan_to_num(lift_of(self.frame.track))
        if lift.any():
            states, colour = np.arange(len(after)), theme.palette().error
            self.plot.band(states, after - lift, after, colour)
            self.plot.curve(states, np.where(lift, after - lift, np.nan), theme.pen(colour))

    def draw_reference(self, values: Floats, colour: str, *names: str, learner: int = 0) -> None:
        pen = theme.pen(colour, theme.THIN, dashed=bool(learner))
        self.plot.curve(np.arange(len(values)), values, pen, *names, notes=self._notes(learner))

    def _notes(self, number: int) -> tuple[str, ...]:
        learner = self.scene.learners.get(number)
        return (f"λ {learner.lam:g}",) if learner and LAMBDA.name in learner.parameters else ()

    def _updated_state(self) -> int | None:
        """Where there are too many for markers: the one whose error was found in this step."""
        log = self.frame.track.log
        if log is None or self.scene.environment.end <= MOST_MARKERS:
            return None
        times = log.comparisons["time"][log.comparisons["step"] == self.frame.step]
        return int(self.frame.episode.states[times[0]]) if len(times) == 1 else None

    def _references(self) -> dict[str, Floats]:
        fits, learners = self.prepared, self.scene.learners
        named = {} if fits.best is None else {"Best fit": fits.best}
        for number, values in fits.fixed_points.items():
            named[f"{number}: TD fixed point, λ {lambda_of(learners[number]):g}"] = values
        return named

    def readout(self, at: QPointF) -> Sequence[Line]:
        if not (lines := super().readout(at)):
            return ()
        state = round(self.plot.from_pixels(at)[0])
        said = [f"{name}: {self.value_text(v[state])}" for name, v in self._references().items()]
        return [*lines, *map(Line, said), Line(f"{self.prepared.visits[state]:.2%} of visits")]

    def table(self) -> Table:
        columns = self._references() | {"share of visits": self.prepared.visits}
        return with_columns(super().table(), columns)


class UnorderedFittedValuesView(FittedValuesView, UnorderedValuesView):
    usual_room = UnorderedValuesView.usual_room

    def draw_lift(self) -> None:
        after, lift = self.frame.track.values, np.nan_to_num(lift_of(self.frame.track))
        moved, colour = np.flatnonzero(lift), theme.faint(theme.palette().error)
        self.plot.bars(moved, after[moved], 0.3, colour, (after - lift)[moved])

    def draw_reference(self, values: Floats, colour: str, *names: str, learner: int = 0) -> None:
        states, pen = np.arange(len(values)), theme.pen(colour, theme.THIN, dashed=bool(learner))
        self.plot.segments(states - 0.3, states + 0.3, values, pen)
        self.plot.name(states, values, colour, *names, notes=self._notes(learner))
