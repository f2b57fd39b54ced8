"""The chosen learner's pseudocode, with the lines that this step ran lit."""

from itertools import compress

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from tdsim.engine.analysis.listing import Listing, listing_of
from tdsim.model.notation.formula import plain
from tdsim.ui.panels.common.pointing import TermPlaces
from tdsim.ui.panels.common.view import Table, View
from tdsim.ui.plotting.wording import learner_wordings
from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px
from tdsim.ui.theme.typesetting import formula_width

_INDENT, _MARGIN, _LEADING, _LOOSEST = 1.2, 0.6, 1.3, 1.75  # in ems
_MEASURED_AT, _TINIEST = 40, 6  # pixels


class AlgorithmView(View):
    title = "Algorithm"
    usual_room = 1.1, 1.6
    prepare = staticmethod(listing_of)
    prepared: Listing

    def build(self) -> None:
        self.terms = TermPlaces(self.surface)

    def redraw(self) -> None:
        chosen = self.scene.chosen
        names = learner_wordings(self.scene, chosen)
        if self.scene.learner.code:
            names = (f"{names[0]} is meant to be {self.scene.learner.method.title}", *names)
        self.caption.set_text(*names, learner=chosen)
        self.surface.update()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        listing = self.prepared
        chosen, size = self.scene.chosen, self._type_size(box)
        colour = theme.learner_colour(chosen)
        leading = min(box.height() / len(listing.lines), size * _LOOSEST)
        row = QRectF(0, (box.height() - leading * len(listing.lines)) / 2, box.width(), leading)
        for line, running in zip(*listing, strict=True):
            if running:
                painter.fillRect(row.toRect(), QColor(theme.faint(colour, 0.13)))
                painter.fillRect(QRectF(0, row.top(), px(5), leading).toRect(), QColor(colour))
            baseline = QPointF(size * (_MARGIN + _INDENT * line.depth), row.center().y() + size / 4)
            self.terms.draw_formula(painter, baseline, line.formula, size, chosen)
            row.translate(0, leading)
        self.terms.paint_lit(painter, chosen)

    def _type_size(self, box: QRectF) -> int:
        lines = self.prepared.lines
        ems = max(
            formula_width(line.formula, _MEASURED_AT) / _MEASURED_AT + _INDENT * line.depth
            for line in lines
        )
        fits = min(box.width() / (ems + 2 * _MARGIN), box.height() / len(lines) / _LEADING)
        return max(_TINIEST, min(int(fits), px(theme.FORMULA) * 2))

    def describe(self) -> str:
        running = map(plain, (line.formula for line in compress(*self.prepared)))
        return f"{self.scene.learner.title}. Running: {'; '.join(running) or 'nothing'}"

    def table(self) -> Table:
        texts = ("  " * line.depth + plain(line.formula) for line in self.prepared.lines)
        return [("line", "running"), *zip(texts, self.prepared.running, strict=True)]
