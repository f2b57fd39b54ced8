"""Bootstrapping against sampling, with the learners on it. Clicking it chooses a method."""

import textwrap

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.model.learners import ALGORITHMS
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.unified_map import (
    CORNERS,
    WHY_NOT_EXHAUSTIVE,
    Place,
    depth_of,
    dial_of,
    moved_along,
    place_of,
)
from tdsim.model.notation.formula import brief
from tdsim.model.parameters import LAMBDA, N, Number
from tdsim.ui.panels.common.analysis import AnalysisView, Hotspot, ParameterSlider
from tdsim.ui.panels.common.view import Table
from tdsim.ui.panels.unified_map.sketches import draw_sketch
from tdsim.ui.plotting.charting import fill, first_fitting, stroke, write, write_upwards
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, RIGHT, draw_disc, draw_marker, draw_text, width_of
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Menu
from tdsim.ui.widgets.layout import STRETCH, row
from tdsim.ui.widgets.tooltips import complain

_EXHAUSTIVE = "exhaustive"
_CORNERS = {**CORNERS, _EXHAUSTIVE: Place(1, 1)}
_TITLES = {name: each.title for name, each in ALGORITHMS.items()} | {
    _EXHAUSTIVE: "Exhaustive search"
}
_SHORT_TITLES = {"td0": "TD(0)", "dp": "DP", "mc": "MC", _EXHAUSTIVE: "Exhaustive"}
_TICKS = {N: (2, 4, 16, 64), LAMBDA: (0.5, 0.8, 0.95, 0.99)}
_RAIL = 12  # from the sampling edge to n's rail on its left, and to λ's on its right
_CORNER_DEPTH = 0.05  # a click this near to an end of the edge means the corner


