"""Histograms of one state's targets, from one step of bootstrapping to none."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from tdsim.engine.analysis.targets import Target, targets_of
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.documents.scene import Scene
from tdsim.model.notation.formula import brief, signed
from tdsim.model.parameters import LAMBDA, N
from tdsim.ui.panels.common.analysis import AnalysisView, Spot
from tdsim.ui.panels.common.choosing import StateMenu
from tdsim.ui.panels.common.view import Table
from tdsim.ui.plotting.charting import Ruler, fill, first_fitting, label_width, stroke, write
from tdsim.ui.plotting.scales import linear_ticks, round_range, value_range
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, RIGHT, draw_arrow, draw_disc, draw_message, draw_text
from tdsim.ui.theme.theme import px

_BINS = 51  # centred on the axis's ends and on round numbers between them
_TAIL = 0.01  # the share of returns that may lie beyond either end
_NAMES, _NUMBER = 120, 90  # widths of columns


class Histogram(NamedTuple):
    name: str
    setting: str
    target: Target
    shares: Floats  # of the samples, in each bin
    beyond: float  # the share that is off the axis


class Shown(NamedTuple):
    histograms: tuple[Histogram, ...]
    span: tuple[float, float]
    estimate: float
    truth: float | None  # None while it is hidden, too


class TargetsView(AnalysisView):
    title = "Targets"

    def __init__(self, store: Store, panel: str, parent: QWidget) -> None:
        super().__init__(store, panel, parent)
        self._menu = StateMenu(self, "State whose targets are shown")
        self.header.insertWidget(1, self._menu)
        self.add_spare(N)
        self.add_spare(LAMBDA)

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

        def histogram(name: str, setting: str, target: Target) -> Histogram:
            if frame.scene.truth_hidden:  # Monte-Carlo's exact mean would give it away
                target = target.by_samples_alone()
            bins = np.floor((target.samples - low) / (high - low) * (_BINS - 1) + 0.5)
            inside = bins[(bins >= 0) & (bins < _BINS)].astype(np.intp)
            count = max(1, len(bins))
            shares = np.bincount(inside, minlength=_BINS) / count
            return Histogram(name, setting, target, shares, (len(bins) - len(inside)) / count)

        histograms = (
            histogram("TD(0)", "one step", targets.td),
            histogram("n-step", f"n = {learner.n:,}", targets.n_step),
            histogram("λ-return", f"λ = {brief(learner.lam)}", targets.lambda_return),
            histogram("Monte-Carlo", "full return", targets.mc),
        )
        truth = None if frame.shown_truth is None else targets.truth
        return Shown(histograms, (low, high), targets.estimate, truth)

    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        return 1.5, 2.4

    def settings_used(self) -> str:
        return "" if self.why_empty else f"V = {self.value_text(self.prepared.estimate)}"

    def redraw(self) -> None:
        self._menu.redraw()
        super().redraw()

    def draw(self, painter: QPainter, box: QRectF) -> None:
        shown: Shown = self.prepared
        colours, (low, high) = theme.palette(), shown.span
        headings = self._headings()[: 3 if box.width() > px(760) else 2]
        column = px(_NUMBER) * (1.3 if self.scene.environment.decimals(0) else 1)  # for exponents
        numbers = column * len(headings)
        area = box.adjusted(px(_NAMES), px(26), -numbers - px(10), -px(44))
        half = area.width() / _BINS / 2
        across = Ruler(low, high, area.left() + half, area.right() - half)
        for value, text in linear_ticks(low, high, min(8, area.width() / px(62))):
            fill(painter, [QRectF(across(value), area.top(), 1, area.height())], colours.grid)
            write(painter, QPointF(across(value), area.bottom() + px(11)), text, colours.muted)
        rights = [box.right() - column * i - 2 for i in reversed(range(len(headings)))]
        for heading, x in zip(headings, rights, strict=True):
            write(painter, QPointF(x, px(13)), heading, colours.muted, RIGHT)

        height = area.height() / len(shown.histograms)
        for i, histogram in enumerate(shown.histograms):
            lane = QRectF(area.left(), area.top() + i * height, area.width(), height)
            self._draw_lane(painter, lane, across, histogram)
            for text, x in zip(self._figures(histogram.target), rights, strict=False):
                at = QPointF(x, lane.center().y())
                draw_text(painter, at, text, theme.font(theme.TITLE), colours.ink, RIGHT)
        if shown.truth is not None:
            x, text = across(shown.truth), f"true value {self.value_text(shown.truth)}"
            explained = bool(shown.histograms[-1].target.why_no_samples)
            line = QLineF(x, area.top() - px(2), x, area.bottom() - height * explained)
            stroke(painter, [line], colours.ink, theme.MEDIUM, dashed=True)
            x = min(x, area.right() - label_width(text, bold=True) / 2 + px(16))
            write(painter, QPointF(x, px(13)), text, colours.ink, bold=True)
        key = first_fitting(box.width(), *self._keys())
        write(painter, QPointF(box.center().x(), box.bottom() - px(10)), key, colours.muted)

    def _draw_lane(
        self, painter: QPainter, lane: QRectF, across: Ruler, histogram: Histogram
    ) -> None:
        """The bars, and under them the mean, the standard deviation and the bias."""
        colours, target, middle = theme.palette(), histogram.target, lane.center().y()
        font = theme.font(theme.BODY, bold=True)
        draw_text(painter, QPointF(0, middle - px(9)), histogram.name, font, colours.ink, LEFT)
        write(painter, QPointF(0, middle + px(10)), histogram.setting, colours.muted, LEFT)
        base = lane.bottom() - px(17)
        bars = QRectF(lane.left(), lane.top() + px(4), lane.width(), base - lane.top() - px(4))
        fill(painter, [QRectF(lane.left(), base, lane.width(), 1)], colours.axis)
        if target.why_no_samples:
            draw_message(painter, bars, target.why_no_samples)
        width, tallest = lane.width() / _BINS, histogram.shares.max()
        boxes = []
        for i in np.flatnonzero(histogram.shares).tolist():
            height = max(1.5, bars.height() * histogram.shares[i] / tallest)
            boxes.append(QRectF(lane.left() + i * width, base - height, width - 1, height))
        fill(painter, boxes, self.colour)
        if histogram.beyond > 2 * _TAIL:
            at = QPointF(lane.right(), lane.top() + px(10))
            write(painter, at, f"{histogram.beyond:.0%} off the axis", colours.warning, RIGHT)
        if math.isfinite(target.mean):
            y, deviation, mean = base + px(9), math.sqrt(target.variance), across(target.mean)
            left, right = across(target.mean - deviation), across(target.mean + deviation)
            if (truth := self.prepared.truth) is not None:
                bias = QRectF(QPointF(across(truth), y - px(4)), QPointF(mean, y + px(4)))
                fill(painter, [bias.normalized()], colours.warning)
            fill(painter, [QRectF(left, y - 1, right - left, px(2))], colours.ink)
            for side, end in ((-1, left), (1, right)):
                if not across.low <= target.mean + side * deviation <= across.high:  # it runs on
                    tip = QPointF(end + side * px(10), y)
                    draw_arrow(
                        painter, tip - QPointF(side * px(16), 0), tip, colours.ink, theme.THIN
                    )
            draw_disc(painter, QPointF(mean, y), px(5), colours.card, colours.ink, theme.MEDIUM)
        self.spots.append(Spot(lane, partial(self._read, histogram, lane)))

    def _headings(self) -> tuple[str, ...]:
        if self.prepared.truth is None:
            return "mean", "variance"
        return "bias", "variance", "bias² + var."

    def _figures(self, target: Target) -> list[str]:
        """Under the headings. Those that only estimate the process's are marked."""
        if self.prepared.truth is None:
            figures = [self.value_text(target.mean), self._squared(target.variance)]
        else:
            bias = signed(target.bias, self.scene.environment.decimals()) if target.bias else "0"
            figures = [bias, self._squared(target.variance), self._squared(target.squared_error)]
        estimated = self.scene.environment.process and len(target.samples) and not target.exact
        return [f"≈{text}" if estimated else text for text in figures]

    def _squared(self, number: float) -> str:
        return self.value_text(number, self.scene.environment.decimals())

    def _keys(self) -> tuple[str, ...]:
        count = max(len(each.target.samples) for each in self.prepared.histograms)
        source = f"{count:,} sampled continuations"
        if not self.scene.environment.process:
            source = f"{count:,} visit{'s' * (count != 1)} in the data, which has no true values"
        bias = "   red: bias" * (self.prepared.truth is not None)
        marks = f"ring: mean ± standard deviation (arrow: it runs on){bias}"
        brief_marks = f"ring: mean ± s.d. (arrow: runs on){bias}"
        return (
            f"target   bars: how often, in {source}   {marks}",
            f"target   bars: how often, in {source}   {brief_marks}",
            f"target   bars: how often   {marks}",
            f"target   bars: how often   {brief_marks}",
            f"target   ring: mean ± s.d.{bias}",
            "target",
        )

    def _read(self, histogram: Histogram, lane: QRectF, at: QPointF) -> list[str]:
        (low, high), target = self.prepared.span, histogram.target
        place = min(_BINS - 1, int((at.x() - lane.left()) / lane.width() * _BINS))
        value = low + (high - low) * place / (_BINS - 1)
        lines = [f"{histogram.name}, {histogram.setting}"]
        if count := len(target.samples):
            lines.append(f"Near {brief(value)}: {histogram.shares[place]:.1%} of {count:,}")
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
        centres = np.linspace(*shown.span, _BINS).tolist()
        header = ("target", "mean", "variance", "bias", *(f"share near {c:.6g}" for c in centres))
        rows: list[tuple[object, ...]] = [header]
        for name, setting, target, shares, _ in shown.histograms:
            bias = None if shown.truth is None else target.bias
            rows.append(
                (f"{name}, {setting}", target.mean, target.variance, bias, *shares.tolist())
            )
        return rows
