"""The heat strip: states by steps of this episode, with their errors beneath."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QMargins, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from tdsim.engine.analysis.features import weight_names
from tdsim.engine.analysis.strip import Strip, strip_of
from tdsim.engine.control.history import ControlTrack
from tdsim.model.documents.scene import Scene
from tdsim.model.learning.algorithm import CONTROL, SamplingAlgorithm
from tdsim.model.notation.formula import brief, figure, plain, signed
from tdsim.model.processes.environment import Environment
from tdsim.ui.panels.common.actions import move_names, pair_states
from tdsim.ui.panels.common.view import PlotView, Table
from tdsim.ui.plotting.axes import Axis, tick_font
from tdsim.ui.plotting.cell_maps import draw_key, draw_numbers
from tdsim.ui.plotting.charting import stroke, write_tag, write_upwards
from tdsim.ui.plotting.scales import round_up
from tdsim.ui.plotting.wording import fitting_text, learner_names
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import (
    LEFT,
    ColourScale,
    Line,
    cover_with_message,
    draw_message,
    draw_text,
    width_of,
)
from tdsim.ui.theme.theme import px

_MOST_BARS_IN_A_STEP = 60
_ROUND = Qt.PenCapStyle.RoundCap
_KEY = 72  # the width to the right of the cells
_ROW = 14  # the least height in which a number can be read
# Up the plot, the cells lie from 0 to 1, and the errors' bars about a line below them.
_BARS_LINE, _BARS_REACH = -0.15, 0.12


def _height_of(strip: Strip, rows: Any) -> Any:
    """Of the middle of those rows."""
    return 1 - (rows + 0.5) / len(strip.states)


def _colour_scale(strip: Strip) -> ColourScale:
    if strip.cells.min(initial=0) < 0:
        return ColourScale(theme.palette().signed, -strip.top, strip.top)
    return ColourScale(theme.palette().heat, 0, strip.top)


@lru_cache(maxsize=2)
def _row_names_in(environment: Environment, by_pair: bool) -> Sequence[str]:
    if not by_pair:
        return environment.states
    pairs = zip(pair_states(environment), move_names(environment), strict=True)
    return [f"{state}, {move}" for state, move in pairs]


class TracesView(PlotView):
    title = "Eligibility traces"
    prepare = staticmethod(strip_of)
    prepared: Strip | None

    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        if scene.task == CONTROL:
            return 1.5, 1.3
        many = 8 < scene.environment.end <= 100
        if any("traces" in row for row in scene.environment.panels):
            return 1.0, (1.25 if many else 1.15)
        return 1.8, (2.1 if many else 1.4)  # it was asked for, and is the subject

    def build(self) -> None:
        self.plot.grid = False

    @property
    def _names(self) -> Sequence[str]:
        """Of all that may have a row: states, in control pairs, or features."""
        if self.frame.track.basis:
            return weight_names(self.scene.environment, self.frame.track)
        return _row_names_in(self.scene.environment, isinstance(self.frame.track, ControlTrack))

    def redraw(self) -> None:
        self._write_caption()
        if strip := self.prepared:
            self._draw_strip(strip)
        self.plot.end()

    def _write_caption(self) -> None:
        scene, strip = self.scene, self.prepared
        name = learner_names(scene)[scene.chosen]
        kind = "pairs" if scene.task == CONTROL else "states"
        kind = "features" if self.frame.track.basis else kind
        updated = strip and not strip.of_traces
        self.heading.setText(f"{kind.capitalize()} updated" if updated else self.title)
        if strip and scene.learner.code:
            wordings: tuple[str, ...] = (
                f"{name} is given whole episodes, so its changes show at the end. Dots: visited",
                "its changes show at the episode's end",
                "shown at the end",
            )
        elif strip and not strip.of_traces:
            wordings = (
                f"{name} keeps no traces: cells show which {kind} each step's update reached, "
                "and dots the agent's path",
                f"{name} has no traces. Cells: {kind} updated. Dots: {kind} visited",
                "no traces. Cells: updated. Dots: visited",
                "no traces; dots: visited",
            )
        else:
            on = "   on features" * bool(self.frame.track.basis)
            decay = f"γλ = {scene.gamma * scene.learner.lam:.3g}{on}" if strip else ""
            wordings = (f"Learner {scene.chosen}, {name}   {decay}", f"{name}   {decay}", decay)
        self.caption.set_text(*wordings, learner=scene.chosen)

    def _draw_strip(self, strip: Strip) -> None:
        plot, environment, colours = self.plot, self.scene.environment, theme.palette()
        start, columns = strip.first_step - 0.5, strip.cells.shape[1]
        across = Axis("", start, start + columns, whole=True)
        up = Axis("", _BARS_LINE - _BARS_REACH, 1, own_ticks=self._row_names(strip), zooms=False)
        names = min(width_of(max(self._names, key=len), tick_font()), px(150))
        plot.begin(across, up, environment, QMargins(round(names) + px(12), 0, px(_KEY), 0))
        self._fills = _colour_scale(strip).pixels(strip.cells)
        plot.cells(self._fills[::-1], QRectF(start, 0, columns, 1))
        plot.horizontal(_BARS_LINE, theme.pen(colours.axis))
        self._draw_errors(strip)

    def _row_names(self, strip: Strip) -> list[tuple[float, str]]:
        """The latest state to be visited comes first, so that it is named however little room."""
        names = self._names
        # A row that is kept for a state still to come must not give it away.
        known = np.logical_or(strip.cells.any(axis=1), len(strip.states) == len(names))
        known[strip.visits] = True
        rows = [*strip.visits[-1:].tolist(), *np.flatnonzero(known).tolist()]
        ticks = [(_height_of(strip, row), names[strip.states[row]]) for row in rows]
        return [*ticks[:1], (_BARS_LINE, self._error_name), *ticks[1:]]

    @property
    def _error_name(self) -> str:
        method = self.scene.learner.method
        return plain(method.error_symbol) if isinstance(method, SamplingAlgorithm) else "error"

    def _draw_errors(self, strip: Strip) -> None:
        """One bar for each update; a step with several shares its column among them."""
        errors = strip.comparisons["target"] - strip.comparisons["estimate"]
        errors[~np.isfinite(errors)] = 0
        largest = min(float(abs(errors).max(initial=0)), 1e300)
        self._reach = largest and round_up(largest, (1, 1.5, 2, 3, 4, 6, 8))
        if not largest:
            return
        steps = strip.comparisons["step"].copy()  # in one piece, for searching
        firsts = steps.searchsorted(steps)
        sharing, nth = steps.searchsorted(steps, "right") - firsts, np.arange(len(steps)) - firsts
        shown = nth % -(-sharing // _MOST_BARS_IN_A_STEP) == 0
        widths = 0.7 / sharing
        x, tips = steps - 0.35 + (nth + 0.5) * widths, errors / self._reach * _BARS_REACH
        colour = self.colour
        self.plot.bars(x[shown], _BARS_LINE + tips[shown], widths[shown] * 0.85, colour, _BARS_LINE)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        strip = self.prepared
        if strip is None:
            cover_with_message(painter, box, self.describe())
            return
        cells = QRectF(self.plot.area)
        cells.setBottom(self.plot.y_of(0))
        self._paint_key(painter, cells, strip)
        if len(strip.visits):
            painter.setClipRect(cells.adjusted(-2, -2, 2, 2))
            self._outline_latest(painter, cells, strip.first_step + len(strip.visits) - 1)
            self._paint_contents(painter, strip, cells.height() / len(strip.states))
            self._paint_cuts(painter, cells, strip)
        elif not self.is_figure:
            draw_message(painter, cells, "Each step of the episode adds a column here.")

    def _paint_cuts(self, painter: QPainter, cells: QRectF, strip: Strip) -> None:
        """Where Watkins's method cleared its traces, as its next action was not greedy."""
        colour, free_from = theme.palette().warning, -math.inf
        xs = [self.plot.x_of(step + 0.5) for step in strip.cuts if step >= strip.first_step]
        lines = [QLineF(x, cells.top(), x, cells.bottom()) for x in xs]
        stroke(painter, lines, colour, theme.THIN, dashed=True)
        for x in xs:
            if x >= free_from:
                write_tag(painter, QPointF(x, cells.bottom() - px(9)), "cut", colour)
                free_from = x + px(32)

    def _outline_latest(self, painter: QPainter, cells: QRectF, step: int) -> None:
        pen = theme.pen(theme.palette().ink, theme.THIN)
        out = pen.widthF() / 2  # or it would cover a narrow column
        left, right = self.plot.x_of(step - 0.5) - out, self.plot.x_of(step + 0.5) + out
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(left, cells.top(), right - left, cells.height()))

    def _paint_contents(self, painter: QPainter, strip: Strip, height: float) -> None:
        """Numbers where they fit; and without traces to show it, the agent's path."""
        plot, font, first = self.plot, theme.font(theme.SMALL), strip.first_step
        width = plot.x_of(first + 1) - plot.x_of(first)
        sample = "−" * bool(strip.cells.min() < 0) + "0.00" if strip.of_traces else "×9"
        fits = width >= width_of(sample, font) + px(4) and height >= px(_ROW)
        if not strip.of_traces:
            columns = np.arange(len(strip.visits))
            radius = max(1.5, min(width / 4, height / 4, px(4)))
            numbered = (strip.cells[strip.visits, columns] > 0) & fits
            xs = plot.x_of(first + columns) - numbered * min(px(20), width / 2 - radius)
            painter.setPen(QPen(theme.brush(theme.palette().axis), 2 * radius, c=_ROUND))
            painter.drawPointsNp(xs, plot.y_of(_height_of(strip, strip.visits)))
        if fits:
            rows, columns = lit = (abs(strip.cells) >= 0.005).nonzero()
            xs, ys = plot.x_of(first + columns), plot.y_of(_height_of(strip, rows))
            levels = strip.cells[lit].tolist()
            texts = (figure(each, 2) if strip.of_traces else f"×{each:.0f}" for each in levels)
            centres = map(QPointF, xs.tolist(), ys.tolist())
            draw_numbers(painter, font, zip(centres, texts, self._fills[lit].tolist(), strict=True))

    def _paint_key(self, painter: QPainter, cells: QRectF, strip: Strip) -> None:
        """To the right: what the colours, the bars and the axis stand for."""
        font, colour, top = theme.font(theme.SMALL), theme.palette().muted, strip.top
        bar = QRectF(cells.right() + px(14), cells.top(), px(14), cells.height())
        bar.setBottom(min(bar.bottom(), self.plot.y_of(_BARS_LINE) - px(15)))  # clear of "δ ±"
        levels: tuple[float, ...] = (
            (0, top / 2, top) if top > 1 and bar.height() > px(32) else (0, top)
        )
        levels = (-top, 0, top) if strip.cells.min(initial=0) < 0 else levels
        ticks = [(level, brief(level)) for level in levels]
        draw_key(painter, bar, _colour_scale(strip), (levels[0], top), ticks)
        trace = "E(s, a)" if self.scene.task == CONTROL else "E(s)"
        trace = "z" if self.frame.track.basis else trace
        beside = QPointF(bar.right() + px(35), bar.center().y())
        write_upwards(painter, beside, trace if strip.of_traces else "updates")
        if self._reach:
            reach = f"±{brief(self._reach)}"
            at = QPointF(cells.right() + px(8), self.plot.y_of(_BARS_LINE))
            text = fitting_text(font, px(_KEY - 8), f"{self._error_name} {reach}", reach)
            draw_text(painter, at, text, font, colour, LEFT)
        at = self.plot.area.bottomRight() + QPointF(px(24), px(14))
        draw_text(painter, at, "step", tick_font(), colour, LEFT)

    def _cell_at(self, strip: Strip, at: QPointF) -> tuple[int, int] | None:
        """Its row, which may be beyond the cells, and its column, if that step has been taken."""
        if not self.plot.area.left() <= at.x() <= self.plot.area.right():
            return None
        step, height = self.plot.from_pixels(at)
        row, column = math.floor((1 - height) * len(strip.states)), round(step) - strip.first_step
        return (row, column) if 0 <= column < len(strip.visits) else None

    def readout(self, at: QPointF) -> Sequence[Line]:
        if not (strip := self.prepared) or not (cell := self._cell_at(strip, at)):
            return ()
        row, column = cell
        step = strip.first_step + column
        lines = [Line(f"Step {step:,}")]
        if 0 <= row < len(strip.states):
            name, level = self._names[strip.states[row]], strip.cells[row, column]
            text = (
                f"{'z' if self.frame.track.basis else 'E'}({name}) = {figure(level)}"
                if strip.of_traces
                else f"{name}: {level:.0f} updates"
            )
            lines.append(Line(text))
        made = strip.comparisons[strip.comparisons["step"] == step]
        if len(made) == 1:
            error = made[0]["target"] - made[0]["estimate"]
            lines.append(Line(f"{self._error_name} = {signed(error)}"))
        return lines + [Line("then cut: the next action is not greedy")] * (step in strip.cuts)

    def press(self, at: QPointF) -> None:
        """Go back to the step that was clicked."""
        if (strip := self.prepared) and (cell := self._cell_at(strip, at)):
            step = strip.first_step + cell[1]
            self.store.edit(self.store.scene.at(self.frame.number, step), "move")

    def describe(self) -> str:
        strip = self.prepared
        if strip is None:
            return f"{self.scene.learner.title} has no estimates, so there is nothing to show."
        if not len(strip.visits):
            return "No step has been taken yet."
        names, levels = self._names, strip.cells[:, len(strip.visits) - 1]
        said = [
            f"{names[s]} {level:.2f}"
            for s, level in zip(strip.states, levels, strict=True)
            if level
        ]
        kind = "Traces" if strip.of_traces else "Updates"
        cut = " They are then cut." * (self.frame.step in strip.cuts)
        return f"{kind} at step {self.frame.step}: {', '.join(said[:25]) or 'none'}.{cut}"

    def table(self) -> Table:
        strip = self.prepared
        if strip is None:
            return [("step",)]
        names = (self._names[state] for state in strip.states)
        columns = strip.cells.T[: len(strip.visits)].tolist()
        return [
            ("step", *names),
            *((strip.first_step + c, *each) for c, each in enumerate(columns)),
        ]
