"""Each past episode's weight in one state's estimate, beside that estimate over the episodes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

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
from tdsim.ui.panels.common.pane import Pane, add_plot
from tdsim.ui.panels.common.view import Table, View
from tdsim.ui.panels.weights.initial_weights import draw_initial_weights, read_initial_weights
from tdsim.ui.panels.weights.phases import Phases, phases_of
from tdsim.ui.plotting.legend import Legend, learner_lines, learner_names
from tdsim.ui.plotting.old_axes import Axis
from tdsim.ui.plotting.old_markers import draw_estimates
from tdsim.ui.plotting.old_plot import Plot
from tdsim.ui.plotting.scales import round_up, value_range
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line, draw_message

_MOST_BARS, _BARS_IF_LONG = 500, 100
_INITIAL_SHARE = 0.12  # of the episodes' axis: the room before it, for the bars of V₀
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


class WeightsView(View):
    title = "Weights of the past"

    def __init__(self, store: Store, panel: str, parent: QWidget) -> None:
        super().__init__(store, panel, parent)
        self._menu = StateMenu(self, "State whose past is weighed")
        self.header.addWidget(self._menu)
        pane = Pane(self, self._paint_estimates, self._read_estimates)
        self.estimate_plot = add_plot(pane, "The estimate over the episodes", on_left=True)
        self.legend = Legend()
        self.body.insertWidget(1, self.legend)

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

    def make_surface(self) -> QWidget:
        self.plot = Plot(self)
        return self.plot

    @property
    def _name(self) -> str:
        return self.scene.environment.states[self.scene.state_number]

    @property
    def _phases(self) -> Phases:
        return phases_of(self.scene.environment, self.scene.horizon)

    def redraw(self) -> None:
        past: Past = self.prepared
        self._menu.redraw()
        each = f"a bar is the mean of {past.width:,} episodes;  " * (past.width > 1)
        self.caption.set_text(
            f"{each}in the estimate of state", "in the estimate of state", "state"
        )
        across = Axis("episode", 0, max(self.scene.horizon, 1), whole=True)
        self._draw_estimates(past, across)
        self._draw_weights(past, across)
        truth = "True" if len(self._phases.numbers) else "True: switches too often to draw"
        self.legend.set_lines([Line(truth)] * (past.truth is not None) + self._learner_lines())

    def _learner_lines(self) -> list[Line]:
        lines, given = [], set()
        for line, (number, learner) in zip(
            learner_lines(self.frame), self.scene.learners.items(), strict=True
        ):
            if weights := self.prepared.weights.get(number):
                line = line._replace(text=f"{line.text}: {figure(weights.of_initial)} left on V₀")
            elif why := why_no_weights(learner):
                reason = f": {why}" * (why not in given)  # once, or the legend crowds the plots
                line = line._replace(text=f"{line.text} (no weights{reason})")
                given.add(why)
            lines.append(line)
        return lines

    def _draw_estimates(self, past: Past, across: Axis) -> None:
        plot, (low, high) = self.estimate_plot, value_range(self.scene)
        name = self._name if len(self._name) <= 8 else "s"
        margin = (high - low) * 0.03
        plot.begin(
            across,
            Axis(f"V({name})", low - margin, high + margin + self._phases.headroom(high - low)),
            self._phases.paint_stripes,
        )
        if past.truth is not None:
            edges, phases = self._phases.edges, self._phases.numbers
            pen = theme.pen(theme.palette().ink, theme.MEDIUM, dashed=True)
            if len(phases):
                plot.curve("truth", *_staircase(edges, past.truth[phases]), pen, 1)
        for number, (episodes, values) in past.estimates.items():
            pen = theme.pen(theme.learner_colour(number), theme.MEDIUM)
            plot.curve(number, episodes, values, pen, 2 + (number == self.scene.chosen))
        plot.end()

    def _draw_weights(self, past: Past, across: Axis) -> None:
        complete = self.scene.position.episodes
        # A bar that is still filling may pass the top: it must not shake the axis.
        full = (bars[: complete // past.width] for bars in past.bars.values())
        heights = np.concatenate([np.zeros(1), *full])
        heights = np.clip(np.nan_to_num(heights), -1e6, 1e6)
        usual = [usual_weight(self.scene, number) for number in past.bars]
        # What is usual sets the scale, so that only the first few episodes move it.
        top = round_up(max(abs(heights).max(), min(max(usual, default=1), 1 / past.width)))
        if past.width == 1:
            initial = max((each.of_initial for each in past.weights.values()), default=0)
            top = round_up(max(top, min(_MOST_STRETCH * top, initial)))
        bottom = -top if heights.min() < -top / 100 else 0.0
        across = replace(across, low=-_INITIAL_SHARE * across.high)
        up = Axis("weight", bottom, top * 1.03 + self._phases.headroom(top - bottom))
        self.plot.begin(across, up, self._phases.paint_stripes)
        edges = np.append(np.arange(0, complete, past.width), complete)
        for number, bars in past.bars.items():
            if len(bars):
                (x, y), colour = _staircase(edges, bars), theme.learner_colour(number)
                self.plot.band(("bars", number), x, np.zeros(len(x)), y, colour)
                x, y = np.concatenate(([0], x, [complete])), np.concatenate(([0], y, [0]))
                self.plot.curve(number, x, y, theme.pen(colour, theme.THIN), 1)
        self.plot.end()

    def _paint_estimates(self, painter: QPainter, box: QRectF) -> None:
        self._phases.paint_names(painter, self.estimate_plot)
        latest = {number: values[-1:] for number, (_, values) in self.prepared.estimates.items()}
        now = np.array([self.scene.position.episodes])
        draw_estimates(painter, self.estimate_plot, now, latest, theme.MARKER)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        self._phases.paint_names(painter, self.plot)
        draw_initial_weights(painter, self.plot, self.prepared.weights)
        if why := self._why_empty():
            area = self.plot.area
            draw_message(painter, area.adjusted(area.width() * _INITIAL_SHARE, 0, 0, 0), why)

    def _why_empty(self) -> str:
        if all(map(why_no_weights, self.scene.learners.values())):
            return "Only Monte-Carlo's estimate is a weighted mean of past returns. Add it to see."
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
        if (episode := self._episode_at(self.plot, at)) is None or not past.bars:
            return read_initial_weights(self.plot, at, past.weights, learner_names(self.scene))
        bar, names = episode // past.width, learner_names(self.scene)
        first, last = (
            bar * past.width + 1,
            min((bar + 1) * past.width, self.scene.position.episodes),
        )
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
        said += [line.text for line in self._learner_lines()]
        for number, weights in self.prepared.weights.items():
            if len(weights.episodes):
                first, last = weights.of_episodes[[0, -1]]
                said.append(f"{names[number]}: oldest episode {first:.3g}, newest {last:.3g}")
        return f"{'. '.join(said)}. {self._why_empty()}".strip()

    def table(self) -> Table:
        """Only the episodes that have any weight."""
        weights, names = self.prepared.weights, learner_names(self.scene)
        header = ("episode", *(f"{number}: {names[number]}" for number in weights))
        if not weights:
            return [header]
        episodes = (next(iter(weights.values())).episodes + 1).tolist()
        columns = (each.of_episodes.tolist() for each in weights.values())
        initial = ("initial value", *(each.of_initial for each in weights.values()))
        return [header, initial, *zip(episodes, *columns, strict=True)]


def _staircase(edges: Ints, heights: Floats) -> tuple[Floats, Floats]:
    """Its corners, where heights that cannot be told apart make one step."""
    with np.errstate(all="ignore"):
        levels = np.round(heights / abs(heights).max() * 500)
    changes = np.flatnonzero(np.append(True, levels[1:] != levels[:-1]))
    x = np.repeat(np.append(edges[changes], edges[-1]), 2)[1:-1].astype(np.float64)
    return x, np.repeat(heights[changes], 2)
