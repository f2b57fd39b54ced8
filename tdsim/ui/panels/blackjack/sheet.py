"""Where Blackjack's maps go: a column for each quantity, and a row for each kind of hand."""

import math
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.model.documents.scene import Scene
from tdsim.model.environments.blackjack import DECK, TOTALS, card_name
from tdsim.model.notation.formula import signed
from tdsim.ui.panels.blackjack.maps import HARD, SOFT, Hands
from tdsim.ui.panels.blackjack.surface import Camera, Side, SurfacePlot
from tdsim.ui.panels.common.readouts import BEHAVIOURS
from tdsim.ui.plotting.cell_maps import TITLE_HEIGHT, draw_key, draw_title, signed_scale
from tdsim.ui.plotting.charting import first_fitting, write, write_upwards
from tdsim.ui.plotting.scales import Ticks
from tdsim.ui.plotting.wording import learner_wordings
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, RIGHT, ColourScale, width_of
from tdsim.ui.theme.theme import px

SIDE = len(DECK)  # cells along either side of a map

_LARGEST_ERROR = 0.5
_COMFORTABLE, _NARROWEST = 165, 78  # widths of a column
_SURFACE_SHARE = 1.9  # of a flat map's width
_HANDS = "Usable ace", "No usable ace"
_DEALER = Side(("dealer showing", "dealer"), "A", "10")
_PLAYER = Side(("player sum", "player", "sum"), "12", "21")


class Kind(Enum):
    VALUES = auto()  # a learner's; without one, the truth
    ERROR = auto()
    VISITS = auto()


class Column(NamedTuple):
    kind: Kind
    learner: int | None = None
    of_behaviour: bool = False  # the true values of the policy that off-policy episodes follow


class Tile(NamedTuple):
    column: Column
    soft: bool
    box: QRectF
    surface_plot: SurfacePlot | None  # None for a flat map

    @property
    def hands(self) -> Hands:
        return SOFT if self.soft else HARD

    def rect_of(self, state: int) -> QRectF:
        return self.hands.rect_of(state, self.box)


def scale_of(kind: Kind, decades: int) -> ColourScale:
    """Visits are coloured by their logarithm, up to so many decades."""
    if kind is Kind.VISITS:
        return ColourScale(theme.palette().heat, -0.3, decades)
    return signed_scale(0, _LARGEST_ERROR if kind is Kind.ERROR else 1)


def count_text(count: float) -> str:
    if count < 1e3:
        return f"{count:.0f}"
    return f"{count / 1e3:.0f}k" if count < 999_500 else f"{count / 1e6:.0f}M"


def _columns(scene: Scene, width: float, *, truth: bool) -> list[Column]:
    """Where room is short, the other learners' errors give way first, and then their values."""
    everyone, chosen = list(scene.learners), [scene.chosen]
    with_visits = scene.surfaces or not scene.hides("values", "visits")  # surfaces need its axes

    def columns_for(with_values: list[int], with_errors: list[int]) -> list[Column]:
        values = [Column(Kind.VALUES, number) for number in with_values]
        if scene.environment.is_off_policy and truth:
            truths = Column(Kind.VALUES), Column(Kind.VALUES, of_behaviour=True)
            return [*values, *truths, Column(Kind.VISITS)]
        against_truth = [
            Column(Kind.VALUES),
            *(Column(Kind.ERROR, number) for number in with_errors),
        ]
        return [*values, *against_truth * truth, *[Column(Kind.VISITS)] * with_visits]

    if (
        not scene.surfaces
        and len(every := columns_for(everyone, everyone)) * px(_COMFORTABLE) <= width
    ):
        return every
    usual = columns_for(everyone, chosen)
    fits = sum(_share(scene, column) for column in usual) * px(_NARROWEST) <= width
    return usual if fits else columns_for(chosen, chosen)


def _share(scene: Scene, column: Column) -> float:
    return _SURFACE_SHARE if scene.surfaces and column.kind is Kind.VALUES else 1


