"""A trip: the road, the car, the minutes elapsed and what happened on each leg."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from tdsim.engine.analysis.trip import elapsed
from tdsim.model.documents.scene import Scene
from tdsim.model.notation.formula import brief
from tdsim.model.processes.drawings import Trip
from tdsim.model.processes.environment import Environment
from tdsim.ui.panels.common.timeline import TimelineView
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import box_around, draw_disc, draw_text, width_of
from tdsim.ui.theme.theme import px

# Seen from the side, in car lengths from a point between its wheels.
_BODY = (
    (-0.5, -0.1),
    (-0.5, -0.3),
    (-0.38, -0.33),
    (-0.26, -0.54),
    (0.1, -0.54),
    (0.27, -0.33),
    (0.5, -0.27),
    (0.5, -0.1),
)
_CAR_HEIGHT = max(-y for _, y in _BODY)
_WINDOW = ((-0.28, -0.34), (-0.21, -0.47), (0.06, -0.47), (0.17, -0.34))


def stop_names(environment: Environment) -> tuple[str, ...]:
    assert isinstance(environment.drawing, Trip)
    return (*environment.states, environment.drawing.destination)


class RoadView(TimelineView):
    lines_of_type = 10

    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        return 1.35, 0.9 + 0.13 * len(scene.learners)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        line, car = self.line_height, px(self.type_size * 3.3)
        names = stop_names(self.scene.environment)
        labels = [_in_two(name, self._story_size, self.pitch - px(14)) for name in names]
        clock = line * (1.2 + max(map(len, labels)) * 0.9)  # how far below the road the times are
        above = 2 * px(self._story_size * 1.2) + line * 1.2 + car * 0.65
        below = clock + line * (0.7 + len(self.frame.tracks))
        road = min(above + (box.height() - above - below) / 2, box.height() - below)
        self._paint_road(painter, road)
        if (minutes := road - car * 0.65 - line * 0.7) > line * 0.35:
            self._paint_legs(painter, minutes, road > above - px(2))
        self._paint_stops(painter, road)
        self._paint_clock(painter, road + clock)
        self.paint_estimates(painter, road + clock + line * 0.7, 2)
        self._paint_names(painter, y=road, labels=labels, to_go=clock + line * 1.2)
        wheels = QPointF(self.agent_x, road - px(9))
        _draw_car(painter, wheels, min(car * 0.9, (wheels.y() - 1) / _CAR_HEIGHT))
        landmarks = self.learning_along(road, px(9), road + clock + line * 0.7)
        leg = box_around(QPointF(self.x_of(self.frame.step - 0.5), minutes), line * 4, line)
        label_at = QPointF(landmarks.label_at.x(), max(landmarks.label_at.y(), road - above))
        landmarks = landmarks._replace(reward=leg, label_at=label_at, ceiling=minutes + line / 2)
        self.paint_learning(painter, landmarks)

    @property
    def _story_size(self) -> float:
        return max(theme.SMALL, self.type_size * 0.8)

    def _paint_road(self, painter: QPainter, y: float) -> None:
        colours, start = theme.palette(), self.x_of(0)
        ends = (
            (self.x_of(self.frame.episode.steps), colours.border),
            (self.agent_x, colours.muted),
        )
        for end, colour in ends:
            painter.fillRect(QRectF(start, y - px(4), end - start, px(8)), QColor(colour))

    def _paint_legs(self, painter: QPainter, y: float, with_stories: bool) -> None:
        """Only the legs that have been driven: the rest is not known yet."""
        process, colours = self.scene.environment.process, theme.palette()
        assert process
        font, height = theme.font(self._story_size), px(self._story_size * 1.2)
        outcomes = [process.outcomes[row] for row in self.frame.rows[1 : self.frame.step + 1]]
        room = self.pitch - px(8)
        stories = [_in_two(each.label, self._story_size, room) * with_stories for each in outcomes]
        if any(width_of(line, font) > room for story in stories for line in story):
            stories[:-1] = [[] for _ in stories[1:]]  # they would run together
        for step, (outcome, lines) in enumerate(zip(outcomes, stories, strict=True), start=1):
            x = self.x_of(step - 0.5)
            colour = colours.reward if step == self.frame.step else colours.muted
            minutes = f"+{brief(outcome.reward)} min"
            draw_text(
                painter, QPointF(x, y), minutes, theme.font(self.type_size, bold=True), colour
            )
            for rise, text in enumerate(reversed(lines)):
                at = QPointF(x, y - self.line_height / 2 - height * (rise + 0.5))
                draw_text(painter, at, text, font, colour)

    def _paint_stops(self, painter: QPainter, y: float) -> None:
        colours, (levels, scale) = theme.palette(), self.trace_colours()
        for stop, name in enumerate(stop_names(self.scene.environment)):
            fill = scale.colour(levels[stop]) if stop < len(levels) else colours.grid
            chosen = name == self.scene.state
            rim = (colours.accent, theme.THICK) if chosen else (colours.muted, theme.THIN)
            draw_disc(painter, QPointF(self.x_of(stop), y), px(9), fill, *rim)

    def _paint_names(
        self, painter: QPainter, y: float, labels: list[list[str]], to_go: float
    ) -> None:
        """Names the stops, and `to_go` pixels below the road, the row of estimates."""
        colours, font = theme.palette(), theme.font(self._story_size, bold=True)
        for stop, label in enumerate(labels):
            for row, text in enumerate(label):
                at = QPointF(self.x_of(stop), y + self.line_height * (1.1 + 0.9 * row))
                draw_text(painter, at, text, font, colours.ink)
        at = QPointF(self.x_of(len(labels) - 1), y + to_go)
        draw_text(painter, at, "← to go", theme.font(self._story_size), colours.muted)

    def _paint_clock(self, painter: QPainter, y: float) -> None:
        colours, font = theme.palette(), theme.font(self._story_size)
        for stop, minutes in enumerate(elapsed(self.frame).tolist()):
            colour = colours.ink if stop == self.frame.step else colours.muted
            text = "at " * (self.pitch > px(80)) + f"{brief(minutes)} min"
            draw_text(painter, QPointF(self.x_of(stop), y), text, font, colour)

    def describe(self) -> str:
        process, frame = self.scene.environment.process, self.frame
        assert process
        story = f" ({process.outcomes[frame.rows[frame.step]].label})" * (frame.step > 0)
        return f"{super().describe()}{story}; {brief(elapsed(frame)[-1])} minutes have passed"


def _in_two(text: str, size: float, width: float) -> list[str]:
    """On one line if it fits, and otherwise on the two that are most alike in length."""
    font, words = theme.font(size), text.split()
    if width_of(text, font) <= width or len(words) < 2:
        return [text]
    splits = ((" ".join(words[:k]), " ".join(words[k:])) for k in range(1, len(words)))
    return list(min(splits, key=lambda two: max(map(len, two))))


def _draw_car(painter: QPainter, at: QPointF, length: float) -> None:
    colours = theme.palette()
    painter.setPen(Qt.PenStyle.NoPen)
    for shape, colour in ((_BODY, colours.ink), (_WINDOW, colours.card)):
        painter.setBrush(theme.brush(colour))
        painter.drawPolygon([at + QPointF(x, y) * length for x, y in shape])
    for x in (-0.28, 0.28):
        wheel = at + QPointF(x, -0.1) * length
        draw_disc(painter, wheel, length * 0.11, colours.ink, colours.card, theme.THIN)
