"""Any process's policy: a row for each state, and in it a button for each action."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from tdsim.model.arrays import Floats
from tdsim.model.notation.formula import figure
from tdsim.model.processes.environment import Environment
from tdsim.ui.panels.policy.policy_map import PolicyMap
from tdsim.ui.plotting.axes import Span
from tdsim.ui.plotting.charting import fill, first_fitting, label_width, write
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import LEFT
from tdsim.ui.theme.theme import px

_LOWEST_ROW, _HIGHEST_ROW = 44, 72


def chance_text(chance: float) -> str:
    return f"{100 * chance:.3g}%"


class ListPolicyMap(PolicyMap):
    hints = "Click an action to take it; with Shift, to add it", "Click an action to take it"

    def __init__(self, environment: Environment, box: QRectF) -> None:
        super().__init__(environment, box)
        self._rows = min(max(1, int(box.height() / px(_LOWEST_ROW))), environment.end)
        self.hidden_rows = environment.end - self._rows
        self._height = max(1, min(box.height() / self._rows, px(_HIGHEST_ROW)))
        longest = label_width(max(environment.states, key=len), bold=True)
        self._left = min(longest + px(14), box.width() / 3)

    def rect_of(self, state: int) -> QRectF:
        top = self.box.top() + (state - self.first_row) * self._height
        return QRectF(self.box.left() + 2, top + 1, self.box.width() - 4, self._height - 2)

    def button_of(self, pair: int) -> QRectF:
        state = int(self.actions.state_of_pair[pair])
        row, pairs = self.rect_of(state), self.actions.pairs_of(state)
        width = (row.width() - self._left) / len(pairs)
        left = row.left() + self._left + pairs.index(pair) * width
        return QRectF(left, row.top() + px(2), width - px(3), row.height() - px(4))

    @property
    def _shown(self) -> range:
        return range(self.environment.end)[self.first_row :][: self._rows]

    def paint(self, painter: QPainter, policy: Floats, values: Floats, span: Span) -> None:
        """A button fills as far as its action's chance. The best value of a row is bold."""
        colours, best = theme.palette(), self.actions.best(values)
        for state in self._shown:
            row, name = self.rect_of(state), self.environment.states[state]
            at, room = QPointF(row.left() + px(5), row.center().y()), self._left - px(8)
            write(painter, at, name, colours.ink, LEFT, room=room, bold=True)
            for pair in self.actions.pairs_of(state):
                self._paint_button(painter, pair, policy[pair], values[pair], bool(best[pair]))

    def _paint_button(
        self, painter: QPainter, pair: int, chance: float, value: float, best: bool
    ) -> None:
        colours, box, name = theme.palette(), self.button_of(pair), self.actions.names[pair]
        taken = QRectF(box.left(), box.top(), box.width() * chance, box.height())
        fill(painter, [taken], theme.faint(colours.accent, 0.3))
        painter.setPen(theme.pen(colours.accent if chance else colours.border))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)
        room, apart = box.width() - px(4), QPointF(0, px(9))
        title = first_fitting(room, f"{name}: {chance_text(chance)}") or name
        write(painter, box.center() - apart, title, colours.ink, room=room)
        if not math.isnan(value):
            texts = [figure(value, self.environment.decimals(places)) for places in (3, 2, 1)]
            text = first_fitting(room, f"Q = {texts[0]}", *texts, bold=best)
            ink = colours.ink if best else colours.muted
            write(painter, box.center() + apart, text, ink, bold=best)

    def pair_at(self, at: QPointF, policy: Floats) -> int | None:
        states = (state for state in self._shown if self.rect_of(state).contains(at))
        pairs = (pair for state in states for pair in self.actions.pairs_of(state))
        return next((pair for pair in pairs if self.button_of(pair).contains(at)), None)

    def neighbour(self, state: int, right: int, down: int) -> int:
        return min(max(state + down, 0), self.environment.end - 1)
