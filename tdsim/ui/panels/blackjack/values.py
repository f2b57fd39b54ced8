"""Blackjack's values as heat maps or as surfaces, beside the truth, errors and visits."""

import math
from functools import partial
from itertools import compress

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent

from tdsim.engine.analysis.hand import present_state
from tdsim.engine.analysis.visits import visits_so_far
from tdsim.model.arrays import Flags, Floats, Ints
from tdsim.model.notation.formula import figure, signed
from tdsim.ui.panels.blackjack.maps import neighbour_on_maps
from tdsim.ui.panels.blackjack.sheet import SIDE, Column, Kind, Sheet, Tile, count_text, scale_of
from tdsim.ui.panels.blackjack.surface import Camera
from tdsim.ui.panels.common.buttons import scene_switch
from tdsim.ui.panels.common.state_maps import StateMapsView
from tdsim.ui.panels.common.tables import learner_headings, with_columns
from tdsim.ui.panels.common.view import Table
from tdsim.ui.plotting.cell_maps import (
    Pixels,
    draw_note,
    draw_numbers,
    draw_outline,
    fills_for,
    fitting_font,
    is_deep,
    why_blank,
)
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line, draw_disc, draw_pixels, width_of
from tdsim.ui.theme.theme import px
from tdsim.ui.widgets.basics import Button, Caption

_MILESTONES = (10_000, 500_000)  # the book's Figure 5.1
_DEGREES_A_PIXEL, _DEGREES_A_KEY = 0.4, 6
_FEWEST_DECADES = 3  # enough for the first 10,000 hands, so that the scale holds still


