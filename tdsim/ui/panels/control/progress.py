"""How well each learner does as the episodes pass: this run, and the mean of many."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.optimal_play import best_return, optimal_steps
from tdsim.engine.averages import Average, ControlAverage
from tdsim.engine.control.history import ControlTrack
from tdsim.engine.simulation import Frame
from tdsim.engine.statistics import RunStatistics
from tdsim.model.arrays import Floats, Ints
from tdsim.model.errors import sentence
from tdsim.model.notation.formula import brief
from tdsim.ui.panels.common.averaged import AveragedView
from tdsim.ui.panels.common.curves import draw_ghost
from tdsim.ui.panels.common.readouts import divergence_warning, spoken
from tdsim.ui.panels.common.view import Table
from tdsim.ui.panels.control.worlds import control_tracks
from tdsim.ui.plotting.axes import Axis
from tdsim.ui.plotting.scales import round_range
from tdsim.ui.plotting.wording import learner_names, learner_wordings
from tdsim.ui.state.pins import pins_for
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line, cover_with_message

_DOT = 4
_MOST_POINTS = 500  # of a run; beyond that, each is the mean of several episodes
Curve = tuple[Ints, Floats]  # episodes, and values


class ProgressView(AveragedView):
    """`prepared` is the level to aim for, if that is known."""

    usual_room = 1.2, 1.15
    axis_name: ClassVar[str]
    aim_names: ClassVar[tuple[str, ...]] = ()  # from long to short
    is_noisy: ClassVar[bool] = True  # from one episode to the next
    _held: tuple[object, tuple[float, float]] = None, (0, 1)  # an environment, and its range

    def run_of(self, track: ControlTrack) -> Curve:
        raise NotImplementedError

    def statistics_of(self, average: ControlAverage) -> RunStatistics:
        raise NotImplementedError

    def range_for(self, low: float, high: float) -> tuple[float, float]:
        """Given the range in which the curves mostly lie."""
        raise NotImplementedError

    def level_text(self, value: float) -> str:
        return brief(float(f"{value:.2g}") if abs(value) < 10 else round(value))

    def why_empty(self) -> str:
        return "" if control_tracks(self.frame) else sentence(self.frame.track.why_no_values)

    def by_blocks(self, by_episode: Floats | Ints) -> Curve:
        size = math.ceil(max(1, self.scene.horizon) / _MOST_POINTS)
        blocks = len(by_episode) // size
        means = by_episode[: blocks * size].reshape(blocks, size).mean(axis=1)
        return np.arange(1, blocks + 1) * size, means

    def _measured(self, averages: Mapping[int, Average | None]) -> dict[int, ControlAverage]:
        """With the mean and standard error of what this chart measures, not of the error."""
        measured = {}
        for number, average in averages.items():
            if isinstance(average, ControlAverage):
                own = self.statistics_of(average)
                measured[number] = replace(
                    average, mean=own.mean, standard_error=own.standard_error
                )
        return measured

    def _shown(self, averages: Mapping[int, Average | None]) -> dict[int, ControlAverage]:
        return {} if self.scene.means_hidden else self._measured(averages)

    def redraw(self) -> None:
        scene, plot = self.scene, self.plot
        self._runs = {n: self.run_of(track) for n, track in control_tracks(self.frame).items()}
        self._means = self._shown(self.picture.averages)
        self.begin_plot(Axis(self.axis_name, *self._range()))
        if not self.why_empty():
            if not self.hides("run"):
                self._draw_runs()
            self._draw_pins_and_ghosts()
            self._draw_means()
            if self.prepared is not None and not scene.truth_hidden:
                self._draw_aim(self.prepared)
            if scene.position.episodes >= plot.axes[0].low and not self.hides("run"):
                plot.vertical(scene.position.episodes, theme.pen(theme.palette().muted))
            plot.warnings = self._warnings()
        plot.end()
        self.caption.set_text(*self._about_means())

    def _draw_runs(self) -> None:
        """Where there is a mean, the single run lies behind it."""
        plot, up = self.plot, self.plot.axes[1]
        for number, run in self._runs.items():
            colour, (x, y) = theme.learner_colour(number), self.on_axis(*run)
            if number not in self._means:
                plot.curve(
                    x, y, theme.pen(colour, theme.THIN), *learner_wordings(self.scene, number)
                )
            elif self.is_noisy:
                seen = (y >= up.low) & (y <= up.high)
                plot.dots(x[seen], y[seen], _DOT, theme.faint(colour, 0.5))
            else:
                plot.curve(x, y, theme.pen(theme.faint(colour, 0.55), theme.THIN))

    def _draw_pins_and_ghosts(self) -> None:
        for pin in pins_for(self.scene, self.store.pins, by_episode=True):
            for number, average in self._shown({pin.scene.chosen: pin.average}).items():
                x, y = self.on_axis(average.milestones, average.mean)
                pen = theme.pen(theme.pinned_colour(number), theme.MEDIUM)
                self.plot.curve(x, y, pen, *pin.names(self.scene), notes=("pinned",))
        for number, average in self._shown(self.picture.ghost_averages).items():
            if number in self.ghosts:
                x, y = self.on_axis(average.milestones, average.mean)
                draw_ghost(self.plot, x, y, number, theme.MEDIUM)

    def _draw_means(self) -> None:
        """Each is named with its level over the last tenth of the episodes."""
        width = theme.THICK if self.hides("run") else theme.MEDIUM
        for number, average in self._means.items():
            x, mean, error = average.milestones, average.mean, 2 * average.standard_error
            colour, late = theme.learner_colour(number), mean[x >= 0.9 * x[-1]].mean()
            level = f" {self.level_text(late)}" if math.isfinite(late) else ""
            names = (name + level for name in learner_wordings(self.scene, number))
            self.plot.band(x[1:], (mean - error)[1:], (mean + error)[1:], colour)
            x, mean = self.on_axis(x, mean)
            self.plot.curve(x, mean, theme.pen(colour, width), *names)

    def _draw_aim(self, aim: float) -> None:
        level, pen = self.level_text(aim), theme.pen(theme.palette().ink, theme.THIN, dashed=True)
        self.plot.horizontal(aim, pen, *(f"{name} {level}" for name in self.aim_names), level)

    def _range(self) -> tuple[float, float]:
        """From the means, which hold still during play, without their first, wild episodes."""
        environment, averages = self.scene.environment, self._measured(self.picture.averages)
        if self.averages_pending and self._held[0] is environment:
            return self._held[1]
        levels = [] if self.prepared is None else [self.prepared]
        for number, run in self._runs.items():
            average = averages.get(number)
            episodes, values = (average.milestones, average.mean) if average else run
            values = values[np.isfinite(values) & (episodes >= 0.1 * episodes.max(initial=0))]
            levels += [values.min(), values.max()] if len(values) else []
        self._held = environment, self.range_for(min(levels, default=0), max(levels, default=0))
        return self._held[1]

    def _warnings(self) -> list[Line]:
        lines = []
        for number, track in control_tracks(self.frame).items():
            average = self._means.get(number)
            if track.diverged_at:
                lines.append(divergence_warning(track, number))
            elif track.cut_offs:
                count = f"{track.cut_offs:,} of {len(track.returns):,}"
                lines.append(Line(f"{count} episodes cut off in this run", number))
            elif average and average.cut_offs:
                lines.append(Line(f"{average.cut_offs:,} cut off in {average.runs} runs", number))
        return lines

    def _about_means(self) -> tuple[str, ...]:
        if self.why_empty() or self.scene.means_hidden or self.scene.environment.data:
            return ("",)
        return self.means_caption("; dots: this run" * (self.is_noisy and not self.hides("run")))

    def paint(self, painter: QPainter, box: QRectF) -> None:
        if why := self.why_empty():
            cover_with_message(painter, box, why)
        elif not self.hides("run"):
            self.label_run(painter)

    def _lines_at(self, episode: int) -> list[Line]:
        """Each curve's point that takes in that episode."""
        lines = [Line(f"Episode {episode:,}")]
        for number, name in learner_names(self.scene).items():
            curves = {"": self._runs[number]}
            if average := self._means.get(number):
                curves["mean "] = average.milestones, average.mean
            said = [
                kind + self.value_text(values[place], 2)
                for kind, (episodes, values) in curves.items()
                if (place := episodes.searchsorted(episode)) < len(values)
                and math.isfinite(values[place])
            ]
            lines.append(Line(f"{name}: {', '.join(said) or '–'}", number))
        return lines

    def readout(self, at: QPointF) -> Sequence[Line]:
        if self.why_empty() or not self.plot.area.contains(at):
            return ()
        return self._lines_at(round(self.plot.from_pixels(at)[0]))

    def describe(self) -> str:
        if why := self.why_empty():
            return why
        lines = [*self._lines_at(self.scene.position.episodes), *self.plot.warnings]
        return f"{spoken(lines)}."

    def table(self) -> Table:
        return self.curves_table("episode", self._runs, self._means)


