"""Says which line is whose, above a plot and never over it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from tdsim.engine.simulation import Frame
from tdsim.model.documents.scene import Scene
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.left_out import states_left_out
from tdsim.model.processes.environment import counted
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import (
    LEFT,
    Line,
    draw_marker,
    draw_specks,
    draw_text,
    elided,
    painter_for,
    width_of,
)
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.theme.theme import px

NO_RETURNS = "no returns, as no episode has ended"

_SAMPLE, _ROW = 26, 21


def learner_names(scene: Scene) -> dict[int, str]:
    """Each learner's method, and whatever tells it from another with the same one."""
    return dict(zip(scene.learners, _names(*scene.learners.values()), strict=True))


@lru_cache(maxsize=4)
def _names(*learners: Learner) -> list[str]:
    names = []
    for learner in learners:
        alike = [each for each in learners if each.title == learner.title]
        differing = [
            learner.phrase(name)
            for name in learner.parameters
            if any(other.get(name) != learner.get(name) for other in alike)
            and learner.get(name) is not None
        ]
        names.append(", ".join([learner.title, *differing]))
    return names


def learner_lines(frame: Frame) -> list[Line]:
    names = learner_names(frame.scene)
    return [Line(name + trouble_of(frame, number), number) for number, name in names.items()]


def trouble_of(frame: Frame, number: int) -> str:
    """Why a learner's estimates are missing or unchanged, to follow its name."""
    track = frame.tracks[number]
    if track.diverged_at:
        return f": diverged at episode {track.diverged_at:,}"
    if track.why_no_values:
        return ": no answer"
    if lacks_returns(frame, number):
        return f": {NO_RETURNS}"
    left_out = states_left_out(frame.scene.environment, track.learner)
    return f": leaves out {counted(len(left_out), 'state')}" if left_out else ""


def lacks_returns(frame: Frame, number: int) -> bool:
    """Whether it is Monte-Carlo, and has learned nothing because every episode was cut off."""
    learner, start = frame.scene.learners[number], frame.tracks[number].start
    waits = learner.method.needs_returns and not (learner.is_batch or learner.code)
    return waits and frame.cut_off and start.episodes > 0 and not start.counts.any()


class Legend(QWidget):
    """A line without a learner stands for the truth, and is dashed."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[Line] = ()
        self._places: list[QPointF] = []
        self._dotted = False
        follow_theme(self, self._flow)

    def set_dotted(self, dotted: bool) -> None:
        """For a plot of dots, without lines or markers."""
        if dotted != self._dotted:
            self._dotted = dotted
            self.update()

    def set_lines(self, lines: Sequence[Line]) -> None:
        if lines != self.lines:
            self.lines = lines
            self.setAccessibleName("Legend: " + ", ".join(line.text for line in lines))
            self._flow()

    def _flow(self) -> None:
        self._places, x, rows = [], 0.0, 1
        for line in self.lines:
            width = px(_SAMPLE + 6) + width_of(line.text, theme.font(theme.SMALL + 1))
            if x and x + width > self.width():
                x, rows = 0, rows + 1
            self._places.append(QPointF(x, px(_ROW) * (rows - 0.5)))
            x += width + px(14)
        self.setFixedHeight(px(_ROW) * rows)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._flow()

    def paintEvent(self, event: QPaintEvent) -> None:
        ink, font = theme.palette().ink, theme.font(theme.SMALL + 1)
        with painter_for(self) as painter:
            for line, start in zip(self.lines, self._places, strict=True):
                end = start + QPointF(px(_SAMPLE), 0)
                colour = theme.learner_colour(line.learner) if line.learner else ink
                if self._dotted:
                    xs = np.linspace(start.x() + px(4), end.x() - px(4), 3)
                    draw_specks(painter, xs, np.full(3, start.y()), px(5), colour)
                else:
                    painter.setPen(theme.pen(colour, theme.MEDIUM, dashed=not line.learner))
                    painter.drawLine(start + QPointF(2, 0), end)
                    if line.learner:
                        draw_marker(painter, (start + end) / 2, line.learner, 11)
                text = elided(line.text, font, self.width() - end.x() - px(6))
                draw_text(painter, end + QPointF(px(6), 0), text, font, ink, LEFT)
