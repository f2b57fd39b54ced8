"""Each cue's trace at the event, against γλ: which of them takes the blame."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from tdsim.engine.analysis.blame import Blame
from tdsim.model.arrays import Floats
from tdsim.model.documents.scene import Scene
from tdsim.ui.plotting.old_plot import Plot
from tdsim.ui.plotting.wording import fitting_text
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import RIGHT, draw_disc, draw_text, width_of
from tdsim.ui.theme.theme import px

_BANNER = 20


def draw_dot(painter: QPainter, at: QPointF, colour: str) -> None:
    draw_disc(painter, at, px(6), colour, theme.palette().card, theme.THIN)


class BlameChart(NamedTuple):
    plot: Plot
    scene: Scene
    blame: Blame
    at_event: Floats  # each cue's trace, at the learner's own γλ
    colours: Mapping[int, str]  # of the cues on show

    def draw_curves(self) -> None:
        for state, colour in self.colours.items():
            pen = theme.pen(colour, theme.THICK)
            self.plot.curve(state, self.blame.decays, self.blame.traces[:, state], pen)

    def paint(self, painter: QPainter) -> None:
        """Where the blame passes from one cue to the other, and where the learner stands."""
        plot, scene, blame, ink = self.plot, self.scene, self.blame, theme.palette().ink
        decay = scene.gamma * scene.learner.lam
        area, x = plot.area, plot.to_pixels(decay, 0).x()
        top, split = area.top() + px(_BANNER), area.right()
        if blame.crossing is not None:
            split = plot.to_pixels(blame.crossing, 0).x()
            painter.setPen(theme.pen(ink))
            painter.drawLine(QPointF(split, area.top()), QPointF(split, area.bottom()))
            text, font = f"tie at {blame.crossing:.3f}", theme.font(theme.BODY, bold=True)
            label = QRectF(split + px(4), top + px(4), width_of(text, font) + px(2), px(20))
            # Away from the learner's own line, or it would be read as that one's.
            if x > split or label.right() > plot.width():
                label.moveRight(split - px(4))
            draw_text(painter, label, text, font, ink, RIGHT)
            if label.left() - px(4) < x < label.right() + px(2):
                top = label.bottom() + px(12)
        painter.setPen(theme.pen(theme.learner_colour(scene.chosen), theme.MEDIUM))
        painter.drawLine(QPointF(x, top), QPointF(x, area.bottom()))
        self._paint_banner(painter, blame.before, area.left(), split)
        self._paint_banner(painter, blame.after, split, area.right())
        for state, colour in self.colours.items():
            draw_dot(painter, plot.to_pixels(decay, self.at_event[state]), colour)

    def _paint_banner(self, painter: QPainter, state: int, left: float, right: float) -> None:
        name, font = self.scene.environment.states[state], theme.font(theme.SMALL + 1, bold=True)
        banner = QRectF(left, self.plot.area.top(), right - left, px(_BANNER))
        painter.fillRect(banner, QColor(theme.faint(self.colours[state], 0.18)))
        wordings = (f"{name} takes the blame", f"blame: {name}", name, "")
        text = fitting_text(font, banner.width() - px(8), *wordings)
        draw_text(painter, banner, text, font, self.colours[state])
