"""Histograms of one state's targets, from one step of bootstrapping to none."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMargins, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from tdsim.engine.analysis.targets import Target, targets_of
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.learning.importance import NONE
from tdsim.model.notation.formula import brief, signed
from tdsim.model.parameters import LAMBDA, N
from tdsim.model.processes.environment import counted
from tdsim.ui.panels.common.analysis import AnalysisChart, Hotspot
from tdsim.ui.panels.common.choosing import StateMenu
from tdsim.ui.panels.common.view import Table
from tdsim.ui.plotting.axes import Axis
from tdsim.ui.plotting.charting import first_fitting, label_width, write
from tdsim.ui.plotting.plot import Plot
from tdsim.ui.plotting.scales import round_range
from tdsim.ui.plotting.value_ranges import value_range
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, RIGHT, draw_arrow, draw_message, draw_text
from tdsim.ui.theme.theme import px

_BINS = 51  # centred on the axis's ends and on round numbers between them
_TAIL = 0.01  # the share of returns that may lie beyond either end
_USUAL_COLOURS = {"td": 1, "mc": 2, "n-step": 3, "lambda": 3}
_ADJUSTABLE = {N: "n-step", LAMBDA: "lambda"}  # the target that each parameter sets
_NAMES, _NUMBER = 120, 90  # widths of columns


class Histogram(NamedTuple):
    name: str
    setting: str
    target: Target
    shares: Floats  # of the samples, in each bin
    beyond: float  # the share that is off the axis
    colour: int  # as a learner's number


class Shown(NamedTuple):
    histograms: tuple[Histogram, ...]
    centres: Floats  # of the bins
    estimate: float
    truth: float | None  # None while it is hidden, too


class TargetsView(AnalysisChart):
    title = "Targets"
    usual_room = 1.5, 2.4
    parts = ("td", "n-step", "lambda", "mc", "total")

    def build(self) -> None:
        super().build()
        self._menu = StateMenu(self, "State whose targets are shown")
        self.header.insertWidget(1, self._menu)
        self.add_header_slider(N)
        self.add_header_slider(LAMBDA)

    @staticmethod
    def analyse(frame: Frame) -> Shown:
        targets, learner = targets_of(frame), frame.scene.learner
        low, high = value_range(frame.scene)
        if len(returns := np.sort(targets.mc.samples)):  # these do not change as V is learned
            tail = int(len(returns) * _TAIL)
            least, most = min(low, returns[tail]), max(high, returns[-1 - tail])
            low, high = (low, high) if (least, most) == (low, high) else round_range(least, most)
        else:
            low, high = round_range(low - (high - low) / 2, high + (high - low) / 2)

        def histogram(method: str, name: str, setting: str, target: Target) -> Histogram:
            if frame.scene.environment.is_off_policy:
                word = "uncorrected" if target.correction == NONE else target.correction
                setting = f"{setting}, {word}" if method in _ADJUSTABLE.values() else word
            if frame.scene.truth_hidden:  # Monte-Carlo's exact mean would give it away
                target = target.by_samples_alone()
            bins = np.floor((target.samples - low) / (high - low) * (_BINS - 1) + 0.5)
            inside = bins[(bins >= 0) & (bins < _BINS)].astype(np.intp)
            count = max(1, len(bins))
            shares = np.bincount(inside, minlength=_BINS) / count
            beyond = (len(bins) - len(inside)) / count
            # A page that picks targets out compares methods, so each has its usual colour.
            colour = frame.scene.chosen if len(kept) == len(rows) else _USUAL_COLOURS[method]
            return Histogram(name, setting, target, shares, beyond, colour)

        rows = {
            "td": ("TD(0)", "one step", targets.td),
            "n-step": ("n-step", f"n = {learner.n:,}", targets.n_step),
            "lambda": ("λ-return", f"λ = {brief(learner.lam)}", targets.lambda_return),
            "mc": ("Monte-Carlo", "full return", targets.mc),
        }
        kept = [each for each in rows if not frame.scene.hides("targets", each)] or list(rows)
        histograms = tuple(histogram(each, *rows[each]) for each in kept)
        truth = None if frame.shown_truth is None else targets.truth
        return Shown(histograms, np.linspace(low, high, _BINS), targets.estimate, truth)

    def settings_used(self) -> str:
        return "" if self.why_empty else f"V = {self.value_text(self.prepared.estimate)}"

    def settings(self) -> list[str]:
        return [*super().settings(), f"Targets of state {self.state_name(self.scene.state_number)}"]

    def redraw(self) -> None:
        self._menu.redraw()
        super().redraw()
        for slider in self._header_sliders:
            if self.hides(_ADJUSTABLE[slider.parameter]):
                slider.hide()

    def _columns(self) -> tuple[int, int]:
        """How many columns of figures fit beside the plot, and the width of each."""
        has_exponents = self.scene.environment.decimals(0)
        roomy = self.plot.width() > px(760) and not self.hides("total")
        count = len(self._headings()) if roomy else 2
        return count, px(_NUMBER * (1.3 if has_exponents else 1))

    def fill_plot(self, plot: Plot) -> None:
        """Histogram i lies between the heights −i − 1 and −i, with its mean beneath its bars."""
        shown: Shown = self.prepared
        colours, count = theme.palette(), len(shown.histograms)
        centres, width = shown.centres, shown.centres[1] - shown.centres[0]
        plot.grid, plot.upright_grid = False, True
        plot.begin(
            Axis("", centres[0] - width / 2, centres[-1] + width / 2),
            Axis("", -count, 0, own_ticks=(), zooms=False),
            self.scene.environment,
            QMargins(
                px(_NAMES + 25 * self.scene.environment.is_off_policy),
                px(26),
                math.prod(self._columns()) + px(10),
                px(20),
            ),
        )
        foot = min(0.4, px(17) * count / max(1, plot.height() - px(70)))  # 17 pixels, in lanes
        bases, middles = (share * foot - 1 - np.arange(count) for share in (1, 0.5))
        plot.segments(-np.inf, np.inf, bases, theme.pen(colours.axis))
        for base, each in zip(bases, shown.histograms, strict=True):
            if len(bins := each.shares.nonzero()[0]):
                tips = base + each.shares[bins] / each.shares.max() * (1 - 1.25 * foot)
                colour = theme.learner_colour(each.colour)
                plot.bars(centres[bins], tips, width * 0.92, colour, np.full(len(bins), base))
        means = np.array([each.target.mean for each in shown.histograms])
        deviations = np.sqrt([each.target.variance for each in shown.histograms])
        if shown.truth is not None:
            bias_pen = QPen(theme.pen(colours.warning, 8))
            bias_pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            plot.segments(shown.truth, means, middles, bias_pen)
            bottom = bool(shown.histograms[-1].target.why_no_samples) - count  # clear of the reason
            pen = theme.pen(colours.ink, theme.MEDIUM, dashed=True)
            plot.curve((shown.truth, shown.truth), (0, bottom), pen)
        pen = theme.pen(colours.ink, theme.MEDIUM)
        plot.segments(means - deviations, means + deviations, middles, pen)
        plot.dots(means, middles, 12, colours.ink)
        plot.dots(means, middles, 7, colours.card)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        plot, truth, colours = self.plot, self.prepared.truth, theme.palette()
        area, (count, width) = plot.area, self._columns()
        rights = box.right() - 2 - width * np.arange(count)[::-1]
        for heading, x in zip(self._headings(), rights, strict=False):
            write(painter, QPointF(x, px(13)), heading, colours.muted, RIGHT)
        for i, histogram in enumerate(self.prepared.histograms):
            lane = QRectF(
                area.left(), plot.y_of(-i), area.width(), area.height() / -plot.up.axis.low
            )
            self._label_lane(painter, lane, histogram)
            for text, x in zip(self._figures(histogram.target), rights, strict=False):
                at = QPointF(x, lane.center().y())
                draw_text(painter, at, text, theme.font(theme.TITLE), colours.ink, RIGHT)
        if truth is not None and plot.across.shows(truth):
            text = f"true value {self.value_text(truth)}"
            x = min(plot.x_of(truth), area.right() - label_width(text, bold=True) / 2 + px(16))
            write(painter, QPointF(x, px(13)), text, colours.ink, bold=True)
        key = first_fitting(box.width(), *self._keys())
        write(painter, QPointF(box.center().x(), box.bottom() - px(10)), key, colours.muted)

    def _label_lane(self, painter: QPainter, lane: QRectF, histogram: Histogram) -> None:
        colours, target, middle = theme.palette(), histogram.target, lane.center().y()
        font = theme.font(theme.BODY, bold=True)
        draw_text(painter, QPointF(0, middle - px(9)), histogram.name, font, colours.ink, LEFT)
        write(painter, QPointF(0, middle + px(10)), histogram.setting, colours.muted, LEFT)
        draw_message(painter, lane.adjusted(0, 0, 0, -px(17)), target.why_no_samples)
        at = QPointF(lane.right(), lane.top() + px(10))
        if histogram.beyond and target.correction != NONE:  # these few may carry the whole mean
            farthest = brief(float(f"{max(target.samples, key=abs):.3g}"))
            wordings = f"{histogram.beyond:.1%} off the axis, as far as", "some as far as"
            text = first_fitting(lane.width() * 0.8, *(f"{each} {farthest}" for each in wordings))
            write(painter, at, text, colours.warning, RIGHT)
        elif histogram.beyond > 2 * _TAIL:
            write(painter, at, f"{histogram.beyond:.0%} off the axis", colours.warning, RIGHT)
        for side, edge in ((-1, lane.left()), (1, lane.right())):
            if side * (self.plot.x_of(target.mean + side * math.sqrt(target.variance)) - edge) > 0:
                tip = QPointF(edge + side * px(10), lane.bottom() - px(17) / 2)
                draw_arrow(painter, tip - QPointF(side * px(16), 0), tip, colours.ink, theme.THIN)
        self.spots.append(Hotspot(lane, partial(self._read, histogram)))

    def _headings(self) -> tuple[str, ...]:
        if self.prepared.truth is None:
            return "mean", "variance"
        return "bias", "variance", "bias² + var."

    def _figures(self, target: Target) -> list[str]:
        """One for each heading. Those estimated from samples are marked with ≈."""
        if self.prepared.truth is None:
            figures = [self.value_text(target.mean), self._squared(target.variance)]
        else:
            bias = signed(target.bias, self.scene.environment.decimals()) if target.bias else "0"
            figures = [bias, self._squared(target.variance), self._squared(target.squared_error)]
        estimated = self.scene.environment.process and len(target.samples) and not target.exact
        return [f"≈{text}" if estimated else text for text in figures]

    def _squared(self, number: float) -> str:
        decimals = self.scene.environment.decimals()
        return "∞" if math.isinf(number) else self.value_text(number, decimals)

    def _keys(self) -> tuple[str, ...]:
        count = max(len(each.target.samples) for each in self.prepared.histograms)
        source = f"{count:,} sampled continuations"
        if not self.scene.environment.process:
            source = f"{counted(count, 'visit')} in the data, which has no true values"
        bias = "   red: bias" * (self.prepared.truth is not None)
        ring = f"ring: mean ± standard deviation (arrow: it runs on){bias}"
        brief_ring = f"ring: mean ± s.d. (arrow: runs on){bias}"
        return (
            f"target   bars: how often, in {source}   {ring}",
            f"target   bars: how often, in {source}   {brief_ring}",
            f"target   bars: how often   {ring}",
            f"target   bars: how often   {brief_ring}",
            f"target   ring: mean ± s.d.{bias}",
            "target",
        )[4 if self.hides("total") else 0 :]

    def _read(self, histogram: Histogram, at: QPointF) -> list[str]:
        centres, target = self.prepared.centres, histogram.target
        place = abs(centres - self.plot.from_pixels(at)[0]).argmin()
        lines = [f"{histogram.name}, {histogram.setting}"]
        if count := len(target.samples):
            lines.append(
                f"Near {brief(centres[place])}: {histogram.shares[place]:.1%} of {count:,}"
            )
        if math.isfinite(target.mean):
            source = "exactly" if target.exact else "in the samples"
            mean, variance = self.value_text(target.mean), self._squared(target.variance)
            lines.append(f"Mean {mean}, variance {variance}, {source}")
        return lines

    def summary(self) -> str:
        sentences = [f"Targets of {self.state_name(self.scene.state_number)}."]
        for name, setting, target, *_ in self.prepared.histograms:
            pairs = zip(self._headings(), self._figures(target), strict=True)
            figures = ", ".join(" ".join(pair) for pair in pairs) + "."
            said = figures if math.isfinite(target.mean) else target.why_no_samples
            sentences.append(f"{name}, {setting}: {said}")
        return " ".join(sentences)

    def numbers(self) -> Table:
        shown: Shown = self.prepared
        centres = shown.centres.tolist()
        header = ("target", "mean", "variance", "bias", *(f"share near {c:.6g}" for c in centres))
        rows: list[tuple[object, ...]] = [header]
        for name, setting, target, shares, *_ in shown.histograms:
            bias = None if shown.truth is None else target.bias
            rows.append(
                (f"{name}, {setting}", target.mean, target.variance, bias, *shares.tolist())
            )
        return rows
