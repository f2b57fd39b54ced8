"""The heat strip: states by steps of this episode, with δ beneath."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from tdsim.engine.analysis.strip import Strip, strip_of
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats, Ints
from tdsim.model.documents.scene import Scene
from tdsim.model.notation.formula import brief, figure, signed
from tdsim.ui.panels.common.view import Table, View
from tdsim.ui.plotting.cell_maps import Pixels, draw_key_bar, draw_key_numbers, draw_numbers
from tdsim.ui.plotting.layer import Layer
from tdsim.ui.plotting.legend import learner_names
from tdsim.ui.plotting.scales import linear_ticks, round_up
from tdsim.ui.plotting.wording import fitting_text
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import (
    LEFT,
    RIGHT,
    ColourScale,
    Line,
    draw_message,
    draw_pixels,
    draw_specks,
    draw_text,
    elided,
    width_of,
)
from tdsim.ui.theme.theme import px

_MOST_BARS_IN_A_STEP = 60
_KEY = 72  # the width to the right of the cells
_ROW = 14  # the least height in which a name or a number can be read
_SPECK = 2  # the radius up to which a dot cannot be told from a square


class _Geometry:
    def __init__(self, box: QRectF, strip: Strip, names: Sequence[str]) -> None:
        font = theme.font(theme.SMALL)
        left = min(max(width_of(max(names, key=len), font), px(34)), px(150)) + px(10)
        bars = max(px(22), box.height() * 0.16)
        self.rows, self.columns = strip.cells.shape
        self.cells = box.adjusted(left, px(7), -px(_KEY), -bars - px(24))
        self.bars = QRectF(self.cells.left(), self.cells.bottom() + px(4), self.cells.width(), bars)
        self.width = self.cells.width() / self.columns
        self.height = self.cells.height() / self.rows

    def cell(self, row: int, column: int) -> QRectF:
        corner = self.cells.topLeft() + QPointF(column * self.width, row * self.height)
        return QRectF(corner.x(), corner.y(), self.width, self.height)

    def places(self, rows: Ints, columns: Floats | Ints) -> tuple[Floats, Floats]:
        """The x and y of those cells' centres."""
        xs = self.cells.left() + (columns + 0.5) * self.width
        return xs, self.cells.top() + (rows + 0.5) * self.height

    def centres(self, rows: Ints, columns: Floats | Ints) -> Iterator[QPointF]:
        xs, ys = self.places(rows, columns)
        return map(QPointF, xs.tolist(), ys.tolist())

    def named_rows(self, rows: list[int], latest: int | None = None) -> list[int]:
        """Those of `rows` whose names have room, and always the `latest` to be visited."""
        apart = 1 if self.height >= px(_ROW) else px(_ROW + 4) / self.height
        named = rows[:1]
        for row in rows[1:]:
            if row - named[-1] >= apart:
                named.append(row)
        if latest is None or latest in named:
            return named
        return [latest, *(row for row in named if abs(row - latest) * self.height >= px(_ROW))]

    def find(self, at: QPointF) -> tuple[int, int]:
        offset = at - self.cells.topLeft()
        return int(offset.y() // self.height), int(offset.x() // self.width)


def _paint_names(painter: QPainter, geometry: _Geometry, named: dict[int, str]) -> None:
    font, colour, left = theme.font(theme.SMALL), theme.palette().muted, geometry.cells.left()
    for row, name in named.items():
        y = geometry.cell(row, 0).center().y()
        text = elided(name, font, left - px(9))
        draw_text(painter, QPointF(left - px(8), y), text, font, colour, RIGHT)
        if geometry.height < px(_ROW):  # a name is higher than its row: point to which it is
            painter.drawLine(QPointF(left - px(5), y), QPointF(left, y))


def _paint_scale(painter: QPainter, bar: QRectF, name: str) -> None:
    draw_key_bar(painter, bar, ColourScale(theme.palette().heat, 0, 1), (0, 1))
    painter.translate(bar.right() + px(35), bar.center().y())
    painter.rotate(-90)
    draw_text(painter, QPointF(), name, theme.font(theme.SMALL), theme.palette().muted)


def _paint_path(
    painter: QPainter, geometry: _Geometry, strip: Strip, *, beside_numbers: bool
) -> None:
    columns, colour = np.arange(len(strip.visits)), theme.palette().axis
    radius = max(1.5, min(geometry.width / 4, geometry.height / 4, px(4)))
    if radius <= _SPECK:
        draw_specks(painter, *geometry.places(strip.visits, columns), round(2 * radius), colour)
        return
    numbered = (strip.cells[strip.visits, columns] > 0) & beside_numbers
    aside = min(px(20), geometry.width / 2 - radius) / geometry.width
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.brush(colour))
    for point in geometry.centres(strip.visits, columns - aside * numbered):
        painter.drawEllipse(point, radius, radius)


