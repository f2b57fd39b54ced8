"""How well each learner does as the episodes pass: this run, and the mean of many."""

import math
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from PySide6.QtCore import QMargins, QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.optimal_play import best_return, optimal_steps
from tdsim.engine.averages import ControlAverage
from tdsim.engine.control.history import ControlTrack
from tdsim.engine.simulation import Frame
from tdsim.engine.statistics import RunStatistics
from tdsim.model.arrays import Floats, Ints
from tdsim.model.errors import sentence
from tdsim.model.notation.formula import brief
from tdsim.ui.panels.common.view import PlotView, Table
from tdsim.ui.panels.control.worlds import control_tracks
from tdsim.ui.plotting.axes import Axis
from tdsim.ui.plotting.charting import write
from tdsim.ui.plotting.legend import learner_names
from tdsim.ui.plotting.scales import round_range
from tdsim.ui.plotting.wording import learner_wordings
from tdsim.ui.state.pins import pins_for
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line, draw_message
from tdsim.ui.theme.theme import px

_DOT = 4
_MOST_POINTS = 500  # of a run; beyond that, each is the mean of several episodes


class Curve(NamedTuple):
    episodes: Ints
    values: Floats


class ProgressView(PlotView):
    """`prepared` is the level to aim for, if that is known."""

    shows_averages = True
    parts = ("run",)
    usual_room = 1.2, 1.15
    axis_name: ClassVar[str]
    aim_name: ClassVar[str] = ""
    is_noisy: ClassVar[bool] = True  # from one episode to the next
    _held: tuple[object, tuple[float, float]] = None, (0, 1)  # an environment, and its range

    def run_of(self, track: ControlTrack) -> Curve:
        raise NotImplementedError

    def statistics_of(self, average: ControlAverage) -> RunStatistics:
        raise NotImplementedError

    def range_for(self, low: float, high: float) -> tuple[float, float]:
        """Given the range in which the curves mostly lie."""
        raise NotImplementedError

    def short(self, value: float) -> str:
        return brief(float(f"{value:.2g}") if abs(value) < 10 else round(value))

    def why_empty(self) -> str:
        return "" if control_tracks(self.frame) else sentence(self.frame.track.why_no_values)

    def by_blocks(self, by_episode: Floats | Ints) -> Curve:
        size = math.ceil(max(1, self.scene.horizon) / _MOST_POINTS)
        blocks = len(by_episode) // size
        means = by_episode[: blocks * size].reshape(blocks, size).mean(axis=1)
        return Curve(np.arange(1, blocks + 1) * size, means)

    def _averages(self) -> dict[int, ControlAverage]:
        return {n: a for n, a in self.picture.averages.items() if isinstance(a, ControlAverage)}

    def _mean_of(self, average: ControlAverage) -> Curve:
        return Curve(average.milestones, self.statistics_of(average).mean)

    def redraw(self) -> None:
        scene, plot, colours = self.scene, self.plot, theme.palette()
        self._runs = {n: self.run_of(track) for n, track in control_tracks(self.frame).items()}
        self._means = {} if scene.means_hidden else self._averages()
        first, last = int(scene.log_episodes), max(scene.horizon, 2)
        across = Axis("episode", first, last, scene.log_episodes, whole=True)
        up = Axis(self.axis_name, *self._range())
        plot.begin(across, up, scene.environment, QMargins(0, px(20), 0, 0))
        if not self.why_empty():
            self._draw_curves()
            if self.prepared is not None and not scene.truth_hidden:
                level, name = self.short(self.prepared), self.aim_name
                names = f"{name} {level}", f"{name.split()[0]} {level}", level
                plot.horizontal(
                    self.prepared, theme.pen(colours.ink, theme.THIN, dashed=True), *names
                )
            if scene.position.episodes >= first and not self.hides("run"):
                plot.vertical(scene.position.episodes, theme.pen(colours.muted))
            plot.warnings = self._warnings()
        plot.end()
        self.caption.set_text(*self._about_means())

    def _draw_curves(self) -> None:
        """Where there is a mean, the single run lies behind it."""
        plot, skip = self.plot, int(self.scene.log_episodes)

        def draw(curve: Curve, colour: str, width: float) -> None:
            shown = curve.episodes >= skip
            plot.curve(curve.episodes[shown], curve.values[shown], theme.pen(colour, width))

        for number, run in ({} if self.hides("run") else self._runs).items():
            colour = theme.learner_colour(number)
            if number in self._means and not self.is_noisy:
                draw(run, theme.faint(colour, 0.55), theme.THIN)
            elif number in self._means:
                seen = (run.values >= plot.axes[1].low) & (run.values <= plot.axes[1].high)
                seen &= run.episodes >= skip
                plot.dots(run.episodes[seen], run.values[seen], _DOT, theme.faint(colour, 0.5))
            else:
                draw(run, colour, theme.THIN)
                plot.name(*run, colour, *learner_wordings(self.scene, number))
        for pin in pins_for(self.scene, self.store.pins, by_episode=True):
            if isinstance(pin.average, ControlAverage) and not self.scene.means_hidden:
                colour, pinned = theme.pinned_colour(pin.scene.chosen), self._mean_of(pin.average)
                draw(pinned, colour, theme.MEDIUM)
                plot.name(*pinned, colour, *pin.names(self.scene), notes=("pinned",))
        for number in self.ghosts:
            ghost = self.picture.ghost_averages.get(number)
            if isinstance(ghost, ControlAverage) and not self.scene.means_hidden:
                colour = theme.learner_colour(number)
                draw(self._mean_of(ghost), theme.faint(colour), theme.MEDIUM)
                plot.name(*self._mean_of(ghost), theme.faint(colour, 0.7), "before")
        for number, average in self._means.items():
            colour, (x, mean) = theme.learner_colour(number), self._mean_of(average)
            error = 2 * self.statistics_of(average).standard_error
            plot.band(x[1:], (mean - error)[1:], (mean + error)[1:], colour)
            draw(Curve(x, mean), colour, theme.THICK if self.hides("run") else theme.MEDIUM)
            late = mean[x >= 0.9 * x[-1]].mean()
            level = f" {self.short(late)}" if math.isfinite(late) else ""
            plot.name(x, mean, colour, *(n + level for n in learner_wordings(self.scene, number)))

    def _range(self) -> tuple[float, float]:
        """From the means, which hold still during play, without their first, wild episodes."""
        environment, averages = self.scene.environment, self._averages()
        if len(self.picture.averages) < len(self.scene.learners) and self._held[0] is environment:
            return self._held[1]
        levels = [] if self.prepared is None else [self.prepared]
        for number, run in self._runs.items():
            episodes, values = self._mean_of(averages[number]) if number in averages else run
            values = values[np.isfinite(values) & (episodes >= 0.1 * episodes.max(initial=0))]
            levels += [values.min(), values.max()] if len(values) else []
        self._held = environment, self.range_for(min(levels, default=0), max(levels, default=0))
        return self._held[1]

    def _warnings(self) -> list[Line]:
        lines = []
        for number, track in control_tracks(self.frame).items():
            average = self._means.get(number)
            if track.diverged_at:
                lines.append(Line(f"diverged at episode {track.diverged_at:,}", number))
            elif track.cut_offs:
                count = f"{track.cut_offs:,} of {len(track.returns):,}"
                lines.append(Line(f"{count} episodes cut off in this run", number))
            elif average and average.cut_offs:
                lines.append(Line(f"{average.cut_offs:,} cut off in {average.runs} runs", number))
        return lines

    def _about_means(self) -> tuple[str, ...]:
        if self.why_empty() or self.scene.means_hidden or self.scene.environment.data:
            return ("",)
        if not (runs := sorted({average.runs for average in self._means.values()})):
            pending = len(self.picture.averages) < len(self.scene.learners)
            return ("computing the mean of many…" if pending else "too long to average", "")
        means = "means of {} runs".format("–".join(map(str, dict.fromkeys((runs[0], runs[-1])))))
        if self.hides("run") or not self.is_noisy:
            return f"{means} ± 2 s.e.", means, ""
        return f"{means} ± 2 s.e.; dots: this run", f"{means} ± 2 s.e.", means, ""

    def paint(self, painter: QPainter, box: QRectF) -> None:
        plot, now = self.plot, self.scene.position.episodes
        if why := self.why_empty():
            painter.fillRect(box, theme.palette().card)
            draw_message(painter, box, why)
        elif plot.across.shows(now) and not self.hides("run"):
            at = QPointF(max(plot.x_of(now), plot.area.left() + px(24)), plot.area.top() - px(11))
            write(painter, at, "this run", theme.palette().muted, bold=True)

    def _lines_at(self, episode: int) -> list[Line]:
        """Each curve's point that takes in that episode."""
        lines = [Line(f"Episode {episode:,}")]
        for number, name in learner_names(self.scene).items():
            curves = {"": self._runs[number]}
            if average := self._means.get(number):
                curves["mean "] = self._mean_of(average)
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
        return "; ".join(line.text for line in lines) + "."

    def table(self) -> Table:
        columns, names = {}, learner_names(self.scene)
        for number, run in self._runs.items():
            columns[f"{number}: {names[number]}, this run"] = run
            if average := self._means.get(number):
                of_runs = f"{number}: {names[number]}, mean of {average.runs} runs"
                columns[of_runs] = self._mean_of(average)
                errors = self.statistics_of(average).standard_error
                columns[f"{of_runs}, standard error"] = Curve(average.milestones, errors)
        found = [dict(zip(x.tolist(), y.tolist(), strict=True)) for x, y in columns.values()]
        episodes = sorted({episode for column in found for episode in column})
        return [("episode", *columns), *((k, *(each.get(k) for each in found)) for k in episodes)]


class EpisodeReturnView(ProgressView):
    title = "Return of each episode"
    axis_name, aim_name = "sum of rewards", "best possible"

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
    axis_name, aim_name = "steps", "optimal policy"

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
        return Curve(track.milestones, 100 * track.optimal_shares)

    def statistics_of(self, average: ControlAverage) -> RunStatistics:
        share = average.optimal_share
        return RunStatistics(share.runs, 100 * share.mean, 100**2 * share.squares)

    def range_for(self, low: float, high: float) -> tuple[float, float]:
        return 0, 100

    def short(self, value: float) -> str:
        return f"{value:.0f}%"

    def why_empty(self) -> str:
        if control_tracks(self.frame) and self.frame.truth is None:
            return f"No action is known to be optimal: {self.frame.why_no_truth}."
        return super().why_empty()