class UnifiedMapView(AnalysisView):
    title = "Unified map"
    usual_room = 1.0, 2.4
    parts = ("between",)  # the rails of n and λ

    def build(self) -> None:
        super().build()
        self.square = QRectF()
        self._menu = Menu("Method on the map", _TITLES)
        follow_theme(self._menu, lambda: self._menu.setMaximumWidth(px(220)))
        self._menu.chosen.connect(self._choose)
        self._dials = [ParameterSlider(self.store, N), ParameterSlider(self.store, LAMBDA)]
        dials = ((dial, 9) for dial in self._dials)
        self.body.addLayout(row(None, (self._menu, 9), *dials, STRETCH))

    def redraw(self) -> None:
        self._menu.show_choice(self.scene.learner.algorithm)
        for dial in self._dials:
            dial.setVisible(dial.parameter is dial_of(self.scene.learner))
            dial.show_document(self.scene)
        super().redraw()

    def point_of(self, place: Place, dial: Number | None = None) -> QPointF:
        rail = px(_RAIL) * (0 if dial is None else -1 if dial is N else 1)
        x = self.square.left() + place.width * self.square.width() + rail
        return QPointF(x, self.square.top() + place.depth * self.square.height())

    def draw(self, painter: QPainter, box: QRectF) -> None:
        side = max(px(60), min(box.width() * 0.17, px(150)))
        self.square = square = box.adjusted(px(_RAIL + 100), px(56), -side - px(4), -px(36))
        colours = theme.palette()
        fill(painter, [square], theme.faint(colours.axis, 0.13))
        across = ("one sample  ←  width of the backup  →  every outcome", "sampled ← → full width")
        at = QPointF(square.center().x(), px(10))
        write(painter, at, first_fitting(box.width() - px(30), *across), colours.muted)
        up = (
            "to the end  ←  depth of the backup  →  bootstraps",
            "to the end ← depth → bootstraps",
            "deep ← depth → shallow",
        )
        text = first_fitting(box.height() - px(20), *up)
        write_upwards(painter, QPointF(px(9), square.center().y()), text, box.height())
        markers = self._markers()
        names_left = max(px(_RAIL + 76) + square.left(), *map(self._past, markers.values()))
        leaders = self._leaders(markers, names_left)
        for dial in () if self.hides("between") else _TICKS:
            self._draw_rail(painter, dial, list(leaders.values()))
        for name, place in _CORNERS.items():
            self._draw_corner(painter, box, name, place, side)
        self._draw_learners(painter, leaders, room=square.right() - px(10) - names_left)
        self.spots.append(Hotspot(box, self._read, lambda at: self._choose(self._choice_at(at))))

    def _draw_rail(self, painter: QPainter, dial: Number, leaders: list[QLineF]) -> None:
        """A tick's number gives way to a line that leads from a learner to its name."""
        colours, side = theme.palette(), -1 if dial is N else 1
        top, bottom = (self.point_of(Place(0, depth), dial) for depth in (0.06, 0.96))
        ends = (self.point_of(Place(0, depth)) for depth in (0, 1))
        lines = [QLineF(top, bottom), *map(QLineF, ends, (top, bottom))]
        previous = self.square.top()
        for value in _TICKS[dial]:
            at = self.point_of(Place(0, depth_of(dial, value)), dial)
            if at.y() - previous >= px(18):
                previous, text = at.y(), f"{dial.symbol} {brief(value)}"
                lines.append(QLineF(at, at + QPointF(side * px(4), 0)))
                beside = at + QPointF(side * px(16), 0)
                if dial is N or not any(_passes(each, beside) for each in leaders):
                    write(painter, beside, text, colours.muted, RIGHT if dial is N else LEFT)
        stroke(painter, lines, colours.axis, theme.THIN)

    def _draw_corner(
        self, painter: QPainter, box: QRectF, name: str, place: Place, side: float
    ) -> None:
        colours, at, font = theme.palette(), self.point_of(place), theme.font(bold=True)
        ink = colours.muted if name == _EXHAUSTIVE else colours.ink
        draw_disc(painter, at, px(6), colours.card, ink, theme.THIN)
        title = self._corner_titles(box, place.depth)[name]
        x = min(at.x(), box.right() - width_of(title, font) / 2 - 2)
        draw_text(painter, QPointF(x, at.y() + px(24 if place.depth else -24)), title, font, ink)
        height = min(self.square.height() * (0.42 if place.depth else 0.2), side * 1.3)
        top = at.y() - height if place.depth else at.y()
        if place.width:
            area = QRectF(at.x() + px(14), top, side - px(16), height)
        else:  # a single path, clear of the numbers along the edge
            area = QRectF(at.x() - px(_RAIL + 70), top, px(12), height)
        draw_sketch(painter, area, place, ink)

    def _corner_titles(self, box: QRectF, depth: float) -> dict[str, str]:
        """For the two corners at that depth: the fullest that keep clear of each other."""
        left, right = sorted(
            (n for n in _CORNERS if _CORNERS[n].depth == depth), key=_CORNERS.__getitem__
        )
        for first, second in ((_TITLES, _TITLES), (_TITLES, _SHORT_TITLES), (_SHORT_TITLES,) * 2):
            one, other = (width_of(t, theme.font(bold=True)) for t in (first[left], second[right]))
            start = min(self.square.right() - other / 2, box.right() - other - 2)
            if self.square.left() + one / 2 + px(12) <= start:
                break
        return {left: first[left], right: second[right]}

    def _markers(self) -> dict[int, QPointF]:
        """By learner, from the top. Those that share a place stand in a row."""
        markers: dict[int, QPointF] = {}
        learners = self.scene.learners
        for number in sorted(learners, key=lambda number: place_of(learners[number]).depth):
            place = place_of(learners[number])
            at = self.point_of(place, dial_of(learners[number]))
            while any((at - other).manhattanLength() < px(16) for other in markers.values()):
                at += QPointF(px(-22 if place.width else 22), 0)
            markers[number] = at
        return markers

    def _leaders(self, markers: dict[int, QPointF], left: float) -> dict[int, QLineF]:
        """From each marker to its name, which is level with it unless names would collide."""
        square, row_height, leaders = self.square, px(21), {}
        y = square.top() - px(3)
        for index, (number, at) in enumerate(markers.items()):
            lowest = square.bottom() - row_height * (len(markers) - index - 0.2)
            y = min(max(at.y(), y + row_height), lowest)
            wide = place_of(self.scene.learners[number]).width
            end = QPointF(square.right() - px(10), y + px(4)) if wide else QPointF(left, y)
            leaders[number] = QLineF(at, end)
        return leaders

    def _draw_learners(self, painter: QPainter, leaders: dict[int, QLineF], room: float) -> None:
        for number, leader in leaders.items():
            learner, colour = self.scene.learners[number], theme.learner_colour(number)
            names = (f"{number}: {wording}" for wording in self._wordings(learner))
            text = first_fitting(room, *names, f"{number}", bold=True)
            wide = place_of(learner).width
            write(painter, leader.p2(), text, colour, RIGHT if wide else LEFT, bold=True)
            if not wide:
                line = QLineF(leader.p1(), leader.p2() - QPointF(px(5), 0))
                stroke(painter, [line], colour, theme.HAIRLINE)
        for number, leader in leaders.items():
            at, colour = leader.p1(), theme.learner_colour(number)
            if number == self.scene.chosen:
                draw_disc(painter, at, px(12), theme.palette().card, colour, theme.THIN)
            draw_marker(painter, at, number, 16)

    def _past(self, marker: QPointF) -> float:
        """Where a name may start, to clear a marker on the sampling side."""
        return marker.x() + px(16) if marker.x() < self.square.right() - px(70) else 0

    @staticmethod
    def _wordings(learner: Learner) -> tuple[str, ...]:
        if dial := dial_of(learner):
            return f"{learner.title}, {learner.phrase(dial.name)}", learner.phrase(dial.name)
        return learner.title, _SHORT_TITLES.get(learner.algorithm, learner.title)

    def _choice_at(self, at: QPointF) -> Learner | str:
        """A corner's name, or the chosen learner as it would be on the nearer rail."""
        square = self.square
        depth = (at.y() - square.top()) / max(1, square.height())
        if at.x() > square.center().x():
            return "dp" if depth < 0.5 else _EXHAUSTIVE
        on_sketch = at.x() < square.left() - px(_RAIL + 54)
        if on_sketch or self.hides("between") or not _CORNER_DEPTH < depth < 1 - _CORNER_DEPTH:
            return "td0" if depth < 0.5 else "mc"
        return moved_along(self.store.scene.learner, N if at.x() < square.left() else LAMBDA, depth)

    def _choose(self, choice: Learner | str) -> None:
        scene = self.store.scene
        if choice == _EXHAUSTIVE:
            self._menu.show_choice(scene.learner.algorithm)
            complain(self._menu, WHY_NOT_EXHAUSTIVE)
        else:
            learner = scene.learner.using(choice) if isinstance(choice, str) else choice
            self.store.edit_learner(scene.chosen, learner)

    def _read(self, at: QPointF) -> list[str]:
        choice = self._choice_at(at)
        if choice == _EXHAUSTIVE:
            return textwrap.wrap(WHY_NOT_EXHAUSTIVE, 38)
        learner = self.scene.learner.using(choice) if isinstance(choice, str) else choice
        description = textwrap.wrap(learner.method.description, 38)
        return [f"Click for {self._wordings(learner)[0]}", *description]

    def summary(self) -> str:
        def where(learner: Learner) -> str:
            width, depth = place_of(learner)
            depths = {0.0: "bootstraps after one step", 1.0: "goes to the end"}
            deep = depths.get(depth, "lies between TD(0) and Monte-Carlo")
            wide = "is full width" if width else "samples"
            return f"{self._wordings(learner)[0]}, {wide} and {deep}"

        learners = (f"Learner {n}, {where(each)}." for n, each in self.scene.learners.items())
        return " ".join([*learners, WHY_NOT_EXHAUSTIVE])

    def numbers(self) -> Table:
        learners = self.scene.learners.items()
        rows = ((n, self._wordings(each)[0], *place_of(each)) for n, each in learners)
        return [("learner", "method", "width", "depth"), *rows]


def _passes(leader: QLineF, label: QPointF) -> bool:
    """Whether it comes near a short label that starts at that point."""
    top, bottom = sorted((leader.y1(), leader.y2()))
    return leader.x1() < label.x() + px(60) and top - px(12) < label.y() < bottom + px(9)
