"""What the drawings of an episode as a row of events share."""

from typing import ClassVar

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.model.notation.formula import figure
from tdsim.ui.panels.common.choosing import choose_state
from tdsim.ui.panels.common.experience import ExperienceView
from tdsim.ui.panels.common.learning import Landmarks, StatePlace
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import box_around, draw_text, width_of
from tdsim.ui.theme.theme import px


class TimelineView(ExperienceView):
    """S₀ to S_T from left to right, with each learner's estimates along the bottom."""

    lines_of_type: ClassVar[float] = 5  # the drawing's height, apart from the estimates
    pitch = 1.0  # from one event to the next, as last painted
    type_size: float = theme.SMALL

    def paint(self, painter: QPainter, box: QRectF) -> None:
        self.pitch = box.width() / (self.frame.episode.steps + 1)
        lines = self.lines_of_type + len(self.frame.tracks)
        fitting = (
            size
            for size in (theme.HEADLINE, theme.TITLE)
            if self.pitch > px(size * 5.8) and box.height() > px(size * 1.1 * lines)
        )
        self.type_size = next(fitting, theme.SMALL)
        self.draw(painter, box)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        raise NotImplementedError

    @property
    def line_height(self) -> float:
        return px(self.type_size * 1.25)

    def x_of(self, time: float) -> float:
        return self.pitch * (time + 0.5)

    @property
    def agent_x(self) -> float:
        return self.x_of(max(0, self.frame.step - 1 + self.motion.glide))

    def paint_estimates(self, painter: QPainter, top: float, decimals: int) -> None:
        font = theme.font(self.type_size, bold=True)
        symbol = "V = " * (self.pitch > width_of("V = −00.00", font))
        for row, (number, track) in enumerate(self.frame.tracks.items()):
            for time, state in enumerate(self.frame.episode.states[:-1].tolist()):
                at = QPointF(self.x_of(time), top + self.line_height * (row + 0.5))
                text = symbol + figure(track.values[state], decimals)
                draw_text(painter, at, text, font, theme.learner_colour(number))

    def learning_along(self, y: float, radius: float, estimates: float) -> Landmarks:
        """For events that are discs at height `y`, above rows of `estimates`."""
        frame, line = self.frame, self.line_height
        times = {
            state: t for t, state in enumerate(frame.episode.states[: frame.step + 1].tolist())
        }
        row = estimates + line * list(frame.tracks).index(self.scene.chosen)

        def disc(time: int) -> QRectF:
            return box_around(QPointF(self.x_of(time), y), 2 * radius, 2 * radius)

        def place_of(state: int) -> StatePlace | None:
            if state not in times or state == self.scene.environment.end:
                return None
            box, width = disc(times[state]), min(self.pitch - px(8), line * 5)
            value = QRectF(box.center().x() - width / 2, row, width, line)
            beside = QPointF(box.right() + line * 1.6, y + line * 0.3)
            beneath = QPointF(box.center().x(), box.bottom() - line * 0.2)
            return StatePlace(box, beneath if radius > line else beside, value)

        reward = QRectF(self.x_of(frame.step - 0.5) - line, y - line * 1.35, 2 * line, line)
        label_at = QPointF(self.x_of(frame.step), line * 0.6)
        return Landmarks(place_of, disc(frame.step), reward, label_at, self.type_size, ceiling=0)

    def state_at(self, at: QPointF) -> int | None:
        time, episode = int(at.x() // self.pitch), self.frame.episode
        return int(episode.states[time]) if 0 <= time < episode.steps else None

    def press(self, at: QPointF) -> None:
        choose_state(self, self.state_at(at))
