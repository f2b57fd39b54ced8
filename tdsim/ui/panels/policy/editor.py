"""A panel in which a policy is painted. A subclass says which policy, and what lies beneath it."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar, QWidget

from tdsim.engine.analysis.action_values import action_values_in
from tdsim.model.arrays import Floats
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError
from tdsim.model.processes.drawings import Cards, Cells, NumberedCells, SignedCards
from tdsim.model.processes.environment import Environment
from tdsim.ui.panels.common.actions import move_names, pair_states
from tdsim.ui.panels.common.choosing import choose_state
from tdsim.ui.panels.common.readouts import MOST_ACTIONS_READ_OUT, spoken
from tdsim.ui.panels.common.tables import table_of
from tdsim.ui.panels.common.view import Table, View
from tdsim.ui.panels.policy.canvas import StrokeCanvas
from tdsim.ui.panels.policy.card_map import CardPolicyMap
from tdsim.ui.panels.policy.grid_map import GridPolicyMap
from tdsim.ui.panels.policy.list_map import ListPolicyMap, chance_text
from tdsim.ui.panels.policy.policy_map import PolicyMap
from tdsim.ui.plotting.cell_maps import draw_outline
from tdsim.ui.plotting.value_ranges import value_range
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line
from tdsim.ui.widgets.layout import row
from tdsim.ui.widgets.tooltips import complain


def _map_for(environment: Environment, box: QRectF) -> PolicyMap:
    if isinstance(environment.drawing, Cells | NumberedCells):
        return GridPolicyMap(environment, box)
    cards = isinstance(environment.drawing, Cards | SignedCards)
    return (CardPolicyMap if cards else ListPolicyMap)(environment, box)


class PolicyEditor(View):
    """A click takes an action for certain, and a second gives all the same chance."""

    usual_room = 1.6, 3.0
    prepare = staticmethod(action_values_in)
    prepared: dict[int, Floats]  # by a learner's number, or TRUTH

    def build(self) -> None:
        self._stroke: tuple[object, Floats] | None = None  # its gesture, and the policy before it
        self._scroll = QScrollBar(Qt.Orientation.Vertical)
        self._scroll.setAccessibleName(f"Scroll {self.panel}")
        self._scroll.valueChanged.connect(lambda: self.surface.update())
        self.body.removeWidget(self.surface)
        self.body.addLayout(row(None, (self.surface, 1), self._scroll, gap=2), 1)

    def policy_in(self, scene: Scene) -> Floats:
        raise NotImplementedError

    def with_painted(self, environment: Environment, policy: Floats) -> Environment:
        raise NotImplementedError

    def backdrop(self) -> Floats:
        """The action values to show; NaN for none."""
        raise NotImplementedError

    def make_surface(self) -> QWidget:
        self.canvas = StrokeCanvas(self)
        self.canvas.pressed.connect(self._begin_stroke)
        self.canvas.stroked.connect(self._follow_stroke)
        self.canvas.clicked.connect(self._click)
        self.canvas.nudged.connect(self._nudge)
        self.canvas.entered.connect(self._take_next_action)
        return self.canvas

    @property
    def map(self) -> PolicyMap:
        environment, box = self.scene.environment, QRectF(self.surface.rect())
        shown = self.kept_layout(environment.decisions, lambda: _map_for(environment, box))
        shown.first_row = self._scroll.value()
        return shown

    @property
    def can_edit(self) -> bool:
        """The picture may lag behind the policy, but not behind the process."""
        present = self.store.scene.environment
        return self.has_picture and self.scene.environment.decisions is present.decisions

    def edit(self, policy: Floats, state: int | None = None, gesture: Hashable = None) -> None:
        """`state` becomes the chosen one."""
        scene = self.store.scene
        if not np.array_equal(policy, self.policy_in(scene)):
            try:
                scene = scene.with_environment(self.with_painted(scene.environment, policy))
            except InputError as error:  # the behaviour never takes an action that is needed
                complain(self.surface, str(error))
                return
            name = scene.state if state is None else scene.environment.states[state]
            self.store.edit(replace(scene, state=name), gesture)

    def redraw(self) -> None:
        self.caption.set_text(*map(self.hint, self.map.hints), "")
        self._fit_scroll()
        self.surface.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.has_picture:
            self._fit_scroll()

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self._scroll, event)
        event.accept()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        self.map.paint(
            painter, self.policy_in(self.scene), self.backdrop(), value_range(self.scene)
        )
        if self.scene.state is not None or self.canvas.hasFocus():
            draw_outline(painter, self.map.rect_of(self.scene.state_number), theme.palette().accent)

    def readout(self, at: QPointF) -> Sequence[Line]:
        pair = None if self.canvas.dragging else self.map.pair_at(at, self.policy_in(self.scene))
        return () if pair is None else self.lines_for(self.map.actions.state_of_pair[pair])

    def lines_for(self, state: int) -> list[Line]:
        environment, policy = self.scene.environment, self.policy_in(self.scene)
        names, values = move_names(environment), self.backdrop()
        lines = [Line(environment.states[state])]
        for pair in self.map.actions.pairs_of(state)[:MOST_ACTIONS_READ_OUT]:
            worth = "" if math.isnan(values[pair]) else f", Q {self.value_text(values[pair])}"
            lines.append(Line(f"{names[pair]}: {chance_text(policy[pair])}{worth}"))
        return lines

    def describe(self) -> str:
        chosen = spoken(self.lines_for(self.scene.state_number))
        return f"{self.title} in {chosen}. Arrows choose a state, and Enter changes its action."

    def table(self) -> Table:
        states, moves = pair_states(self.scene.environment), move_names(self.scene.environment)
        return table_of(
            {"state": states, "action": moves, "probability": self.policy_in(self.scene)}
        )

    def _fit_scroll(self) -> None:
        self._scroll.setMaximum(hidden := self.map.hidden_rows)
        self._scroll.setPageStep(self.scene.environment.end - hidden)
        self._scroll.setVisible(bool(hidden) and not self.is_figure)

    def _begin_stroke(self) -> None:
        self._stroke = (object(), self.policy_in(self.store.scene)) if self.can_edit else None

    def _follow_stroke(self) -> None:
        if self.can_edit and self._stroke and len(self._stroke[1]) == self.map.actions.pairs:
            (gesture, before), actions = self._stroke, self.map.actions
            pairs = self.map.pairs_along(self.canvas.stroke, before)
            policy = before.copy()
            for state, pair in {actions.state_of_pair[pair]: pair for pair in pairs}.items():
                policy[actions.pairs_of(state)] = 0
                policy[pair] = 1
            self.edit(policy, gesture=gesture)

    def _click(self, at: QPointF) -> None:
        if not self.can_edit:
            return
        policy = self.policy_in(self.store.scene)
        if (pair := self.map.pair_at(at, policy)) is not None:
            kept = policy > 0 if self.canvas.shifted else policy == 1
            kept &= self.canvas.shifted | (np.arange(len(policy)) == pair)
            kept[pair] = not kept[pair]
            self._share(int(self.map.actions.state_of_pair[pair]), np.flatnonzero(kept).tolist())

    def _take_next_action(self) -> None:
        if self.can_edit:
            pairs = self.map.actions.pairs_of(state := self.store.scene.state_number)
            chances = self.policy_in(self.store.scene)[pairs]
            self._share(state, [pairs[(int(chances.argmax()) + 1) % len(pairs)]])

    def _share(self, state: int, taken: list[int]) -> None:
        """The state's pairs among `taken` get equal chances; all of them, if there are none."""
        actions, policy = self.map.actions, self.policy_in(self.store.scene)
        shared = actions.among(np.isin(np.arange(actions.pairs), taken))
        self.edit(np.where(actions.state_of_pair == state, shared, policy), state)

    def _nudge(self, right: int, down: int) -> None:
        if self.can_edit:
            choose_state(
                self, state := self.map.neighbour(self.store.scene.state_number, right, down)
            )
            lowest = state - self._scroll.pageStep() + 1
            self._scroll.setValue(min(max(self._scroll.value(), lowest), state))
