"""Each past episode's weight in one state's estimate, beside that estimate over the episodes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QMargins, QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QBoxLayout

from tdsim.engine.analysis.past import estimate_over_time
from tdsim.engine.analysis.weights import (
    MOST_WEIGHED,
    Weights,
    usual_weight,
    weights_of,
    why_no_weights,
)
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.scene import Scene
from tdsim.model.exact.truth import true_values
from tdsim.model.notation.formula import figure
from tdsim.ui.panels.common.choosing import StateMenu
from tdsim.ui.panels.common.curves import (
    behaviour_pen,
    draw_estimates_over_time,
    episode_axis,
    truth_pen,
    value_axis,
)
from tdsim.ui.panels.common.pane import Pane, add_plot
from tdsim.ui.panels.common.readouts import BEHAVIOURS, learner_warnings
from tdsim.ui.panels.common.tables import learner_headings
from tdsim.ui.panels.common.view import PlotView, Table
from tdsim.ui.panels.weights.phases import Phases
from tdsim.ui.plotting.axes import Axis
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.plotting.scales import round_up
from tdsim.ui.plotting.value_ranges import value_range
from tdsim.ui.plotting.wording import learner_names, short_wordings
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line, draw_message
from tdsim.ui.theme.theme import px

_MOST_BARS, _BARS_IF_LONG = 500, 100
_MOST_APART = 30  # episodes whose bars stand apart, if no other learner's lie behind them
_INITIAL_SHARE = 0.12  # of the episodes' axis: the room before it, for the bars of V₀
_NAMES = 100  # the least width kept for the names and their notes
_MOST_STRETCH = 2.5  # of the weights' axis, to hold those bars


@dataclass(frozen=True, eq=False)
class Past:
    """Mappings are by the learners' numbers."""

    state: int
    weights: dict[int, Weights]
    width: int  # of a bar, in episodes
    bars: dict[int, Floats]
    estimates: dict[int, tuple[Ints, Floats]]
    truth: Floats | None  # in each phase


