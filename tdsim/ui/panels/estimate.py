"""One state's estimates over the episodes, between the true values of both policies."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF

from tdsim.engine.analysis.past import estimate_over_time
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Ints
from tdsim.ui.panels.common.choosing import StateMenu
from tdsim.ui.panels.common.curves import (
    behaviour_pen,
    draw_estimates_over_time,
    episode_axis,
    truth_pen,
    value_axis,
)
from tdsim.ui.panels.common.readouts import BEHAVIOURS, learner_warnings, spoken, state_readout
from tdsim.ui.panels.common.tables import learner_headings
from tdsim.ui.panels.common.view import PlotView, Table
from tdsim.ui.plotting.scales import round_range
from tdsim.ui.plotting.value_ranges import value_range
from tdsim.ui.plotting.wording import learner_names
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line


class EstimateView(PlotView):
    title = "One state"
    usual_room = 1.2, 1.6
    prepared: dict[int, tuple[Ints, Floats]]

    def build(self) -> None:
        self._menu = StateMenu(self, "State whose estimates are shown")
        self.header.insertWidget(1, self._menu)
        self.plot.warns_above = True

    @staticmethod
    def prepare(frame: Frame) -> dict[int, tuple[Ints, Floats]]:
        state = frame.scene.state_number
        return {number: estimate_over_time(frame, number, state) for number in frame.tracks}

    def redraw(self) -> None:
        plot, scene, frame, state = self.plot, self.scene, self.frame, self.scene.state_number
        self._menu.redraw()
        up = value_axis(f"V({scene.environment.states[state]})", *self._span())
        plot.begin(episode_axis(scene), up, scene.environment)
        if (behaviours := frame.shown_behaviour_truth) is not None:
            plot.horizontal(behaviours[state], behaviour_pen(), *BEHAVIOURS[1:])
        if frame.shown_truth is not None:
            plot.horizontal(frame.shown_truth[state], truth_pen(), "True")
        draw_estimates_over_time(plot, scene, self.prepared, theme.THICK)
        plot.warnings = learner_warnings(frame)
        plot.end()

    def _span(self) -> tuple[float, float]:
        """It grows with the estimates, but a wild one does not flatten the rest."""
        low, high = value_range(self.scene)
        seen = np.concatenate([values for _, values in self.prepared.values()])
        seen = seen[np.isfinite(seen)].clip(3 * low - 2 * high, 3 * high - 2 * low)
        return round_range(seen.min(initial=low), seen.max(initial=high))

    def readout(self, at: QPointF) -> Sequence[Line]:
        if not self.plot.area.contains(at):
            return ()
        episode, lines = self.plot.from_pixels(at)[0], []
        for number, name in learner_names(self.scene).items():
            episodes, values = self.prepared[number]
            i = abs(episodes - episode).argmin()
            lines.append(Line(f"{name}: {self.value_text(values[i])} at {episodes[i]:,}", number))
        return lines

    def describe(self) -> str:
        return spoken(state_readout(self.frame, self.scene.state_number))

    def table(self) -> Table:
        rows: list[Sequence[object]] = [("learner", "episode", "estimate")]
        for number, heading in learner_headings(self.scene).items():
            points = zip(*(each.tolist() for each in self.prepared[number]), strict=True)
            rows += [(heading, *point) for point in points]
        return rows
