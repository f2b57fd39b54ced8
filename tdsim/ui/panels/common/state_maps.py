"""What the views that map values onto cells share: reading a state out, and choosing one."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from tdsim.model.arrays import Floats
from tdsim.ui.panels.common.choosing import choose_state
from tdsim.ui.panels.common.readouts import BEHAVIOURS, describe_values, spoken, state_readout
from tdsim.ui.panels.common.tables import state_values_table
from tdsim.ui.panels.common.view import Table, View
from tdsim.ui.plotting.cell_maps import why_blank, why_no_truth
from tdsim.ui.plotting.handled_canvas import HandledCanvas
from tdsim.ui.plotting.wording import learner_wordings
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line

_ENDLESS_BEHAVIOUR = "Its episodes may never end; choose γ below 1", "None"


class ValueMap(NamedTuple):
    learner: int | None  # None for true values
    names: tuple[str, ...]  # from long to short
    values: Floats | None
    why_blank: tuple[str, ...]  # likewise, if there are no values to show


class StateMapsView(View):
    title = "Value estimates"

    def make_surface(self) -> QWidget:
        self.canvas = HandledCanvas(self)
        self.canvas.clicked.connect(self._click)
        self.canvas.nudged.connect(self._nudge)
        return self.canvas

    def state_at(self, at: QPointF) -> int | None:
        raise NotImplementedError

    def neighbour(self, state: int, right: int, down: int) -> int:
        """The next state in that direction on the maps; at their edge, the same one."""
        raise NotImplementedError

    def value_maps(self) -> list[ValueMap]:
        """Each learner's, then the policy's true values and, off-policy, the behaviour's."""
        frame, maps = self.frame, []
        for number, track in frame.tracks.items():
            names, why = learner_wordings(self.scene, number), why_blank(track)
            maps.append(ValueMap(number, names, None if why else track.values, why))
        why = why_no_truth(frame)
        maps.append(ValueMap(None, ("True values", "True"), frame.shown_truth, why))
        if self.scene.environment.is_off_policy:
            why = why if frame.shown_truth is None else _ENDLESS_BEHAVIOUR
            maps.append(ValueMap(None, BEHAVIOURS, frame.shown_behaviour_truth, why))
        return maps

    def highlights(self, present: int) -> list[tuple[int, str]]:
        """The chosen state and the agent's, each with the colour that marks it."""
        colours, end = theme.palette(), self.scene.environment.end
        marked = (self.chosen_state, colours.accent), (present, colours.ink)
        return [(state, colour) for state, colour in marked if state is not None and state < end]

    def lines_for(self, state: int) -> list[Line]:
        return state_readout(self.frame, state)

    @property
    def chosen_state(self) -> int | None:
        return None if self.scene.state is None else self.scene.state_number

    def nudge(self, right: int, down: int) -> None:
        """An arrow key was pressed. The first press shows where the choice starts from."""
        scene = self.store.scene
        state = scene.state_number
        choose_state(self, state if scene.state is None else self.neighbour(state, right, down))

    def readout(self, at: QPointF) -> Sequence[Line]:
        state = None if self.canvas.dragging else self.state_at(at)
        return () if state is None else self.lines_for(state)

    def describe(self) -> str:
        if (state := self.chosen_state) is None:
            return describe_values(self.frame)
        chosen = spoken(self.lines_for(state))
        return f"Chosen: {chosen}. {describe_values(self.frame)}"

    def table(self) -> Table:
        return state_values_table(self.frame)

    @property
    def _is_current(self) -> bool:
        return self.has_picture and self.scene.environment is self.store.scene.environment

    def _click(self, at: QPointF) -> None:
        if self._is_current:
            choose_state(self, self.state_at(at))

    def _nudge(self, right: int, down: int) -> None:
        if self._is_current:
            self.nudge(right, down)
