"""The rule with this step's numbers, the next actions that its target used, and how it chose."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.analysis.choices import NextState, decision_at, next_state_of
from tdsim.engine.control.history import ControlTrack
from tdsim.model.learning.algorithm import ControlAlgorithm
from tdsim.ui.panels.common.actions import move_names
from tdsim.ui.panels.control.manner import Manner, manner_of
from tdsim.ui.panels.update import UpdateView
from tdsim.ui.plotting.charting import fill, first_fitting, label_width, stroke, write
from tdsim.ui.plotting.wording import fitting_text
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT, RIGHT
from tdsim.ui.theme.theme import px

_LINE, _LOWEST_ROW, _HIGHEST_ROW, _LOWEST_FORMULAS = 22, 18, 30, 112
_FEWEST_ROWS = 5  # a heading and a grid's four moves
_NO_NEXT = "The target is all rewards: no action follows the end.", "No action follows the end."
_WEIGHT_HEADINGS = "weight in the mean", "weight"
_CHANCE_HEADINGS = "chance of being taken", "chance"
_USES = {"chosen": "taken next", "greatest": "the max", "expected": ""}


class ControlUpdateView(UpdateView):
    def redraw(self) -> None:
        self._next: NextState | None = None
        self._manner: Manner | None = None  # of the latest action
        if isinstance(track := self.frame.track, ControlTrack):
            self._next = next_state_of(self.scene, track)
            if track.log is not None and track.step > 0:
                self._manner = manner_of(self.scene, track, track.step - 1)
        super().redraw()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        """The next state's actions get a row each if there is room, and otherwise a sentence."""
        colours, font, rest = theme.palette(), theme.font(theme.SMALL), QRectF(box)
        if choice := self._choice():
            rest.setBottom(box.bottom() - px(_LINE))
            explored = self._manner in (Manner.EXPLORED, Manner.EXPLORING_START)
            at = QPointF(0, rest.bottom() + px(_LINE) / 2)
            text = fitting_text(font, box.width(), *choice)
            write(painter, at, text, colours.warning if explored else colours.muted, LEFT)
        if self.prepared.result and self._bootstraps:
            below = self._room_for_next(rest)
            rest.setBottom(below.top())
            if self._next and below.height() > px(_LINE):
                rows = int(below.height() / px(_LOWEST_ROW) + 1e-6)
                self._paint_next(painter, below, self._next, rows - 1)
            else:
                use = self._use(self._next) if self._next else _NO_NEXT
                at = QPointF(0, below.bottom() - px(_LINE) / 2)
                write(painter, at, fitting_text(font, box.width(), *use), colours.ink, LEFT)
        super().paint(painter, rest)

    @property
    def _bootstraps(self) -> bool:
        method = self.scene.learner.method
        return isinstance(method, ControlAlgorithm) and method.next_value is not None

    def _room_for_next(self, box: QRectF) -> QRectF:
        """The foot of `box`. It is the same for every state, so that the formulas hold still."""
        rows = 1 + int(np.diff(self.scene.environment.require_actions("").first_pair).max())
        spare = box.height() - px(_LOWEST_FORMULAS + _LINE * bool(self.prepared.note))
        fewest = min(rows, _FEWEST_ROWS) * px(_LOWEST_ROW)
        height = max(fewest, min(spare, box.height() / 2, rows * px(_HIGHEST_ROW)))
        return box.adjusted(0, box.height() - (height if spare >= fewest else px(_LINE)), 0, 0)

    def _names(self, state: int) -> list[str]:
        environment = self.scene.environment
        names = move_names(environment)
        return [names[pair] for pair in environment.require_actions("").pairs_of(state)]

    def _paint_next(self, painter: QPainter, box: QRectF, shown: NextState, most: int) -> None:
        """A row for each of at most `most` actions: the one used, and then the most valuable."""
        colours, names = theme.palette(), self._names(shown.state)
        listed = np.sort(np.lexsort((-shown.values, ~shown.used))[:most]).tolist()
        height, own = box.height() / (len(listed) + 1), self.colour
        some = f", {len(listed)} of {len(names)} actions" * (len(listed) < len(names))
        state, y = self.scene.environment.states[shown.state], box.top() + height / 2
        wordings = _WEIGHT_HEADINGS if shown.kind == "expected" else _CHANCE_HEADINGS
        chances_heading = first_fitting(box.width() * 0.42, *wordings)
        room = box.width() - label_width(chances_heading) - px(10)
        heading = first_fitting(
            room, f"In the next state, {state}{some}", f"In {state}{some}", state
        )
        write(painter, QPointF(0, y), heading, colours.muted, LEFT)
        write(painter, QPointF(box.right(), y), chances_heading, colours.muted, RIGHT)

        use = "the best" if self._is_double else _USES[shown.kind]
        name_width = min(max(label_width(n, bold=True) for n in names), box.width() / 4)
        numbers_end = name_width + px(14) + label_width(self.value_text(-888.0), bold=True)
        left = numbers_end + px(16) + label_width(use, bold=True)
        right = box.right() - label_width("100.0%", bold=True) - px(8)
        values = np.nan_to_num(shown.values).clip(-1e300, 1e300)
        span = min(values.min(), 0), max(values.max(), 0) or 1e-300
        zero, *tips = np.interp([0, *values], span, (left, max(left, right))).tolist()
        for i in listed:
            y, used = y + height, bool(shown.used[i])
            ink, value = own if used else colours.ink, self.value_text(shown.values[i])
            write(painter, QPointF(0, y), names[i], ink, LEFT, room=name_width, bold=used)
            write(painter, QPointF(numbers_end, y), value, ink, RIGHT, bold=used)
            write(painter, QPointF(numbers_end + px(8), y), use * used, ink, LEFT, bold=True)
            write(painter, QPointF(box.right(), y), f"{shown.chances[i]:.1%}", colours.ink, RIGHT)
            bar = QRectF(zero, y - height * 0.3, tips[i] - zero, height * 0.6).normalized()
            fill(painter, [bar], own if used else theme.faint(colours.axis, 0.6))
        axis = QLineF(zero, box.top() + height, zero, box.bottom())
        stroke(painter, [axis], colours.axis, theme.HAIRLINE)

    @property
    def _is_double(self) -> bool:
        method = self.scene.learner.method
        return isinstance(method, ControlAlgorithm) and method.tables > 1

    def _use(self, shown: NextState) -> tuple[str, ...]:
        """Wordings of what the target took from the next state."""
        state, worth = self.scene.environment.states[shown.state], self.value_text(shown.worth)
        used = " or ".join(np.array(self._names(shown.state))[shown.used][:3])
        what = f"{used}, {_USES[shown.kind]}"
        if shown.kind == "expected":
            what = "the ε-greedy mean"
        elif self._is_double:
            what = f"{used}, valued by the other table"
        return f"In {state} the target uses {what}: {worth}.", f"Target uses {what}: {worth}", what

    def _choice(self) -> tuple[str, ...]:
        """Wordings of how the latest action was chosen."""
        track, environment = self.frame.track, self.scene.environment
        if self._manner is None or not isinstance(track, ControlTrack):
            return ()
        t = track.step - 1
        state, action = track.episode.states[t], move_names(environment)[track.pairs[t]]
        short, decision = f"{action}: {self._manner}", decision_at(self.scene, track, t)
        said = f"In {environment.states[state]} it took {short}"
        if decision and self._manner is Manner.EXPLORED and decision.greedy[decision.action]:
            said += ", and drew a greedy action"
        elif decision and self._manner is Manner.GREEDY and decision.greedy.sum() > 1:
            said += ", in a tie"
        if decision and not decision.given:
            return f"{said} (ε {decision.epsilon:.3g}).", f"{said}.", short
        return f"{said}.", short

    def describe(self) -> str:
        use = self._use(self._next)[:1] if self._next else ()
        return " ".join([super().describe(), *use, *self._choice()[:1]])
