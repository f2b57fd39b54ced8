"""The chosen learner's weights against episodes."""

from collections.abc import Sequence
from heapq import nlargest

import numpy as np
from PySide6.QtCore import QPointF

from tdsim.engine.analysis.past import weights_over_time
from tdsim.ui.panels.common.analysis import AnalysisChart
from tdsim.ui.panels.common.curves import episode_axis
from tdsim.ui.panels.common.readouts import divergence_warning
from tdsim.ui.panels.common.view import Table
from tdsim.ui.plotting.axes import Axis
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.plotting.scales import round_up
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line

_MOST_CURVES, _MOST_NAMED = 40, 10
_DOT = 7
_LARGEST = 1e300


class WeightHistoryView(AnalysisChart):
    title = "Weights over time"
    usual_room = 1.2, 1.3
    analyse = staticmethod(weights_over_time)

    def _names(self) -> list[str]:
        """A table's weights are its values."""
        if basis := self.frame.track.basis:
            return [f"w{name}" if name.isdigit() else f"w({name})" for name in basis.names]
        return [f"V({state})" for state in self.scene.environment.states]

    def _drawn(self) -> range:
        count = self.prepared[1].shape[1]
        return range(0, count, -(-count // _MOST_CURVES))

    def settings_used(self) -> str:
        if self.why_empty or (drawn := self._drawn()).step == 1:
            return ""
        return f"{len(drawn)} of {drawn.stop:,} weights"

    def fill_plot(self, plot: Plot) -> None:
        (episodes, weights), names, drawn = self.prepared, self._names(), self._drawn()
        known = weights[np.isfinite(weights)].clip(-_LARGEST, _LARGEST)
        top = round_up(float(abs(known).max(initial=0)) * 1.05 or 1)
        low = -round_up(max(-known.min(), top / 10)) if known.min(initial=0) < 0 else -top / 50
        plot.begin(episode_axis(self.scene), Axis("weight", low, top), self.scene.environment)
        plot.horizontal(0, theme.pen(theme.palette().axis))
        for i in drawn:
            plot.curve(episodes, weights[:, i], theme.pen(self.colour, theme.MEDIUM))
        for i in sorted(nlargest(_MOST_NAMED, drawn, key=abs(weights[-1]).item)):
            plot.name(episodes, weights[:, i], self.colour, names[i])
        plot.dots(np.full(len(drawn), episodes[-1]), weights[-1, drawn], _DOT, self.colour)
        if self.frame.track.diverged_at:
            plot.warnings = [divergence_warning(self.frame.track, self.scene.chosen)]

    def _said(self, moment: int) -> list[str]:
        pairs = zip(self._names(), self.prepared[1][moment, :_MOST_NAMED], strict=False)
        return [f"{name} = {self.value_text(weight)}" for name, weight in pairs]

    def readout(self, at: QPointF) -> Sequence[Line]:
        if self.why_empty or not self.plot.area.contains(at):
            return ()
        episodes = self.prepared[0]
        moment = int(abs(episodes - self.plot.from_pixels(at)[0]).argmin())
        return [Line(f"After {episodes[moment]:,.10g} episodes"), *map(Line, self._said(moment))]

    def summary(self) -> str:
        return f"{', '.join(self._said(-1))}."

    def numbers(self) -> Table:
        return [("episodes", *self._names()), *np.column_stack(self.prepared).tolist()]