class BlackjackValuesView(StateMapsView):
    usual_room = 2.0, 2.7
    parts = ("visits",)
    prepare = staticmethod(visits_so_far)
    prepared: Ints

    def build(self) -> None:
        self.camera = Camera()
        self._jumps = {hands: self._jump_button(hands) for hands in _MILESTONES}
        tip = "Show values as surfaces. Drag them, or use the arrow keys, to turn them."
        self._switch = scene_switch(self.store, "surfaces", "surfaces", "Show as surfaces", tip)
        for button in (*self._jumps.values(), self._switch):
            self.header.addWidget(button)
        self._key_line = Caption()
        self.body.insertWidget(1, self._key_line)
        self.canvas.dragged.connect(self._drag)

    def _jump_button(self, hands: int) -> Button:
        def jump() -> None:
            self.store.edit(self.store.scene.at(hands), "move")

        name = f"Jump to {hands:,} hands"
        return Button(count_text(hands), jump, "link", name=name, tip=name)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for hands, button in self._jumps.items():
            button.setText(f"{hands:,} hands" if self.width() >= px(640) else count_text(hands))
        if self.has_picture:
            self._show_key()

    def redraw(self) -> None:
        surfaces = self.scene.surfaces
        self._switch.setChecked(surfaces)
        self.surface.setCursor(
            Qt.CursorShape.OpenHandCursor if surfaces else Qt.CursorShape.ArrowCursor
        )
        self._show_key()
        self.surface.update()

    def _show_key(self) -> None:
        """Explains the hatching and the outline: in the header if it fits, or else below it."""
        surfaces = self.scene.surfaces
        unvisited = f"{'grey or hatched' if surfaces else 'hatched'}: not visited"
        present = f"{'dot' if surfaces else 'outlined'}: this hand"
        hints = [unvisited] * (not self.prepared.all()) + [present]
        hints += ["drag to turn"] * (surfaces and not self.is_figure)
        hints += ["true values hidden"] * self.scene.truth_hidden
        wordings = ["    ".join(hints[:n]) for n in range(len(hints), 0, -1)]
        self.body.activate()  # the caption's width must be up to date
        both = width_of(f"{unvisited}    {present}", theme.font(theme.SMALL))
        below = both > self.caption.width()
        self.caption.set_text(*([""] if below else wordings))
        self._key_line.set_text(*wordings)
        self._key_line.setFixedHeight(px(16))
        self._key_line.setVisible(below)

    @property
    def sheet(self) -> Sheet:
        truth = self.frame.shown_truth is not None
        return Sheet(self.scene, QRectF(self.surface.rect()), self.camera, truth=truth)

    @property
    def _decades(self) -> int:
        return max(_FEWEST_DECADES, math.ceil(math.log10(self.prepared.max())))

    def _why_empty(self, column: Column) -> tuple[str, ...]:
        return why_blank(self.frame.tracks[column.learner]) if column.learner else ()

    def numbers_of(self, tile: Tile) -> Floats:
        """[the player's sum, the dealer's card], for a tile that is not empty."""
        (kind, learner, of_behaviour), frame = tile.column, self.frame
        numbers = frame.tracks[learner].values if learner else frame.shown_truth
        if of_behaviour:
            numbers = frame.shown_behaviour_truth
        elif kind is Kind.VISITS:
            numbers = self.prepared.astype(np.float64)
        elif kind is Kind.ERROR:
            assert numbers is not None and frame.shown_truth is not None
            numbers = numbers - frame.shown_truth
        assert numbers is not None
        return numbers[tile.hands.states].reshape(SIDE, SIDE)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        sheet = self.sheet
        sheet.paint_labels(painter, self._decades)
        unvisited = (self.prepared == 0).reshape(2, SIDE, SIDE)
        for tile in sheet.tiles:
            if why := self._why_empty(tile.column):
                draw_note(painter, tile.box, *why)
                continue
            numbers = self.numbers_of(tile)
            exact = tile.column.kind is Kind.VALUES and not tile.column.learner
            unknown = unvisited[int(tile.soft)] & (not exact)
            self._paint_tile(painter, tile, numbers, unknown)
            self._highlight_states(painter, tile, numbers)

    def _paint_tile(self, painter: QPainter, tile: Tile, numbers: Floats, unknown: Flags) -> None:
        counted, box = tile.column.kind is Kind.VISITS, tile.box
        scale = scale_of(tile.column.kind, self._decades)
        if tile.surface_plot:
            tile.surface_plot.paint_surface(painter, numbers, scale, unknown)
            return
        fills = fills_for(np.log10(np.maximum(numbers, 0.1)) if counted else numbers, scale)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        draw_pixels(painter, box, fills[::-1])
        painter.setPen(theme.pen(theme.palette().axis))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)
        if unknown.any():
            _hatch(painter, tile, unknown, fills)
        painter.restore()
        if font := fitting_font("−0.00", box.width() / SIDE, box.height() / SIDE):
            known = np.flatnonzero(~unknown & (counted | (abs(numbers) < 10))).tolist()
            text = count_text if counted else partial(figure, decimals=2)
            cells = (
                (tile.rect_of(tile.hands.states[i]).center(), text(numbers.flat[i]), fills.item(i))
                for i in known
            )
            draw_numbers(painter, font, cells)

    def _highlight_states(self, painter: QPainter, tile: Tile, numbers: Floats) -> None:
        for state, colour in self.highlights(present_state(self.frame)):
            if state not in tile.hands.states:
                continue
            if tile.surface_plot:
                at = tile.surface_plot.place_of(
                    numbers, *divmod(tile.hands.states.index(state), SIDE)
                )
                draw_disc(painter, at, px(5), colour, theme.palette().card, theme.THIN)
            else:
                draw_outline(painter, tile.rect_of(state), colour)

    def state_at(self, at: QPointF) -> int | None:
        tile = next((tile for tile in self.sheet.tiles if tile.box.contains(at)), None)
        if tile is None or self._why_empty(tile.column):
            return None
        if not tile.surface_plot:
            return tile.hands.state_at(at, tile.box)
        nearest = tile.surface_plot.nearest(self.numbers_of(tile), at)
        return None if nearest is None else tile.hands.states[nearest]

    def neighbour(self, state: int, right: int, down: int) -> int:
        return neighbour_on_maps(self.scene.environment, state, right, down)

    def nudge(self, right: int, down: int) -> None:
        if self.scene.surfaces:
            self._turn(right * _DEGREES_A_KEY, down * _DEGREES_A_KEY)
        else:
            super().nudge(right, down)

    def _drag(self, by: QPointF) -> None:
        if self.has_picture and self.scene.surfaces:
            self._turn(by.x() * _DEGREES_A_PIXEL, by.y() * _DEGREES_A_PIXEL)

    def _turn(self, right: float, down: float) -> None:
        """The near side follows the pointer."""
        self.camera = self.camera.moved(-right, down)
        self.surface.update()

    def lines_for(self, state: int) -> list[Line]:
        lines, truth, visits = [], self.frame.shown_truth, int(self.prepared[state])
        for line in super().lines_for(state):
            if line.learner and truth is not None:
                error = self.frame.tracks[line.learner].values[state] - truth[state]
                line = line._replace(text=f"{line.text}, error {signed(error)}")
            lines.append(line)
        return [*lines, Line(f"Visits: {visits:,}" if visits else "Not visited yet")]

    def describe(self) -> str:
        visited = np.count_nonzero(self.prepared)
        return f"{visited} of {len(self.prepared)} states visited. {super().describe()}"

    def table(self) -> Table:
        frame, headings = self.frame, learner_headings(self.scene)
        more: dict[str, Ints | Floats] = {"visits": self.prepared}
        if frame.shown_truth is not None:
            for number, track in frame.tracks.items():
                more[f"{headings[number]} error"] = track.values - frame.shown_truth
        return with_columns(super().table(), more)


def _hatch(painter: QPainter, tile: Tile, unknown: Flags, fills: Pixels) -> None:
    colours, deep = theme.palette(), is_deep(fills)
    # Sparser strokes need to be stronger, and so do those on an error's tints.
    strong = tile.box.height() >= px(16) * SIDE or tile.column.kind is Kind.ERROR
    for cells, colour in ((~deep, colours.muted if strong else colours.axis), (deep, colours.card)):
        painter.setPen(theme.pen(colour))
        boxes = map(tile.rect_of, compress(tile.hands.states, (unknown & cells).flat))
        painter.drawLines([QLineF(box.bottomLeft(), box.topRight()) for box in boxes])
