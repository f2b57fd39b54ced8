"""The walk's panel. Given room, it adds traces in figures, estimates as bars, and the rule."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.explanation import explain
from tdsim.engine.simulation import Frame
from tdsim.model.documents.scene import Scene
from tdsim.model.notation.formula import figure
from tdsim.model.processes.drawings import Chain
from tdsim.ui.panels.chain.bars import Bars
from tdsim.ui.panels.chain.geometry import Geometry
from tdsim.ui.panels.chain.path import paint_path
from tdsim.ui.panels.common.experience import ExperienceView, reward_text
from tdsim.ui.panels.common.learning import Landmarks, StatePlace, lit_share
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import (
    box_around,
    draw_arrow,
    draw_disc,
    draw_marker,
    draw_rounded,
    draw_text,
    ink_on,
    width_of,
)
from tdsim.ui.theme.theme import px
from tdsim.ui.theme.typesetting import formula_width

_BETWEEN_FORMULAS = " " * 8


class ChainView(ExperienceView):
    parts = ("estimates", "rule")

    @staticmethod
    def prepare(frame: Frame) -> str:
        """The update in one line, unless another panel spells it out."""
        if frame.scene.shows("update") or frame.scene.learner.code:
            return ""
        return _BETWEEN_FORMULAS.join(explain(frame).result)

    @staticmethod
    def room(scene: Scene) -> tuple[float, float]:
        if scene.environment.end >= 12:  # too many states to write their values
            return 1.35, 1.12
        return 1.1, 1.12 + 0.11 * max(0, len(scene.learners) - 2)

    def _geometry(self) -> Geometry:
        scene, size = self.scene, self.surface.size()
        learners = 0 if self.hides("estimates") else len(scene.learners)
        alone = self.may_write_rule and not (scene.shows("update") or self.hides("rule"))
        return Geometry(size, scene.environment.end, learners, alone)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        geometry = self._geometry()
        self._paint_ground(painter, geometry)
        self._paint_states(painter, geometry)
        if self.hides("estimates"):
            places = [self._place(step) for step in range(self.frame.step + 1)]
            paint_path(painter, geometry, places, self.frame.episode.rewards)
            self._paint_step(painter, geometry)
            return
        bars = Bars(self.frame, geometry) if geometry.has_bars else None
        if bars:
            flow, progress = self.flow, self.motion.learning
            changes = {s: (each, lit_share(flow, s, progress)) for s, each in flow.changes.items()}
            bars.paint(painter, changes)
        if geometry.shows_values:
            self._paint_values(painter, geometry)
        reward = self._paint_step(painter, geometry)
        if self.prepared and geometry.formula.height():
            self._paint_formula(painter, geometry.formula)
        agent = geometry.box(self._place(self.frame.step))
        place_of, size = (
            partial(self._state_place, geometry, bars),
            (theme.SMALL + 1) * geometry.zoom,
        )
        label_at = QPointF(agent.center().x(), agent.top() - px(size * 4.2))  # clear of the arcs
        self.paint_learning(painter, Landmarks(place_of, agent, reward, label_at, size, ceiling=0))

    def _state_place(self, geometry: Geometry, bars: Bars | None, state: int) -> StatePlace | None:
        if state == geometry.count:
            return None
        box = geometry.box(state)
        amount_at, value = QPointF(box.center().x(), box.bottom() + px(3)), None
        if geometry.shows_values:
            at = geometry.value_at(state, list(self.frame.tracks).index(self.scene.chosen))
            value = box_around(at, width_of("−0.00", geometry.value_font), geometry.row)
        if bars and value:
            amount_at = bars.label_at(state, self.flow.changes.get(state, 0))
            value |= bars.box(self.scene.chosen, state, 0, self.frame.track.values[state])
        return StatePlace(box, amount_at if geometry.shows_changes else None, value)

    def _paint_ground(self, painter: QPainter, geometry: Geometry) -> None:
        colours, environment = theme.palette(), self.scene.environment
        drawing = environment.drawing
        assert isinstance(drawing, Chain)
        painter.setPen(theme.pen(colours.axis, theme.MEDIUM))
        painter.drawLine(geometry.centre(-1), geometry.centre(geometry.count))
        for place, reward in ((-1, drawing.left_reward), (geometry.count, drawing.right_reward)):
            self._paint_exit(painter, geometry, place, reward)
        if geometry.shows_states and not geometry.holds(environment.states[-1]):
            widest = width_of(environment.states[-1], geometry.font)
            for state in range(0, geometry.count, int((widest + px(8)) // geometry.pitch) + 1):
                below = geometry.centre(state) + QPointF(0, geometry.radius + px(17))
                draw_text(painter, below, environment.states[state], geometry.font, colours.muted)

    def _paint_exit(self, painter: QPainter, geometry: Geometry, place: int, reward: float) -> None:
        colours, half = theme.palette(), geometry.exit_size
        rim = theme.pen(colours.reward if reward else colours.muted, theme.THIN)
        fill = theme.faint(colours.reward, 0.12) if reward else colours.grid
        draw_rounded(painter, geometry.box(place), half / 5, fill, rim)
        font = theme.font(theme.TITLE * geometry.zoom if half > px(20) else theme.SMALL, bold=True)
        draw_text(painter, geometry.box(place), reward_text(reward), font, colours.reward)

    def _paint_states(self, painter: QPainter, geometry: Geometry) -> None:
        if not geometry.shows_states:
            return
        names, (levels, scale) = self.scene.environment.states, self.trace_colours()
        named, small = geometry.holds(names[-1]), theme.font(theme.SMALL * geometry.zoom, bold=True)
        for state, level in enumerate(levels.tolist()):
            at, fill = geometry.centre(state), scale.colour(level)
            draw_disc(painter, at, geometry.radius, fill, theme.palette().muted, geometry.rim)
            lift = QPointF(0, geometry.radius * 0.3 * (geometry.has_bars and level >= 0.005))
            if named:
                draw_text(painter, at - lift, names[state], geometry.font, ink_on(fill))
            if lift.y():
                draw_text(painter, at + lift * 1.4, figure(level, 2), small, ink_on(fill))

    def _paint_values(self, painter: QPainter, geometry: Geometry) -> None:
        font, zoom = geometry.value_font, geometry.zoom
        for row, (number, track) in enumerate(self.frame.tracks.items()):
            at, ink = geometry.value_at(-1, row), theme.learner_colour(number)
            draw_marker(painter, at - QPointF(px(10 * zoom), 0), number, 11 * zoom)
            draw_text(painter, at + QPointF(px(8 * zoom), 0), "V", font, ink)
            for state, value in enumerate(track.values.tolist()):
                draw_text(painter, geometry.value_at(state, row), figure(value, 2), font, ink)

    def _paint_step(self, painter: QPainter, geometry: Geometry) -> QRectF | None:
        """Returns where the step's reward is written, if anywhere."""
        colours, step = theme.palette(), self.frame.step
        here, before = self._place(step), self._place(max(0, step - 1))
        start, end = geometry.centre(before), geometry.centre(here)
        way = QPointF(1 if here > before else -1, 0)
        tail = start + way * geometry.reach(before)
        tip = end - way * (geometry.reach(here) + px(4))
        roomy, ended = (tip - tail).x() * way.x() >= px(12), not 0 <= here < geometry.count
        if before != here and roomy:
            draw_arrow(painter, tail, tip, colours.ink, theme.THICK * geometry.zoom**0.5)
        elif before != here and not self.flow.label:
            lift = QPointF(0, -max(geometry.reach(before), geometry.reach(here)) - px(6))
            bend = min(px(15), abs(end.x() - start.x()) / 2.5) * way.x()
            draw_arrow(painter, start + lift, end + lift, colours.ink, theme.THIN, bend)
        at, radius = start + (end - start) * self.motion.glide, geometry.reach(here) + px(2)
        self.draw_agent(painter, at, radius, square=ended)
        if ended or before == here or not roomy:
            return geometry.box(here) if ended else None
        text = reward_text(self.frame.episode.rewards[step])
        beneath = (tail + tip) / 2 + QPointF(0, geometry.row * 0.85)
        reward = box_around(beneath, width_of(text, geometry.value_font) + px(4), geometry.row)
        draw_text(painter, reward, text, geometry.value_font, colours.reward)
        return reward

    def _paint_formula(self, painter: QPainter, box: QRectF) -> None:
        size = round(box.height() * 0.55)
        size = max(1, min(size, int(size * box.width() / formula_width(self.prepared, size))))
        left = (box.width() - formula_width(self.prepared, size)) / 2
        baseline = QPointF(left, box.bottom() - size * 0.45)
        self.terms.draw_formula(painter, baseline, self.prepared, size, self.scene.chosen)

    def _place(self, step: int) -> int:
        state, process = int(self.frame.episode.states[step]), self.scene.environment.process
        assert process
        # The only way out on the left is the first outcome of the first state.
        fell_left = state == process.end and self.frame.rows[step] == process.rows_from(0)[0]
        return -1 if fell_left else state

    def state_at(self, at: QPointF) -> int | None:
        geometry = self._geometry()
        state = round((at.x() - geometry.centre(0).x()) / geometry.pitch)
        inside = 0 <= state < geometry.count and not geometry.formula.contains(at)
        return state if inside else None