class EpisodeReturnView(ProgressView):
    title = "Return of each episode"
    axis_name = "sum of rewards"
    aim_names = "best possible", "best"

    @staticmethod
    def prepare(frame: Frame) -> float | None:
        return best_return(frame.scene)

    def run_of(self, track: ControlTrack) -> Curve:
        return self.by_blocks(track.returns)

    def statistics_of(self, average: ControlAverage) -> RunStatistics:
        return average.returns

    def range_for(self, low: float, high: float) -> tuple[float, float]:
        return round_range(low - 0.25 * (high - low), high + 0.1 * (high - low))


class StepsView(ProgressView):
    title = "Steps in each episode"
    usual_room = 1.2, 1.6
    axis_name = "steps"
    aim_names = "optimal policy", "optimal"

    @staticmethod
    def prepare(frame: Frame) -> float | None:
        return optimal_steps(frame.scene)

    def run_of(self, track: ControlTrack) -> Curve:
        return self.by_blocks(track.lengths)

    def statistics_of(self, average: ControlAverage) -> RunStatistics:
        return average.steps

    def range_for(self, low: float, high: float) -> tuple[float, float]:
        return round_range(0, max(2, 1.3 * high))


class OptimalActionsView(ProgressView):
    title = "Optimal greedy actions"
    axis_name = "% of states"
    is_noisy = False

    def run_of(self, track: ControlTrack) -> Curve:
        return track.milestones, 100 * track.optimal_shares

    def statistics_of(self, average: ControlAverage) -> RunStatistics:
        share = average.optimal_share
        return RunStatistics(share.runs, 100 * share.mean, 100**2 * share.squares)

    def range_for(self, low: float, high: float) -> tuple[float, float]:
        return 0, 100

    def level_text(self, value: float) -> str:
        return f"{value:.0f}%"

    def why_empty(self) -> str:
        if control_tracks(self.frame) and self.frame.truth is None:
            return f"No action is known to be optimal: {self.frame.why_no_truth}."
        return super().why_empty()
