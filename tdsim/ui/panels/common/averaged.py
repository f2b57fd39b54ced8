"""What the charts of this run beside the mean of many runs share."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QMargins, QPointF
from PySide6.QtGui import QPainter

from tdsim.engine.averages import Average
from tdsim.model.arrays import Floats, Ints
from tdsim.ui.panels.common.tables import learner_headings
from tdsim.ui.panels.common.view import PlotView, Table
from tdsim.ui.plotting.axes import Axis
from tdsim.ui.plotting.charting import write
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px


class AveragedView(PlotView):
    shows_averages = True
    parts = ("run",)

    @property
    def averages_pending(self) -> bool:
        return len(self.picture.averages) < len(self.scene.learners)

    def begin_plot(self, up: Axis) -> None:
        scene, log = self.scene, self.scene.log_episodes
        across = Axis("episode", int(log), max(scene.horizon, 2), log, whole=True)
        self.plot.begin(across, up, scene.environment, QMargins(0, px(20), 0, 0))

    def on_axis(self, episodes: Ints, *columns: Floats) -> list[Any]:
        """A logarithmic axis has no episode 0."""
        shown = episodes >= int(self.scene.log_episodes)
        return [each[shown] for each in (episodes, *columns)]

    def label_run(self, painter: QPainter) -> None:
        """Above the present episode, where its curves end."""
        plot, now = self.plot, self.scene.position.episodes
        if plot.across.shows(now):
            at = QPointF(max(plot.x_of(now), plot.area.left() + px(24)), plot.area.top() - px(11))
            write(painter, at, "this run", theme.palette().muted, bold=True)

    def means_caption(self, remark: str = "") -> tuple[str, ...]:
        """Wordings of how many runs are averaged, or of why none are."""
        if not (runs := sorted({each.runs for each in self.picture.averages.values() if each})):
            why = "computing the mean of many…" if self.averages_pending else "too long to average"
            return (why,)
        count = f"{runs[0]}–{runs[-1]}" if len(runs) > 1 else runs[0]
        means = f"means of {count} runs ± 2 s.e."
        return means + remark, means, "means ± 2 s.e.", ""

    def curves_table(
        self,
        heading: str,
        runs: Mapping[int, tuple[Ints, Floats]],
        means: Mapping[int, Average | None],
    ) -> Table:
        """A row for each episode at which any curve has a point. Curves are by learner."""
        curves, headings = {}, learner_headings(self.scene)
        for number, run in runs.items():
            curves[f"{headings[number]}, this run"] = run
            if average := means.get(number):
                of_runs = f"{headings[number]}, mean of {average.runs} runs"
                curves[of_runs] = average.milestones, average.mean
                curves[f"{of_runs}, standard error"] = average.milestones, average.standard_error
        points = [dict(zip(x.tolist(), y.tolist(), strict=True)) for x, y in curves.values()]
        episodes = sorted({episode for curve in points for episode in curve})
        return [(heading, *curves), *((k, *(each.get(k) for each in points)) for k in episodes)]
