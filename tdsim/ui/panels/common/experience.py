"""What all drawings of an environment share: where the agent is, and how it got there."""

from collections.abc import Sequence
from typing import ClassVar

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.flow import Flow, flow_of
from tdsim.engine.analysis.strip import colour_top, has_traces, present_traces
from tdsim.engine.simulation import Frame
from tdsim.model.arrays import Floats
from tdsim.model.notation.formula import brief
from tdsim.model.processes.listed import ends_of
from tdsim.ui.panels.common.learning import Landmarks, LearningPainter
from tdsim.ui.panels.common.motion import StepMotion
from tdsim.ui.panels.common.pointing import TermPlaces
from tdsim.ui.panels.common.readouts import state_readout
from tdsim.ui.panels.common.trace_key import TraceKey
from tdsim.ui.panels.common.view import Table, View
from tdsim.ui.plotting.legend import Legend
from tdsim.ui.plotting.wording import learner_names
from tdsim.ui.state.picture import Picture
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import ColourScale, Line, box_around


def reward_text(reward: float) -> str:
    return f"+{brief(reward)}" if reward > 0 else brief(reward)


def state_name(frame: Frame, state: int) -> str:
    environment = frame.scene.environment
    end = ends_of(environment).get(int(frame.rows[-1]), environment.drawing.end_name)
    return (*environment.states, "the end" if end == "end" else end)[state]


class ExperienceView(View):
    title = "Experience"
    needs_trace_key: ClassVar[bool] = True  # it shades states by their traces, without a scale
    shows_estimates: ClassVar[bool] = True  # in the learners' colours, which a figure must name

    def build(self) -> None:
        self._trace_key, self._legend = TraceKey(), Legend()
        self.body.addWidget(self._legend)
        self.header.insertWidget(1, self._trace_key)
        self._flow: Flow | None = None
        self.terms = TermPlaces(self.surface)
        self.motion = StepMotion(self)
        self.motion.changed.connect(self.surface.update)

    @property
    def flow(self) -> Flow:
        """The latest step's learning; none while steps race by."""
        if self.motion.racing:
            return Flow()
        self._flow = self._flow or flow_of(self.frame)
        return self._flow

    def show_picture(self, picture: Picture) -> None:
        if self.has_picture and (steps := picture.frame.steps_taken - self.frame.steps_taken):
            self.motion.moved(steps)
        self._flow = None
        super().show_picture(picture)

    def come_to_rest(self) -> None:
        self.motion.finish()

    def paint_learning(self, painter: QPainter, landmarks: Landmarks) -> None:
        """A drawing ends its painting with this."""
        if (progress := self.motion.learning) >= 0:
            bounds = QRectF(self.surface.rect())
            LearningPainter(
                painter, bounds, self.frame, self.flow, landmarks, self.terms, progress
            ).paint()
        self.terms.paint_lit(painter, self.scene.chosen)

    def redraw(self) -> None:
        self.caption.set_text(*self._narration())
        self._legend.set_names(learner_names(self.scene))
        self._legend.setVisible(self.is_figure and self.shows_estimates)
        strip_has_key = self.scene.shows("traces")
        self._trace_key.setVisible(
            self.needs_trace_key and has_traces(self.frame) and not strip_has_key
        )
        self.surface.update()

    def trace_colours(self) -> tuple[Floats, ColourScale]:
        """The chosen learner's present traces, on the strip's colour scale."""
        scale = ColourScale(theme.palette().heat, 0, colour_top(self.frame))
        return present_traces(self.frame), scale

    def draw_agent(
        self, painter: QPainter, at: QPointF, radius: float, *, square: bool = False
    ) -> None:
        """A ring, so that the state beneath it can still be read."""
        painter.setPen(theme.pen(theme.palette().ink, theme.THICK + 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        corner = radius / 4 if square else radius
        painter.drawRoundedRect(box_around(at, 2 * radius, 2 * radius), corner, corner)

    def state_at(self, at: QPointF) -> int | None:
        return None

    def readout(self, at: QPointF) -> Sequence[Line]:
        state = self.state_at(at)
        return () if state is None else state_readout(self.frame, state)

    def _narration(self) -> tuple[str, ...]:
        frame = self.frame
        (states, rewards), step = frame.episode, frame.step
        where = f"episode {frame.number + 1:,}" + " (steered, not sampled)" * frame.steered
        if step == 0:
            return (f"{where} starts in {state_name(frame, states[0])}", where)
        move = f"{state_name(frame, states[step - 1])} → {state_name(frame, states[step])}"
        event = f"{move}, reward {reward_text(rewards[step])}"
        if self.scene.environment.is_off_policy:
            event += f", ρ = {brief(float(frame.ratios[step - 1]))}"
        event += ", cut off" * (frame.at_end and frame.cut_off)
        if frame.steered:
            return (f"{where}, step {step:,}: {event}", where, "steered, not sampled")
        when = f"step {step:,}"
        return f"{where}, {when}: {event}", f"{when}: {event}", event, when, ""

    def describe(self) -> str:
        return self._narration()[0]

    def table(self) -> Table:
        frame = self.frame
        states, rewards = (each[: frame.step + 1].tolist() for each in frame.episode)
        names = [*self.scene.environment.states, ""]
        steps = zip(states, rewards[1:], states[1:], strict=False)
        rows = ((frame.number + 1, names[s], reward, names[to]) for s, reward, to in steps)
        return [("episode", "state", "reward", "next_state"), *rows]
