"""What stands above a chart: its title, its best point, and which colour is which setting."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from tdsim.engine.study.charts import Chart, Curve, Figure, setting_of
from tdsim.model.documents.study import AGAINST_ALPHA, HEAT_MAP
from tdsim.ui.study.colours import MOST_NAMED, colour_of
from tdsim.ui.study.framing import divergence_of
from tdsim.ui.study.ranges import ranges_of
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import (
    LEFT,
    draw_disc,
    draw_marker,
    draw_text,
    elided,
    painter_for,
    width_of,
)
from tdsim.ui.theme.theme import px

_ROW, _SAMPLE, _GAP = 22, 20, 12
_MOST_IN_A_CROWD = 12  # entries for a method, in a figure with too many curves to name


class Entry(NamedTuple):
    text: str
    colours: tuple[str, ...] = ()  # along a line before the text
    marker: int = 0
    bold: bool = False
    ring: bool = False
    new_row: bool = False

    @property
    def font(self) -> QFont:
        return theme.font(theme.BODY if self.bold else theme.SMALL + 1, bold=self.bold)

    @property
    def indent(self) -> int:
        return px(_SAMPLE + 5) if self.colours or self.ring else 0


def keys_of(figure: Figure, named_at_ends: bool) -> tuple[list[Entry], list[list[Entry]]]:
    """The entries above the whole figure, and those above each chart."""
    legends = _legends(figure, named_at_ends)
    shared: list[Entry] = []
    if _alike(legends):
        shared, legends = legends[0], [[] for _ in legends]
    keys = []
    for chart, legend in zip(figure.charts, legends, strict=True):
        key = [Entry(chart.title, bold=True)] if chart.title else []
        if not figure.by_episode and (best := chart.best):
            where = setting_of(best.learner)
            method = "" if chart.title else f", {figure.method(best.curve.series)}"
            text = f"best: {best.y:.3g}" + f" at {where}" * bool(where) + method
            key.append(Entry(text, ring=True))
        keys.append(key + [entry._replace(new_row=not i) for i, entry in enumerate(legend)])
    return shared, keys


def _legends(figure: Figure, named_at_ends: bool) -> list[list[Entry]]:
    """Every curve has its own entry if there is room for that, or else shares its neighbours'."""
    if named_at_ends and len(figure.charts) == 1:
        return [list(_methods(figure, figure.charts[0]))]
    if all(len(chart.curves) <= MOST_NAMED for chart in figure.charts):
        legends = [list(_legend(figure, chart, MOST_NAMED)) for chart in figure.charts]
        if _alike(legends) or sum(map(len, legends)) <= MOST_NAMED:
            return legends
    return [list(_legend(figure, chart, _MOST_IN_A_CROWD)) for chart in figure.charts]


def _alike(legends: list[list[Entry]]) -> bool:
    return all(legend == legends[0] for legend in legends)


def _methods(figure: Figure, chart: Chart) -> Iterator[Entry]:
    for _, group in groupby(chart.curves, lambda curve: curve.series):
        curves = list(group)
        yield Entry(figure.family(curves), _shades(chart, curves))


def _legend(figure: Figure, chart: Chart, most: int) -> Iterator[Entry]:
    """A chart of one method is named after it. In any other, each curve's method is given."""
    if figure.study.figure == HEAT_MAP:
        return
    named = figure.study.figure == AGAINST_ALPHA
    in_rows = 2 < len(figure.study.series) < len(chart.curves) and figure.by_episode
    for series, group in groupby(chart.curves, lambda curve: curve.series):
        curves = list(group)
        family, alone = figure.family(curves), len(curves) == 1 and not named
        if not named and not alone:
            yield Entry(family, bold=True, new_row=in_rows or len(curves) > 4)
        if len(curves) > most:
            for text, neighbours in ranges_of(figure, curves):
                yield Entry(text, _shades(chart, neighbours))
            continue
        for curve in curves:
            if text := family if alone else curve.label:
                text += divergence_of(curve) * figure.by_episode
                marker = series * bool(chart.names)
                yield Entry(text, _shades(chart, [curve]), marker, new_row=alone and in_rows)


def _shades(chart: Chart, curves: Sequence[Curve]) -> tuple[str, ...]:
    """From the first curve's colour to the last one's."""
    places = dict.fromkeys(round(part * (len(curves) - 1) / 3) for part in range(4))
    return tuple(colour_of(chart, curves[place]) for place in places)


def draw_ring(painter: QPainter, at: QPointF, fill: str) -> None:
    """The mark of the best point."""
    draw_disc(painter, at, px(6.5), fill, theme.palette().ink, theme.MEDIUM)


class Key(QWidget):
    """Entries flow along rows, and it takes the height that they need."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self._places: list[QPointF] = []

    def set_entries(self, entries: list[Entry]) -> None:
        self.entries = entries
        self.setAccessibleName("Key: " + ", ".join(entry.text for entry in entries))
        self._flow()

    def _flow(self) -> None:
        self._places, x, rows = [], 0.0, 1
        for entry in self.entries:
            width = entry.indent + width_of(entry.text, entry.font)
            if x and (entry.new_row or x + width > self.width()):
                x, rows = 0, rows + 1
            self._places.append(QPointF(x, px(_ROW) * (rows - 0.5)))
            x += width + px(_GAP)
        self.setMinimumHeight(px(_ROW) * rows * bool(self.entries))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._flow()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.palette()
        with painter_for(self) as painter:
            for entry, start in zip(self.entries, self._places, strict=True):
                middle = start + QPointF(px(_SAMPLE) / 2, 0)
                if entry.ring:
                    draw_ring(painter, middle, colours.card)
                for part, colour in enumerate(entry.colours):
                    begins = QPointF(px(3 + (_SAMPLE - 3) * part / len(entry.colours)), 0)
                    painter.setPen(theme.pen(colour, theme.THICK))
                    painter.drawLine(start + begins, start + QPointF(px(_SAMPLE), 0))
                if entry.marker:
                    draw_marker(painter, middle + QPointF(px(1.5), 0), entry.marker, 11)
                left = start.x() + entry.indent
                text = elided(entry.text, entry.font, self.width() - left)
                box = QRectF(left, start.y(), 0, 0)
                draw_text(painter, box, text, entry.font, colours.ink, LEFT)
