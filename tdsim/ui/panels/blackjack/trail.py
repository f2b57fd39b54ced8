"""The states that a hand has passed through, in a row, for its learning to be painted on."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.ui.panels.common.experience import ExperienceView, reward_text
from tdsim.ui.panels.common.learning import Landmarks, StatePlace
from tdsim.ui.plotting.wording import fitting_text
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import draw_rounded, draw_text, ink_on
from tdsim.ui.theme.theme import px

TRAIL_HEIGHT = 70
_FEWEST_PLACES = 4  # most hands then hold still as they grow


def paint_trail(view: ExperienceView, painter: QPainter, zone: QRectF) -> Landmarks:
    frame, environment, colours = view.frame, view.scene.environment, theme.palette()
    states = frame.episode.states[: frame.step + 1].tolist()
    size = min(theme.SMALL * zone.height() / px(TRAIL_HEIGHT), theme.HEADLINE)
    font, pitch = theme.font(size), zone.width() / max(len(states), _FEWEST_PLACES)
    (levels, scale), boxes, height = view.trace_colours(), {}, px(size * 1.5)
    for time, state in enumerate(states):
        box = QRectF(pitch * time + px(5), zone.bottom() - height * 1.8, pitch - px(10), height)
        boxes[state] = box
        if state == environment.end:
            fill, ink, name = colours.grid, colours.reward, reward_text(frame.episode.rewards[-1])
        else:
            fill, name = scale.colour(levels[state]), environment.states[state]
            ink = ink_on(fill)
        draw_rounded(painter, box, px(5), fill, theme.pen(colours.muted))
        draw_text(painter, box, fitting_text(font, box.width() - px(4), name), font, ink)

    def place_of(state: int) -> StatePlace | None:
        if (box := boxes.get(state)) is None:
            return None
        return StatePlace(
            box, QPointF(box.center().x(), box.bottom() + height * 0.38), roundness=0.4
        )

    agent = boxes[states[-1]]
    label_at = QPointF(agent.right() + pitch * 0.2, zone.top() + height / 2)
    return Landmarks(place_of, agent, agent if frame.at_end else None, label_at, size, zone.top())
