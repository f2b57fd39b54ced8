"""Paints a step's learning over any drawing: the error's way back, and what it changed."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath

from tdsim.engine.analysis.flow import Flow
from tdsim.engine.simulation import Frame
from tdsim.model.notation.formula import signed
from tdsim.model.notation.terms import Term
from tdsim.ui.panels.common.pointing import TermPlaces
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import (
    box_around,
    draw_arrow_along,
    draw_rounded,
    draw_text,
    elided,
    width_of,
)
from tdsim.ui.theme.theme import px
from tdsim.ui.theme.typesetting import term_colour

_TRAVEL = 0.7  # of the animation; for the rest, the last glow comes up
_THINNEST, _THICKEST = 1.0, 5.5
_GLOW, _GLOW_ALPHA = 9, 0.3


class StatePlace(NamedTuple):
    """Where a drawing shows a state."""

    box: QRectF
    amount_at: QPointF | None  # the centre of its change's label, if there is room for one
    estimate: QRectF | None = None  # where the chosen learner's is shown, if apart from the box
    roundness: float = 1.0  # 1 for a disc


class Landmarks(NamedTuple):
    """Where a drawing has put the things that learning is painted on."""

    place_of: Callable[[int], StatePlace | None]  # by state; None if it is not in view
    agent: QRectF  # the place that the latest step led to
    reward: QRectF | None  # where that step's reward is written
    label_at: QPointF  # for the error or the return
    type_size: float
    ceiling: float | None = None  # for states in a row: arcs rise from their tops, up to here


class LearningPainter(NamedTuple):
    painter: QPainter
    bounds: QRectF
    frame: Frame
    flow: Flow
    landmarks: Landmarks
    terms: TermPlaces
    progress: float  # of the animation, from 0 to 1

    def paint(self) -> None:
        self._place_terms()
        self._paint_glows()
        self._paint_arcs()
        self._paint_trail()
        self._paint_amounts()
        self._paint_label()

    @property
    def _zoom(self) -> float:
        return self.landmarks.type_size / theme.SMALL

    @property
    def _font(self) -> QFont:
        return theme.font(self.landmarks.type_size, bold=True)

    @property
    def _term(self) -> Term:
        return Term.REWARD if self.flow.trail else Term.ERROR

    def _changed(self) -> list[tuple[StatePlace, float, float]]:
        """Each state that has been reached: its place, its change, and how far it has lit up."""
        found = []
        for state, change in self.flow.changes.items():
            lit = lit_share(self.flow, state, self.progress)
            if lit > 0 and (place := self.landmarks.place_of(state)):
                found.append((place, change, lit))
        return found

    def _place_terms(self) -> None:
        flow, landmarks, frame = self.flow, self.landmarks, self.frame
        if flow.subject is None:
            return
        ended = frame.at_end and not frame.cut_off
        following = None if ended else landmarks.place_of(int(frame.episode.states[frame.step]))
        self.terms.add(Term.NEXT_ESTIMATE, _estimate_in(following) or landmarks.agent)
        for state in flow.shares:
            if place := landmarks.place_of(state):
                self.terms.add(Term.TRACE, place.box)
        if own := _estimate_in(landmarks.place_of(flow.subject)):
            self.terms.add(Term.ESTIMATE, own)
        if landmarks.reward:
            self.terms.add(Term.REWARD, landmarks.reward)

    def _paint_glows(self) -> None:
        largest = max(map(abs, self.flow.changes.values()), default=0)
        glow = QColor(theme.learner_colour(self.frame.scene.chosen))
        for place, change, lit in self._changed():
            width = min(px(_GLOW * self._zoom), place.box.height() / 3)
            width *= 0.3 + 0.7 * abs(change) / largest
            ring = QPainterPath()
            for reach in (0, width):
                box = place.box.adjusted(-reach, -reach, reach, reach)
                corner = min(box.width(), box.height()) / 2 * place.roundness
                ring.addRoundedRect(box, corner, corner)
            glow.setAlphaF(_GLOW_ALPHA * lit)
            self.painter.fillPath(ring, glow)

    def _paint_arcs(self) -> None:
        for state, share in reversed(list(self.flow.shares.items())):
            if place := self.landmarks.place_of(state):
                width = max(_THINNEST, _THICKEST * share)
                self._paint_arc(self.landmarks.agent, place.box, width, self.progress / _TRAVEL)

    def _paint_trail(self) -> None:
        trail = self.flow.trail
        for i, (later, earlier) in enumerate(trail):
            start, end = self.landmarks.place_of(later), self.landmarks.place_of(earlier)
            source = start.box if start else self.landmarks.agent if i == 0 else None
            if source and end:
                done = self.progress / _TRAVEL * len(trail) - i
                self._paint_arc(source, end.box, theme.MEDIUM, done)

    def _paint_arc(self, source: QRectF, target: QRectF, width: float, done: float) -> None:
        if done > 0:
            path = self._arc(source, target)
            width *= min(self._zoom, max(0.4, target.height() / px(30)))
            colour = term_colour(self._term, self.frame.scene.chosen)
            draw_arrow_along(self.painter, path, colour, width, min(done, 1))

    def _arc(self, source: QRectF, target: QRectF) -> QPainterPath:
        across = target.center().x() - source.center().x()
        if source.center() == target.center():
            return _loop(source, self.landmarks.ceiling or 0)
        if self.landmarks.ceiling is None:
            return _bowed(source, target)
        lean = 0.18 if across > 0 else -0.18
        start = QPointF(source.center().x() + source.width() * lean, source.top() - px(5))
        end = QPointF(target.center().x() - target.width() * lean, target.top() - px(4))
        room = max(px(6), min(start.y(), end.y()) - self.landmarks.ceiling - px(4))
        # Longer arcs rise higher, so that they nest. A return that turns round takes a lower one.
        rise = room * abs(across) / (abs(across) + 3 * room)
        rise *= 0.45 if self.flow.trail and across > 0 else 1
        path = QPainterPath(start)
        path.quadTo(QPointF((start.x() + end.x()) / 2, min(start.y(), end.y()) - 2 * rise), end)
        return path

    def _paint_amounts(self) -> None:
        """A change too small to show in three decimals only glows."""
        colour, taken = theme.learner_colour(self.frame.scene.chosen), list[QRectF]()
        for place, change, _ in self._changed():
            if place.amount_at is not None and (text := amount_text(self.frame, change)):
                box = self._box_for(text, place.amount_at)
                if not any(box.intersects(other) for other in taken):
                    taken.append(box)
                    self._paint_badge(box, text, theme.palette().card, colour)

    def _paint_label(self) -> None:
        if not self.flow.label:
            return
        text = elided(self.flow.label, self._font, self.bounds.width() * 0.7)
        box = self._box_for(text, self.landmarks.label_at)
        colour = term_colour(self._term, self.frame.scene.chosen)
        self._paint_badge(box, text, colour, theme.palette().card)
        self.terms.add(self._term, box)

    def _box_for(self, text: str, centre: QPointF) -> QRectF:
        """Moved, if need be, to lie within the drawing."""
        size, bounds = self._font.pixelSize(), self.bounds
        box = box_around(centre, width_of(text, self._font) + size * 0.6, size * 1.25)
        box.moveLeft(max(bounds.left(), min(box.left(), bounds.right() - box.width())))
        box.moveTop(max(bounds.top(), min(box.top(), bounds.bottom() - box.height())))
        return box

    def _paint_badge(self, box: QRectF, text: str, ink: str, fill: str) -> None:
        draw_rounded(self.painter, box, box.height() / 3, fill)
        draw_text(self.painter, box, text, self._font, ink)


def lit_share(flow: Flow, state: int, progress: float) -> float:
    """0 until the error reaches the state, and then rising to 1."""
    return min(1.0, max(0.0, (progress - flow.arrival(state) * _TRAVEL) / (1 - _TRAVEL)))


def amount_text(frame: Frame, change: float) -> str:
    """With two decimals, or three if it needs them; empty if those would be all zeros."""
    decimals = frame.scene.environment.decimals(2)
    decimals += abs(change) < 10.0**-decimals
    return signed(change, decimals) if abs(change) >= 0.5 * 10.0**-decimals else ""


def _estimate_in(place: StatePlace | None) -> QRectF | None:
    return place and (place.estimate or place.box)


def _loop(box: QRectF, ceiling: float) -> QPainterPath:
    top, reach = QPointF(box.center().x(), box.top() - px(4)), min(box.width(), box.height()) * 0.3
    rise = min(3 * reach, max(px(8), top.y() - ceiling))
    path = QPainterPath(top + QPointF(reach, 0))
    path.cubicTo(
        top + QPointF(2 * reach, -rise), top - QPointF(2 * reach, rise), top - QPointF(reach, 0)
    )
    return path


def _bowed(source: QRectF, target: QRectF) -> QPainterPath:
    """From edge to edge, clear of the straight way that the agent took."""
    along = target.center() - source.center()
    control = source.center() + along / 2 + QPointF(-along.y(), along.x()) * 0.3
    path = QPainterPath(_edge(source, control))
    path.quadTo(control, _edge(target, control))
    return path


def _edge(box: QRectF, towards: QPointF) -> QPointF:
    line = QLineF(box.center(), towards)
    reach = max(abs(line.dx()) / box.width(), abs(line.dy()) / box.height()) * 2
    return line.pointAt(1 / max(reach, 1))