class Sheet:
    def __init__(self, scene: Scene, box: QRectF, camera: Camera, *, truth: bool) -> None:
        self._names = {number: learner_wordings(scene, number) for number in scene.learners}
        left, gap = px(22 if scene.surfaces else 64), px(9)
        between = px(44) * scene.surfaces  # for the flat maps' own axis
        above, below = px(TITLE_HEIGHT + 1), px(64)
        width = box.width() - left - between - 2
        columns = _columns(scene, width, truth=truth)
        self._abreast = len(columns) == 1
        if self._abreast:
            self._set_abreast(columns[0], box.adjusted(px(44), above, -2, -below))
            return
        shares = [_share(scene, column) for column in columns]
        unit = (width + gap) / sum(shares)
        tallest = unit * (1.8 if scene.surfaces else 1.5)
        height = _whole_cells(min((box.height() - above - below - gap) / 2, tallest))
        top = round((box.height() - above - below - gap) / 2 - height) + above
        self.tiles: list[Tile] = []
        x = float(left)
        for column, share in zip(columns, shares, strict=True):
            raised = share > 1
            if not raised:
                x, between = x + between, 0
            for soft in (True, False):
                if raised:  # a surface labels its own axes, so it can use their room
                    tall = height + (gap + px(34)) / 2
                    area = QRectF(x, top + tall * (not soft), unit * share - gap, tall)
                else:
                    y = top + (height + gap) * (not soft)
                    area = QRectF(round(x), y, _whole_cells(unit - gap), height)
                self.tiles.append(
                    Tile(column, soft, area, SurfacePlot(area, camera) if raised else None)
                )
            x += unit * share
        self._bottom = self.tiles[-1].box.bottom()

    def _set_abreast(self, column: Column, area: QRectF) -> None:
        """A lone column's two maps are larger side by side."""
        width = _whole_cells((area.width() - px(44)) / 2)
        height = _whole_cells(min(area.height(), 1.2 * width))
        top = round(area.center().y() - height / 2)
        lefts = {True: area.left(), False: area.right() - width}
        self.tiles = [
            Tile(column, soft, QRectF(left, top, width, height), None)
            for soft, left in lefts.items()
        ]
        self._bottom = top + height

    def _paint_labels_abreast(self, painter: QPainter) -> None:
        for tile, name in zip(self.tiles, _HANDS, strict=True):
            box = tile.box
            draw_title(painter, box.translated(0, -1), name, learner=tile.column.learner)
            self._paint_cards(painter, box)
            self._paint_sums(painter, box)
            under = QPointF(box.center().x(), self._bottom + px(26))
            write(painter, under, _DEALER.names[0], theme.palette().muted)
        write_upwards(painter, QPointF(px(9), box.center().y()), _PLAYER.names[0])
        self._paint_key(painter, Kind.VALUES, box.united(self.tiles[0].box), 0)

    def paint_labels(self, painter: QPainter, decades: int) -> None:
        if self._abreast:
            self._paint_labels_abreast(painter)
            return
        for tile in self.tiles:
            if tile.soft:
                self._paint_title(painter, tile)
            elif not tile.surface_plot:
                self._paint_cards(painter, tile.box)
            if tile.surface_plot:
                tile.surface_plot.paint_frame(painter, _DEALER, _PLAYER)
        self._paint_row_names(painter)
        flat = [tile.box for tile in self.tiles if not tile.surface_plot]
        for box in flat[:2]:
            self._paint_sums(painter, box)
        sums = flat[0].united(flat[1])
        write_upwards(painter, QPointF(sums.left() - px(36), sums.center().y()), _PLAYER.names[0])
        under = QPointF(flat[0].united(flat[-1]).center().x(), self._bottom + px(26))
        write(painter, under, _DEALER.names[0], theme.palette().muted)
        for kind, tiles in groupby(self.tiles, key=lambda tile: tile.column.kind):
            boxes = [tile.box for tile in tiles]
            self._paint_key(painter, kind, boxes[0].united(boxes[-1]), decades)

    def _paint_row_names(self, painter: QPainter) -> None:
        """A name that is longer than its map overhangs it, away from the other name."""
        upper, lower = (tile.box for tile in self.tiles[:2])
        names, font = _HANDS, theme.font(theme.SMALL, bold=True)
        if width_of(names[0], font) > upper.height() + px(TITLE_HEIGHT):
            names = ("Soft", "Hard")
        up, down = (max(0, width_of(name, font) - upper.height()) / 2 for name in names)
        write_upwards(painter, QPointF(px(9), upper.center().y() - up), names[0], bold=True)
        write_upwards(painter, QPointF(px(9), lower.center().y() + down), names[1], bold=True)

    def _paint_title(self, painter: QPainter, tile: Tile) -> None:
        kind, learner, of_behaviour = tile.column
        names = self._names[learner] if learner else ("True values", "True")
        wordings = {
            Kind.VALUES: BEHAVIOURS if of_behaviour else names,
            Kind.ERROR: (f"{names[0]} − true", "Error"),
            Kind.VISITS: ("Visits",),
        }[kind]
        draw_title(painter, tile.box.adjusted(-px(3), -1, px(3), 0), *wordings, learner=learner)

    def _paint_cards(self, painter: QPainter, box: QRectF) -> None:
        pitch = box.width() / SIDE
        stride = 1 if pitch >= px(18) else 3 if pitch >= px(6) else 9
        for i, card in list(enumerate(DECK))[::stride]:
            at = QPointF(box.left() + pitch * (i + 0.5), box.bottom() + px(10))
            write(painter, at, card_name(card), theme.palette().muted)

    def _paint_sums(self, painter: QPainter, box: QRectF) -> None:
        pitch = box.height() / SIDE
        stride = 1 if pitch >= px(15) else 3 if pitch >= px(5) else 9
        for i, total in list(enumerate(TOTALS))[::stride]:
            at = QPointF(box.left() - px(4), box.bottom() - pitch * (i + 0.5))
            write(painter, at, str(total), theme.palette().muted, RIGHT)

    def _paint_key(self, painter: QPainter, kind: Kind, over: QRectF, decades: int) -> None:
        width, scale = min(over.width() - px(4), px(280)), scale_of(kind, decades)
        bar = QRectF(over.center().x() - width / 2, self._bottom + px(37), width, px(8))
        ticks: Ticks
        if kind is Kind.VISITS:
            stride = 1 if width >= px(44) * decades else decades
            ticks = [(power, count_text(10**power)) for power in range(0, decades + 1, stride)]
            if stride > 1 and width >= px(80):  # two ends alone would look like an even scale
                ticks.append((decades * 0.36, "log"))
        else:
            low, high = signed(scale.low, 1), signed(scale.high, 1)
            if kind is Kind.VALUES:
                low, high = ("−1 lose", "+1 win") if width >= px(130) else ("−1", "+1")
            elif width >= px(130):
                low, high = f"≤ {low}", f"≥ {high}"
            ticks = [(scale.low, low), (scale.high, high), (0, "0")][: 2 + (width >= px(90))]
        draw_key(painter, bar, scale, (scale.low, scale.high), ticks)
        first = self.tiles[0]
        if kind is Kind.VALUES and first.surface_plot and first.box.width() < px(220):
            self._paint_floor_key(painter, over, bar)

    def _paint_floor_key(self, painter: QPainter, surfaces: QRectF, bar: QRectF) -> None:
        """On both sides of the colours' bar. A small surface has no room to name its own axes."""
        room, y = bar.left() - surfaces.left() - px(12), bar.bottom() + px(10)
        for side, x, align in (
            (_DEALER, surfaces.left(), LEFT),
            (_PLAYER, surfaces.right(), RIGHT),
        ):
            wordings = (f"{side.first} to {side.last}: {name}" for name in side.names)
            text = first_fitting(room, *wordings)
            write(painter, QPointF(x, y), text, theme.palette().muted, align)


def _whole_cells(length: float) -> float:
    return max(2, math.floor(length / SIDE)) * SIDE