class WeightsView(PlotView):
    title = "Weights of the past"
    parts = ("estimate",)

    def build(self) -> None:
        self._menu = StateMenu(self, "State whose past is weighed")
        self.header.addWidget(self._menu)
        pane = Pane(self, self._paint_estimates, self._read_estimates)
        side = QBoxLayout.Direction.RightToLeft
        self.estimate_plot = add_plot(pane, "The estimate over the episodes", side)
        self.plot.warns_above = self.estimate_plot.warns_above = True

    @staticmethod
    def prepare(frame: Frame) -> Past:
        scene, state = frame.scene, frame.scene.state_number
        weights = weights_of(frame, state)
        width = 1 if scene.horizon <= _MOST_BARS else -(-scene.horizon // _BARS_IF_LONG)
        bars = {n: each.binned(width, scene.position.episodes) for n, each in weights.items()}
        estimates = {number: estimate_over_time(frame, number, state) for number in frame.tracks}
        hidden = frame.shown_truth is None
        truth = None if hidden else true_values(scene.environment, scene.gamma)[:, state]
        return Past(state, weights, width, bars, estimates, truth)

    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        return 1.6, 1.8 + 0.1 * len(scene.learners)

    @property
    def _name(self) -> str:
        return self.scene.environment.states[self.scene.state_number]

    @property
    def _phases(self) -> Phases:
        return Phases(self.scene.environment, self.scene.horizon)

    def redraw(self) -> None:
        past: Past = self.prepared
        self._menu.redraw()
        each = f"a bar is the mean of {past.width:,} episodes;  " * (past.width > 1)
        of = f"state {self._name}" if self.is_figure else "state"  # or the menu follows
        self.caption.set_text(f"{each}in the estimate of {of}", f"in the estimate of {of}", of)
        across = episode_axis(self.scene)
        self.estimate_plot.setVisible(not self.hides("estimate"))
        self._draw_estimates(past, across)
        self._draw_weights(past, replace(across, low=-_INITIAL_SHARE * across.high))

    def _without_weights(self) -> list[Line]:
        """Learners that have the same reason share a line, or they would crowd the plot."""
        reasons = {
            number: why_no_weights(self.scene, each) for number, each in self.scene.learners.items()
        }
        names, lines = learner_names(self.scene), []
        for why in dict.fromkeys(filter(None, reasons.values())):
            first, *more = alike = [number for number in reasons if reasons[number] == why]
            who = f"Learners {', '.join(map(str, alike))}" if more else names[first]
            lines.append(Line(f"{who} (no weights: {why})", None if more else first))
        return lines

    def _troubles(self) -> list[Line]:
        undrawn = self.prepared.truth is not None and not len(self._phases.numbers)
        return [Line("True: switches too often to draw")] * undrawn + learner_warnings(self.frame)

    def _draw_estimates(self, past: Past, across: Axis) -> None:
        plot, scene, phases = self.estimate_plot, self.scene, self._phases
        name = self._name if len(self._name) <= 8 else "s"
        up = value_axis(f"V({name})", *value_range(scene))
        plot.begin(across, up, scene.environment, QMargins(0, phases.names_height, 0, 0))
        phases.add_stripes(plot)
        if (behaviours := self.frame.shown_behaviour_truth) is not None:
            plot.horizontal(behaviours[past.state], behaviour_pen(), *BEHAVIOURS[1:])
        if past.truth is not None and len(phases.numbers):
            x, y = _staircase(phases.edges, past.truth[phases.numbers])
            plot.curve(x, y, truth_pen(), "True")
        draw_estimates_over_time(plot, scene, past.estimates, theme.MEDIUM)
        plot.warnings = self._troubles()
        plot.end()

    def _weight_axis(self, past: Past) -> Axis:
        # A bar that is still filling may pass the top: it must not shake the axis.
        full = (bars[: self.scene.position.episodes // past.width] for bars in past.bars.values())
        heights = np.nan_to_num(np.concatenate([np.zeros(1), *full])).clip(-1e6, 1e6)
        usual = [usual_weight(self.scene, number) for number in past.bars]
        # The scale covers a typical weight, so that only the first few episodes change it.
        top = round_up(max(abs(heights).max(), min(max(usual, default=1), 1 / past.width)))
        if past.width == 1:
            initial = max((each.of_initial for each in past.weights.values()), default=0)
            top = round_up(max(top, min(_MOST_STRETCH * top, initial)))
        bottom = -top if heights.min() < -top / 100 else 0.0
        return Axis("weight", bottom, top * 1.03)

    def _draw_weights(self, past: Past, across: Axis) -> None:
        """The weights left on V₀ are bars in the room before the first episode."""
        plot, scene, up = self.plot, self.scene, self._weight_axis(past)
        margins = QMargins(0, self._phases.names_height, px(_NAMES), 0)
        plot.begin(across, up, scene.environment, margins)
        self._phases.add_stripes(plot)
        now, width = scene.position.episodes, -0.8 * across.low / max(1, len(past.weights))
        edges = np.append(np.arange(0, now, past.width), now)
        for place, (number, bars) in enumerate(past.bars.items()):
            colour, initial = theme.learner_colour(number), past.weights[number].of_initial
            plot.capped_bars(0.9 * across.low + (place + 0.5) * width, initial, width, colour)
            x, y = _staircase(edges, bars)
            if len(past.bars) == 1 and scene.horizon <= _MOST_APART:
                plot.bars(edges[:-1] + 0.5, bars, 0.8, colour)
            else:
                plot.band(x, np.zeros(len(x)), y, colour)
                plot.curve(np.r_[0, x, now], np.r_[0, y, 0], theme.pen(colour, theme.THIN))
            notes = f"{figure(initial)} left on V₀", f"{figure(initial)} on V₀"
            names = short_wordings(scene, number)
            if not self._why_empty():
                plot.name(x, y, colour, *names, notes=notes)
        if past.weights:
            plot.text((across.low * 0.3, up.low), "V₀", theme.palette().ink, (1, 0), bold=True)
        plot.warnings = self._without_weights()
        plot.end()

    def _paint_estimates(self, painter: QPainter, box: QRectF) -> None:
        self._phases.paint_names(painter, self.estimate_plot)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        self._phases.paint_names(painter, self.plot)
        area = self.plot.area
        left = area.width() * _INITIAL_SHARE
        draw_message(painter, area.adjusted(left, 0, px(_NAMES), 0), self._why_empty())

    def _why_empty(self) -> str:
        if all(why_no_weights(self.scene, each) for each in self.scene.learners.values()):
            which = "uncorrected " * self.scene.environment.is_off_policy
            why = f"Only {which}Monte-Carlo's estimate is a weighted mean of past returns."
            return why + self.hint(" Add it to see.")
        if self.scene.position.episodes > MOST_WEIGHED:
            return f"Weights are shown for runs of up to {MOST_WEIGHED:,} episodes."
        if not self.prepared.weights:
            return "An estimate that has diverged has no weights to show."
        if not any(len(each.episodes) for each in self.prepared.weights.values()):
            return "No episode has passed through this state and ended. All the weight is on V₀."
        return ""

    def _episode_at(self, plot: Plot, at: QPointF) -> int | None:
        episode = math.floor(plot.from_pixels(at)[0])
        inside = plot.area.contains(at) and 0 <= episode < self.scene.position.episodes
        return episode if inside else None

    def readout(self, at: QPointF) -> Sequence[Line]:
        past: Past = self.prepared
        names, now = learner_names(self.scene), self.scene.position.episodes
        if past.weights and self.plot.area.contains(at) and self.plot.from_pixels(at)[0] < 0:
            left = (Line(f"{names[n]}: {w.of_initial:.3g}", n) for n, w in past.weights.items())
            return [Line("V₀, the initial value"), *left]
        if (episode := self._episode_at(self.plot, at)) is None or not past.bars:
            return ()
        bar = episode // past.width
        first, last = bar * past.width + 1, min((bar + 1) * past.width, now)
        heading = f"Episodes {first:,} to {last:,}, each" if first < last else f"Episode {last:,}"
        weights = (Line(f"{names[n]}: {bars[bar]:.3g}", n) for n, bars in past.bars.items())
        return [Line(heading), *weights]

    def _read_estimates(self, at: QPointF) -> Sequence[Line]:
        past: Past = self.prepared
        if (episode := self._episode_at(self.estimate_plot, at)) is None:
            return ()
        lines = [Line(f"{self._name}, after episode {episode + 1:,}")]
        if past.truth is not None:
            truth = past.truth[self.scene.environment.phase_of(episode)]
            lines.append(Line(f"True: {self.value_text(truth)}"))
        for number, name in learner_names(self.scene).items():
            episodes, values = past.estimates[number]
            nearest = abs(episodes - (episode + 1)).argmin()
            when = f" (after {episodes[nearest]:,})" * bool(episodes[nearest] != episode + 1)
            lines.append(Line(f"{name}: {self.value_text(values[nearest])}{when}", number))
        return lines

    def describe(self) -> str:
        said, names = [f"Weights in the estimate of {self._name}"], learner_names(self.scene)
        said += [line.text for line in self._troubles() + self._without_weights()]
        for number, weights in self.prepared.weights.items():
            said.append(f"{names[number]}: {figure(weights.of_initial)} left on V₀")
            if len(weights.episodes):
                first, last = weights.of_episodes[[0, -1]]
                said.append(f"{names[number]}: oldest episode {first:.3g}, newest {last:.3g}")
        return f"{'. '.join(said)}. {self._why_empty()}".strip()

    def table(self) -> Table:
        """A row for each episode that has any weight."""
        weights, headings = self.prepared.weights, learner_headings(self.scene)
        header = ("episode", *(headings[number] for number in weights))
        if not weights:
            return [header]
        episodes = (next(iter(weights.values())).episodes + 1).tolist()
        columns = (each.of_episodes.tolist() for each in weights.values())
        initial = ("initial value", *(each.of_initial for each in weights.values()))
        return [header, initial, *zip(episodes, *columns, strict=True)]


def _staircase(edges: Ints, heights: Floats) -> tuple[Ints, Floats]:
    return np.repeat(edges, 2)[1:-1], np.repeat(heights, 2)
