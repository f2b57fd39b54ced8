"""One state's estimates over the episodes, between the true values of both policies."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from tdsim.engine.analysis.past import estimate_over_time
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Ints
from tdsim.ui.panels.common.choosing import StateMenu
from tdsim.ui.panels.common.view import PlotView, Table
from tdsim.ui.panels.values.ordered import BEHAVIOURS, behaviour_pen, state_readout, truth_pen
from tdsim.ui.plotting.axes import Axis
from tdsim.ui.plotting.legend import learner_names, trouble_of
from tdsim.ui.plotting.scales import round_range, value_range
from tdsim.ui.plotting.wording import short_wordings
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line


class EstimateView(PlotView):
    title = "One state"
    usual_room = 1.2, 1.6
    prepared: dict[int, tuple[Ints, Floats]]

    def __init__(self, store: Store, panel: str, parent: QWidget) -> None:
        super().__init__(store, panel, parent)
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
        across = Axis("episode", 0, max(scene.horizon, 1), whole=True)
        up = Axis(f"V({scene.environment.states[state]})", *self._span())
        plot.begin(across, up, scene.environment)
        if (behaviours := frame.shown_behaviour_truth) is not None:
            plot.horizontal(behaviours[state], behaviour_pen(), *BEHAVIOURS[1:])
        if frame.shown_truth is not None:
            plot.horizontal(frame.shown_truth[state], truth_pen(), "True")
        for number in sorted(self.prepared, key=lambda number: number == scene.chosen):
            pen = theme.pen(theme.learner_colour(number), theme.THICK)
            plot.curve(*self.prepared[number], pen, *short_wordings(scene, number))
        latest = {number: values[-1:] for number, (_, values) in self.prepared.items()}
        plot.markers([scene.position.episodes], latest)
        names = learner_names(scene)
        plot.warnings = [Line(names[n] + why, n) for n in names if (why := trouble_of(frame, n))]
        plot.end()

    def _span(self) -> tuple[float, float]:
        """It grows with the estimates, but a wild one does not flatten the rest."""
        low, high = value_range(self.scene)
        seen = np.concatenate([values for _, values in self.prepared.values()])
        seen = seen[np.isfinite(seen)].clip(3 * low - 2 * high, 3 * high - 2 * low)
        low, high = round_range(seen.min(initial=low), seen.max(initial=high))
        margin = (high - low) * 0.03  # room for a marker on the edge
        return low - margin, high + margin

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
        return "; ".join(line.text for line in state_readout(self.frame, self.scene.state_number))

    def table(self) -> Table:
        rows: list[Sequence[object]] = [("learner", "episode", "estimate")]
        for number, name in learner_names(self.scene).items():
            course = zip(*(each.tolist() for each in self.prepared[number]), strict=True)
            rows += [(f"{number}: {name}", *point) for point in course]
        return rows