class TracesView(View):
    title = "Eligibility traces"

    def __init__(self, store: Store, panel: str, parent: QWidget) -> None:
        super().__init__(store, panel, parent)
        self._margin, self._key = Layer(), Layer()

    @staticmethod
    def prepare(frame: Frame) -> Strip | None:
        return strip_of(frame)

    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        many = 8 < scene.environment.end <= 100
        if any("traces" in row for row in scene.environment.panels):
            return 1.0, (1.25 if many else 1.15)
        return 1.8, (2.1 if many else 1.4)  # it was asked for, and is the subject

    def redraw(self) -> None:
        scene, strip = self.scene, self.prepared
        name = learner_names(scene)[scene.chosen]
        self.heading.setText("States updated" if strip and not strip.of_traces else self.title)
        if strip and scene.learner.code:
            wordings: tuple[str, ...] = (
                f"{name} is given whole episodes, so its changes show at the end. Dots: visited",
                "its changes show at the episode's end",
                "shown at the end",
            )
        elif strip and not strip.of_traces:
            wordings = (
                f"{name} keeps no traces: cells show which states each step's update reached, "
                "and dots the agent's path",
                f"{name} has no traces. Cells: states updated. Dots: states visited",
                "no traces. Cells: updated. Dots: visited",
                "no traces; dots: visited",
            )
        else:
            decay = f"γλ = {scene.gamma * scene.learner.lam:.3g}" if strip else ""
            wordings = (f"Learner {scene.chosen}, {name}   {decay}", f"{name}   {decay}", decay)
        self.caption.set_text(*wordings, learner=scene.chosen)
        self.surface.update()

    def _geometry(self) -> _Geometry:
        return _Geometry(QRectF(self.surface.rect()), self.prepared, self.scene.environment.states)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        strip: Strip | None = self.prepared
        if strip is None:
            draw_message(painter, box, self.describe())
            return
        geometry, colours = self._geometry(), theme.palette()
        fills = ColourScale(colours.heat, 0, strip.top).pixels(strip.cells)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        draw_pixels(painter, geometry.cells, fills)
        self._paint_key(painter, geometry, strip)
        self._paint_errors(painter, geometry, strip)
        self._paint_labels(painter, geometry, strip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_contents(painter, geometry, fills, strip)
        if taken := len(strip.visits):
            painter.setPen(theme.pen(colours.ink, theme.THIN))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            column = geometry.cell(0, taken - 1) | geometry.cell(geometry.rows - 1, taken - 1)
            out = painter.pen().widthF() / 2  # or it would cover a narrow column
            painter.drawRect(column.adjusted(-out, 0, out, 0))
        else:
            draw_message(painter, geometry.cells, "Each step of the episode adds a column here.")

    def _paint_contents(
        self, painter: QPainter, geometry: _Geometry, fills: Pixels, strip: Strip
    ) -> None:
        """Numbers where they fit; and without traces to show it, the agent's path."""
        font = theme.font(theme.SMALL)
        sample = "0.00" if strip.of_traces else "×9"
        fits = geometry.width >= width_of(sample, font) + px(4) and geometry.height >= px(_ROW)
        if not strip.of_traces:
            _paint_path(painter, geometry, strip, beside_numbers=fits)
        if fits:
            lit = (strip.cells >= 0.005).nonzero()
            levels = strip.cells[lit].tolist()
            texts = (figure(each, 2) if strip.of_traces else f"×{each:.0f}" for each in levels)
            numbers = zip(geometry.centres(*lit), texts, fills[lit].tolist(), strict=True)
            draw_numbers(painter, font, numbers)

    def _paint_key(self, painter: QPainter, geometry: _Geometry, strip: Strip) -> None:
        cells = geometry.cells
        bar = QRectF(cells.right() + px(14), cells.top(), px(14), cells.height())
        name = "E(s)" if strip.of_traces else "updates"
        margin = QRectF(
            cells.right(), 0, self.surface.width() - cells.right(), self.surface.height()
        )
        self._key.paint(painter, margin, (bar, name), partial(_paint_scale, bar=bar, name=name))
        top = strip.top  # in fast play it keeps changing, so its numbers are not kept
        levels = (0, top / 2, top) if top > 1 else (0, 1)
        draw_key_numbers(painter, bar, (0, top), [(level, brief(level)) for level in levels])

    def _paint_errors(self, painter: QPainter, geometry: _Geometry, strip: Strip) -> None:
        """One bar for each update; a step with several shares its column among them."""
        bars, colours = geometry.bars, theme.palette()
        middle = round(bars.center().y())
        painter.setPen(theme.pen(colours.axis))
        painter.drawLine(QPointF(bars.left(), middle), QPointF(bars.right(), middle))
        draw_text(
            painter, QPointF(bars.left() - px(8), middle), "δ", theme.font(), colours.ink, RIGHT
        )
        errors = strip.comparisons["target"] - strip.comparisons["estimate"]
        errors[~np.isfinite(errors)] = 0
        if not (largest := float(abs(errors).max(initial=0))):
            return
        reach = round_up(min(largest, 1e300), (1, 1.5, 2, 3, 4, 6, 8))
        at, font = QPointF(bars.right() + px(8), middle), theme.font(theme.SMALL)
        text = fitting_text(font, px(_KEY - 8), f"δ ±{brief(reach)}", f"±{brief(reach)}")
        draw_text(painter, at, text, font, colours.muted, LEFT)

        steps = strip.comparisons["step"].copy()  # in one piece, for searching
        firsts = steps.searchsorted(steps)
        sharing, nth = steps.searchsorted(steps, "right") - firsts, np.arange(len(steps)) - firsts
        shown = nth % -(-sharing // _MOST_BARS_IN_A_STEP) == 0
        widths = geometry.width * 0.7 / sharing
        lefts = bars.left() + geometry.width * (steps - strip.first_step + 0.15) + nth * widths
        heights = -errors / reach * bars.height() / 2
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.brush(theme.learner_colour(self.scene.chosen)))
        shapes = lefts, middle + np.minimum(heights, 0), np.maximum(widths * 0.85, 1), abs(heights)
        painter.drawRects(list(map(QRectF, *(each[shown].tolist() for each in shapes))))

    def _paint_labels(self, painter: QPainter, geometry: _Geometry, strip: Strip) -> None:
        font, colours = theme.font(theme.SMALL), theme.palette()
        cells, names = geometry.cells, self.scene.environment.states
        painter.setPen(theme.pen(colours.axis))
        painter.drawPolyline([cells.topLeft(), cells.bottomLeft(), cells.bottomRight()])
        # A row that is kept for a state still to come must not give it away.
        known = strip.cells.any(axis=1) | (geometry.rows == len(names))
        known[strip.visits] = True
        rows = geometry.named_rows(np.flatnonzero(known).tolist(), *strip.visits[-1:].tolist())
        named = {row: names[strip.states[row]] for row in rows}
        margin = QRectF(0, 0, cells.left() + 1, self.surface.height())
        paint_names = partial(_paint_names, geometry=geometry, named=named)
        self._margin.paint(painter, margin, (named, cells, geometry.rows), paint_names)

        y, last = geometry.bars.bottom() + px(11), strip.first_step + geometry.columns - 1
        most = cells.width() / (width_of(str(last), font) + px(26))
        for step, text in linear_ticks(strip.first_step, last, most + 1, whole=True):
            x = cells.left() + (step - strip.first_step + 0.5) * geometry.width
            draw_text(painter, QPointF(x, y), text, font, colours.muted)
        draw_text(painter, QPointF(cells.right() + px(24), y), "step", font, colours.muted, LEFT)

    def readout(self, at: QPointF) -> Sequence[Line]:
        strip: Strip | None = self.prepared
        if strip is None:
            return ()
        row, column = self._geometry().find(at)
        if not 0 <= column < len(strip.visits):
            return ()
        step = strip.first_step + column
        lines = [Line(f"Step {step:,}")]
        if 0 <= row < len(strip.states):
            name, level = self.scene.environment.states[strip.states[row]], strip.cells[row, column]
            text = (
                f"E({name}) = {figure(level)}"
                if strip.of_traces
                else f"{name}: {level:.0f} updates"
            )
            lines.append(Line(text))
        made = strip.comparisons[strip.comparisons["step"] == step]
        if len(made) == 1:
            lines.append(Line(f"δ = {signed(made[0]['target'] - made[0]['estimate'])}"))
        return lines

    def press(self, at: QPointF) -> None:
        """Go back to the step that was clicked."""
        if self.prepared:
            column = self._geometry().find(at)[1]
            if 0 <= column < len(self.prepared.visits):
                step = self.prepared.first_step + column
                self.store.edit(self.store.scene.at(self.frame.number, step), "move")

    def describe(self) -> str:
        strip: Strip | None = self.prepared
        if strip is None:
            return f"{self.scene.learner.title} has no estimates, so there is nothing to show."
        if not len(strip.visits):
            return "No step has been taken yet."
        names, levels = self.scene.environment.states, strip.cells[:, len(strip.visits) - 1]
        said = [
            f"{names[s]} {level:.2f}"
            for s, level in zip(strip.states, levels, strict=True)
            if level
        ]
        kind = "Traces" if strip.of_traces else "Updates"
        return f"{kind} at step {self.frame.step}: {', '.join(said[:25]) or 'none'}."

    def table(self) -> Table:
        strip: Strip | None = self.prepared
        if strip is None:
            return [("step",)]
        names = (self.scene.environment.states[state] for state in strip.states)
        columns = strip.cells.T[: len(strip.visits)].tolist()
        return [
            ("step", *names),
            *((strip.first_step + c, *each) for c, each in enumerate(columns)),
        ]
