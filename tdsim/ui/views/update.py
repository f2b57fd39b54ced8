"""The rule with this step's numbers in it."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from tdsim.engine.analysis.explanation import explain
from tdsim.engine.learning.history import RECENT_STEPS
from tdsim.engine.simulation import Frame
from tdsim.model.formula import Explanation, plain, signed
from tdsim.model.scene import Scene
from tdsim.ui.controls.basics import Button, Caption
from tdsim.ui.controls.layout import row
from tdsim.ui.drawing import theme
from tdsim.ui.drawing.painting import CENTRE, LEFT, Line, draw_message, draw_text, elided, width_of
from tdsim.ui.drawing.style import follow_theme
from tdsim.ui.drawing.theme import px
from tdsim.ui.drawing.typesetting import draw_formula, formula_width, wrap
from tdsim.ui.live.store import Store
from tdsim.ui.views.parts.legend import learner_names
from tdsim.ui.views.parts.view import Table, View

_LINES = 4
_LEADING = 1.22
_SMALLEST_WRAPPED = theme.TITLE + 1
_USUAL_WIDTH = 21.5  # of a line, in ems: sizing for it keeps the type from pulsing


class UpdateView(View):
    title = "This update"

    def __init__(self, store: Store, panel: str, parent: QWidget) -> None:
        super().__init__(store, panel, parent)
        self._count = Caption(CENTRE)
        follow_theme(self._count, lambda: self._count.setFixedWidth(px(76)))
        earlier = Button("", lambda: self.inspect(-1), "quiet", name="Previous update")
        later = Button("", lambda: self.inspect(1), "quiet", name="Next update")
        self._pager = QWidget()
        row(self._pager, earlier.with_icon("left"), self._count, later.with_icon("right"), gap=0)
        for button in (earlier, later):
            button.setAutoRepeat(True)
            button.setToolTip(button.accessibleName())
        self.header.insertWidget(1, self._pager)

    @staticmethod
    def prepare(frame: Frame) -> Explanation:
        return explain(frame)

    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        return 1.0, 1.12

    def inspect(self, offset: int) -> None:
        """Move among the present step's updates, round from the last to the first."""
        shown: Explanation = self.prepared
        if shown.count:
            index = (shown.index + offset) % shown.count
            self.store.edit(replace(self.store.scene, inspected=index), "inspect")

    def redraw(self) -> None:
        shown: Explanation = self.prepared
        chosen = self.scene.chosen
        name = learner_names(self.scene)[chosen]
        self.caption.set_text(f"Learner {chosen}, {name}", name, f"{chosen}", learner=chosen)
        self.heading.setText("Check my algorithm" if self.scene.learner.code else self.title)
        self._pager.setVisible(shown.count > 1)
        self._count.set_text(*(f"{shown.index + 1}{of}{shown.count}" for of in (" of ", "/")))
        self.surface.update()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        shown: Explanation = self.prepared
        if not shown.result:
            draw_message(painter, box, shown.note, theme.palette().ink)
            return
        top = box.bottom() - px(21) * (bool(shown.note) + bool(shown.increments))
        self._paint_formulas(painter, QRectF(0, 0, box.width(), top), shown)
        font, colours = theme.font(theme.SMALL), theme.palette()
        note = elided(shown.note, font, box.width())
        draw_text(painter, QPointF(0, top + px(11)), note, font, colours.muted, LEFT)
        x, font = 0.0, theme.font(theme.BODY - 1)
        for state, increment in shown.increments:
            text = f"{state}: {signed(increment)}"
            if x + width_of(text, font) > box.width():
                break
            draw_text(painter, QPointF(x, top + px(32)), text, font, colours.ink, LEFT)
            x += width_of(text, font) + px(16)

    def _paint_formulas(self, painter: QPainter, box: QRectF, shown: Explanation) -> None:
        """A line that is too long wraps if there is room below, and is squeezed if not."""
        by_width = max(box.width() / _USUAL_WIDTH, px(_SMALLEST_WRAPPED))
        size = int(max(8, min(box.height() / _LINES / _LEADING, by_width, px(theme.FORMULA) * 2)))
        indent, own = formula_width("δ ", size), theme.learner_colour(self.scene.chosen)
        lines = [(line, theme.palette().ink) for line in shown.working]
        lines += [(line, own) for line in shown.result]
        wrapped = [
            (part, ink) for line, ink in lines for part in wrap(line, size, box.width() - indent)
        ]
        if len(wrapped) * size * _LEADING <= box.height():
            lines = wrapped
        leading = min(box.height() / max(len(lines), _LINES), size * 1.7)
        top = (
            box.top()
            + min(box.height() - leading * len(lines), box.height() - leading * _LINES, size) / 2
        )
        for i, (line, colour) in enumerate(lines):
            left = indent if line[0] in "=+−" else 0
            squeeze = min(1, (box.width() - left - 2) / formula_width(line, size))
            baseline = QPointF(left, top + leading * (i + 0.5) + size * 0.3)
            draw_formula(painter, baseline, line, max(8, int(size * squeeze)), colour)

    def readout(self, at: QPointF) -> Sequence[Line]:
        """The note in full, where there was no room for it."""
        note = self.prepared.note if self.prepared.result else ""
        clipped = width_of(note, theme.font(theme.SMALL)) > self.surface.width()
        return [Line(part) for part in textwrap.wrap(note, 40)] if clipped else ()

    def describe(self) -> str:
        shown: Explanation = self.prepared
        increments = (f"{state}: {signed(increment)}" for state, increment in shown.increments)
        return " ".join(
            [*map(plain, shown.working + shown.result), shown.note, *increments]
        ).strip()

    def table(self) -> Table:
        """The chosen learner's changes in the latest steps of this episode."""
        header = ("episode", "step", "state", "error", "trace", "step size", "before", "after")
        log, states = self.frame.track.log, self.scene.environment.states
        since = self.frame.step - RECENT_STEPS
        changes = log.changes[log.changes["step"] > since].tolist() if log else []
        rows = ((self.frame.number + 1, step, states[s], *rest) for step, _, s, *rest in changes)
        return [header, *rows]
